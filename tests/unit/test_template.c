#include "pages/template.h"
#include "unit.h"

static void keep_message(void *context, const BwMessage *message) {
    bw_message_format(context, message);
}

static BwDatum *some_values(BwArena *arena) {
    BwDatum *values = bw_datum_root(arena);
    bw_set_text(values, "text", "<a b=\"c\" d='e'>&{{text}}");
    bw_set_html(values, "title_html", "<i>k</i>");
    bw_set_text(values, "empty", "");
    bw_set_text(values, "href", "outer");
    bw_set_count(values, "count", 1234567);
    bw_set_count(values, "zero", 0);
    bw_set_list(values, "none");
    BwDatum *list = bw_set_list(values, "list");
    bw_set_text(bw_set_object(list, NULL), "href", "inner");
    bw_set_text(bw_set_object(list, NULL), "href", NULL);
    bw_set_object(list, NULL);
    return values;
}

// The output, or else the message.
static const char *render(BwArena *arena, const char *page, const char *part) {
    BwOutput output = {0};
    BwDiag diag = {.report = keep_message, .context = &output.buffer};
    BwTemplates templates = {0};
    if (bw_templates_add(&templates, "page", "page.html", bw_str(page), &diag) &&
        bw_templates_add(&templates, "part", "part.html", bw_str(part), &diag) &&
        bw_templates_link(&templates, &diag))
        assert_true(bw_templates_render(&templates, BW_STR("page"), some_values(arena), &output));
    bw_templates_free(&templates);
    return bw_buffer_finish(&output.buffer, arena);
}

static void only_our_markup_goes_unescaped(void **state) {
    assert_text(render(*state, "{{text}}", ""),
                "&lt;a b=&quot;c&quot; d=&#39;e&#39;&gt;&amp;{{text}}");
    assert_text(render(*state, "{{ title_html }}{{missing}}{{list}} {{count}}", ""),
                "<i>k</i> 1,234,567");
}

static void sections_follow_their_values(void **state) {
    assert_text(render(*state, "{{#empty}}a{{/empty}}{{#none}}b{{/none}}{{?zero}}c{{/zero}}", ""),
                "");
    assert_text(render(*state, "{{^empty}}a{{/empty}}{{^none}}b{{/none}}{{^list}}c{{/list}}", ""),
                "ab");
    assert_text(render(*state, "{{?list}}a{{/list}}{{#list}}b{{/list}}{{#href}}{{.}}{{/href}}", ""),
                "abbbouter");
    assert_text(render(*state,
                       "{{#list}}{{#@first}}[{{/@first}}{{>part}}{{^@last}},{{/@last}}{{/list}}",
                       "{{href}}"),
                "[inner,,outer");
}

static void a_lone_tag_takes_its_line(void **state) {
    assert_text(
        render(*state, "a\n  {{?href}} \r\n{{! note }}\n{{href}}\n{{/href}}\nb {{!c}}\n{{!d}}", ""),
        "a\nouter\nb \n");
}

static void faults_have_a_file_and_a_line(void **state) {
    static const char *const CASES[][3] = {
        {"\n {{a", "", "page.html:2:2: error: this {{ has no }}"},
        {"", "\n\n{{#a}}", "part.html:3:4: error: this section has no {{/a}}"},
        {"{{/a}}", "", "page.html:1:4: error: {{/a}} ends no section"},
        {"{{#a}}\n{{/b}}", "",
         "page.html:2:4: error: {{/b}} stands where {{/a}} must end the section of line 1"},
        {"{{}}", "", "page.html:1:1: error: '' is no name"},
        {"{{{a}}}", "", "page.html:1:1: error: '{a' is no name: nothing is left unescaped"},
        {"{{>gone}}", "", "page.html:1:4: error: there is no template gone.html"},
        {"{{>part}}", "{{>part}}", "part.html:1:4: error: part.html includes itself"}};
    for (size_t i = 0; i < BW_COUNT(CASES); i++) {
        const char *message = render(*state, CASES[i][0], CASES[i][1]);
        assert_text(bw_arena_copy(*state, message, strnlen(message, strlen(CASES[i][2]))),
                    CASES[i][2]);
    }
    BwBuffer deep = {0};
    for (int i = 0; i < 1000; i++)
        bw_put(&deep, "{{#a}}");
    assert_non_null(
        strstr(render(*state, bw_buffer_finish(&deep, *state), ""), "nested more than"));
}

static void json_cannot_end_a_script(void **state) {
    BwDatum *values = bw_datum_root(*state);
    bw_set_text(values, "absent", NULL);
    bw_set_text(bw_set_list(values, "a"), NULL, "</script><!--\"\n");
    BwBuffer json = {0};
    bw_put_datum_json(&json, values);
    assert_text(bw_buffer_finish(&json, *state), "{\"a\":[\"\\u003C/script>\\u003C!--\\\"\\n\"]}");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ARENA_TEST(only_our_markup_goes_unescaped), ARENA_TEST(sections_follow_their_values),
        ARENA_TEST(a_lone_tag_takes_its_line), ARENA_TEST(faults_have_a_file_and_a_line),
        ARENA_TEST(json_cannot_end_a_script)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
