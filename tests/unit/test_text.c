#include "unit.h"

#include "text/encoding.h"
#include "text/markup.h"
#include "text/tex.h"
#include "text/unicode.h"

static const char *from_tex(BwArena *arena, const char *tex) {
    return bw_from_tex(arena, bw_str(tex), NULL, NULL);
}

static const char *to_tex(BwArena *arena, const char *text, bool utf8) {
    BwBuffer out = {0};
    bw_put_tex(&out, text, utf8);
    return bw_buffer_finish(&out, arena);
}

static const char *tagged(BwArena *arena, const char *text, BwTags tags) {
    BwBuffer out = {0};
    bw_put_tagged(&out, text, tags);
    return bw_buffer_finish(&out, arena);
}

static void tex_becomes_unicode(void **state) {
    static const char *const cases[][2] = {
        {"M{\\\"u}ller M\\\"{u}ller M\\\"uller", "Müller Müller Müller"},
        {"{\\c c}a \\v{S}koda {\\'\\i} Erd\\H{o}s", "ça Škoda í Erdős"},
        {"Stra\\ss e {\\L}{\\o}", "Straße Łø"},
        {"1--2 a---b ``c''", "1–2 a—b “c”"},
        {"R\\&D 5\\% a\\_b \\$3", "R&D 5% a_b $3"},
        {"$\\alpha$-helix", "α-helix"},
        {"  two\n\t lines ", "two lines"},
        {"\\url{http://example.org/~a--b}", "http://example.org/~a--b"},
        {"open {brace", "open brace"},
        {"{}", NULL},
    };
    for (size_t i = 0; i < BW_COUNT(cases); i++)
        assert_text(bw_plain(*state, from_tex(*state, cases[i][0])), cases[i][1]);
}

static void spans_survive_the_graph_and_tex(void **state) {
    static const char *const cases[] = {"Fast {GPU} code", "\\emph{E. coli} and {\\bf more}",
                                        "In $O(n^2 \\log n)$ for $a<b$",
                                        "M{\\\"u}ller \\& \\odd{x}"};
    for (size_t i = 0; i < BW_COUNT(cases); i++) {
        const char *markup = tagged(*state, from_tex(*state, cases[i]), BW_TAGS_GRAPH);
        assert_text(to_tex(*state, bw_rich_from_graph(*state, bw_str(markup)), false), cases[i]);
    }
}

static void macros_expand_within_limits(void **state) {
    BwTexMacros macros = {0};
    bool limited = false;
    bw_tex_define(&macros, BW_STR("\\newcommand{\\swap}[2]{#2#1} \\def\\again{\\again\\again}"));
    assert_text(bw_plain(*state, bw_from_tex(*state, BW_STR("\\swap{a}{b}"), &macros, &limited)),
                "ba");
    assert_false(limited);
    bw_from_tex(*state, BW_STR("\\again"), &macros, &limited);
    assert_true(limited);
    bw_tex_macros_free(&macros);
}

static void any_text_survives_tex(void **state) {
    static const char *const pieces[] = {"a", "i", "Z", "1",  " ", "-", "'", "`",  "\"", "!", "?",
                                         ",", "{", "}", "\\", "~", "^", "$", "%",  "&",  "#", "_",
                                         "<", ">", "|", "–",  "—", "“", "”", "‘",  "’",  "é", "í",
                                         "į", "ß", "Ł", "ç",  "ệ", "α", "¿", "中", "😀"};
    uint64_t seed = 1;
    for (int round = 0; round < 20000; round++) {
        BwBuffer typed = {0};
        for (size_t left = 1 + random_below(&seed, 8); left; left--)
            bw_put(&typed, pieces[random_below(&seed, BW_COUNT(pieces))]);
        const char *text = bw_rich_finish(&typed, *state);
        const char *tex = to_tex(*state, text, round % 2);
        assert_true(bw_tex_is_balanced(bw_str(tex)));
        assert_text(bw_plain(*state, from_tex(*state, tex)), text);
        bw_arena_clear(*state);
    }
}

static void markup_becomes_spans(void **state) {
    static const char *const cases[][2] = {
        {"<jats:p>H<jats:sub>2</jats:sub>O</jats:p>", "H<sub>2</sub>O"},
        {"<em>Fictus</em> &amp; &#233;&#xE9;&eacute;", "<i>Fictus</i> & ééé"},
        {"p < 0.05, n > 30, List<T>", "p < 0.05, n > 30, List<T>"},
        {"<bold>never closed", "<b>never closed</b>"},
        {"Vector<B>", "Vector<B>"},
        {"never opened</i>", "never opened"},
    };
    for (size_t i = 0; i < BW_COUNT(cases); i++)
        assert_text(tagged(*state, bw_from_markup(*state, bw_str(cases[i][0])), BW_TAGS_CSL),
                    cases[i][1]);
}

static void encodings_become_utf8(void **state) {
    const struct {
        BwStr bytes;
        const char *encoding;
        const char *text;
    } cases[] = {
        {BW_STR("\xEF\xBB\xBFé"), NULL, "é"},       {BW_STR("caf\xE9 \x93x\x94"), NULL, "café “x”"},
        {BW_STR("\xFF\xFEx\0\xE9\0"), NULL, "xé"},  {BW_STR("\xFE\xFF\0x\0\xE9"), NULL, "xé"},
        {BW_STR("one\rtwo\r"), NULL, "one\ntwo\n"}, {BW_STR("\xB3"), "ISO-8859-2", "ł"},
    };
    for (size_t i = 0; i < BW_COUNT(cases); i++) {
        BwDiag diag = {0};
        BwInput input;
        bw_input_init(&input,
                      bw_decode(bw_source_of_bytes(cases[i].bytes), cases[i].encoding, "in", &diag),
                      "in");
        bw_input_want(&input, 100);
        assert_text(bw_arena_str(*state, input.window), cases[i].text);
        bw_input_close(&input);
    }
}

static void texts_are_composed_and_folded(void **state) {
    assert_text(bw_clean(*state, BW_STR("e\xCC\x81\x01x")), "é x");
    assert_text(bw_fold(*state, from_tex(*state, "The {GPU}: Gödel's-Straße!")),
                bw_fold(*state, "the gpu godel's strasse"));
    assert_text(bw_fold(*state, "Élan, VITAL"), "elan vital");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ARENA_TEST(tex_becomes_unicode),           ARENA_TEST(spans_survive_the_graph_and_tex),
        ARENA_TEST(macros_expand_within_limits),   ARENA_TEST(any_text_survives_tex),
        ARENA_TEST(markup_becomes_spans),          ARENA_TEST(encodings_become_utf8),
        ARENA_TEST(texts_are_composed_and_folded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
