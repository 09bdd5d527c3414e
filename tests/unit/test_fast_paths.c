// Short cuts give the long way's result, and leave a program's own use of jansson alone.
#include "unit.h"

#include "formats/common/json_ahead.h"
#include "formats/common/json_plain.h"
#include "rdf/term.h"
#include "text/unicode.h"

#include <utf8proc.h>

static void normalizing_agrees_with_utf8proc(void **state) {
    static const char *const AFTER[] = {"", "\xCC\x81", "\xCE\xB1"};
    (void)state;
    BwBuffer text = {0};
    for (uint32_t c = 1; c < 0xD800; c++) {
        for (size_t i = 0; i < BW_COUNT(AFTER); i++) {
            text.size = 0;
            bw_put_char(&text, 'a');
            bw_put_utf8(&text, c);
            bw_put(&text, AFTER[i]);
            char *expected = (char *)utf8proc_NFC((const utf8proc_uint8_t *)bw_buffer_text(&text));
            bw_normalize(&text);
            assert_string_equal(bw_buffer_text(&text), expected);
            free(expected);
        }
    }
    free(text.data);
}

static void folding_parts_words_at_all_other_ascii(void **state) {
    for (char c = '\t'; c > 0; c = (char)(c < 0x7F ? c + 1 : 0)) {
        const char *expected = c == '\'' ? "ab"
                               : bw_is_alnum(c)
                                   ? bw_arena_format(*state, "%ca%c%cb%c", bw_lower(c), bw_lower(c),
                                                     bw_lower(c), bw_lower(c))
                                   : "a b";
        assert_string_equal(bw_fold(*state, bw_arena_format(*state, "%cA%c%cb%c", c, c, c, c)),
                            expected);
    }
}

static void an_odd_byte_is_seen_anywhere_in_an_iri(void **state) {
    (void)state;
    char iri[40];
    for (size_t size = 1; size <= sizeof iri; size++) {
        for (size_t i = 0; i < size * 256; i++) {
            const size_t byte = i % 256;
            memset(iri, 'a', sizeof iri);
            iri[i / 256] = (char)byte;
            assert_int_equal(bw_iri_is_plain((BwStr){iri, size}),
                             byte > ' ' && byte <= '~' && !strchr("<>\"\\^`{|}", (int)byte));
        }
    }
}

static void values_of_the_program_outlast_ours(void **state) {
    (void)state;
    const BwStr text = BW_STR("{\"a\":1}{\"a\":2}");
    const BwStr objects[] = {{text.data, 7}, {text.data + 7, 7}};
    BwJsonAhead *ahead = bw_json_ahead_new();
    bw_json_ahead_fill(ahead, text, objects, 2);
    json_t *value = NULL;
    assert_int_equal(bw_json_ahead_take(ahead, text, &value), 7);
    json_t *own = json_deep_copy(value);
    assert_int_equal(bw_json_ahead_take(ahead, text, &value), 0);
    assert_null(value);
    bw_json_ahead_free(ahead);
    char *dumped = json_dumps(own, JSON_COMPACT);
    assert_string_equal(dumped, "{\"a\":1}");
    free(dumped);
    json_decref(own);
}

static void an_allocator_of_the_program_is_respected(void **state) {
    (void)state;
    json_malloc_t allocate = NULL;
    json_free_t release = NULL;
    json_get_alloc_funcs(&allocate, &release);
    json_set_alloc_funcs(malloc, free);
    assert_null(bw_json_ahead_new());
    json_set_alloc_funcs(allocate, release);
}

static void plain_json_agrees_with_jansson(void **state) {
    static const char SAMPLE[] =
        "{\"a\": [0, 12, -3, 1.5e2, 123456789012345678, true, false, null, {}, []],\n"
        " \"b\":\"x\\/y\\n\\\"\\\\ \\u00e9\\u20AC \\ud83d\\ude00\\u0000\", \"a \": {\"\": "
        "\"\\t\\u0041\"}, \"a\":7}";
    static const char LETTERS[] = "{}[]\",:\\ \n\t09-+.eudat\1";
    (void)state;
    BwBuffer scratch = {0};
    uint64_t seed = 0;
    size_t accepted = 0;
    for (size_t round = 0; round < 20000; round++) {
        char text[sizeof SAMPLE];
        memcpy(text, SAMPLE, sizeof text);
        for (size_t i = 0; i < round % 3; i++)
            text[random_below(&seed, sizeof text - 1)] =
                LETTERS[random_below(&seed, sizeof LETTERS)];
        json_t *ours = bw_json_parse_plain((BwStr){text, sizeof text - 1}, &scratch);
        json_t *theirs = json_loadb(text, sizeof text - 1, BW_JSON_FLAGS, NULL);
        assert_true(ours ? json_equal(ours, theirs) : round % 3 != 0);
        accepted += ours && round % 3;
        json_decref(ours);
        json_decref(theirs);
    }
    assert_in_range(accepted, 1000, 10000);
    free(scratch.data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(normalizing_agrees_with_utf8proc),
        ARENA_TEST(folding_parts_words_at_all_other_ascii),
        cmocka_unit_test(an_odd_byte_is_seen_anywhere_in_an_iri),
        cmocka_unit_test(plain_json_agrees_with_jansson),
        cmocka_unit_test(values_of_the_program_outlast_ours),
        cmocka_unit_test(an_allocator_of_the_program_is_respected),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
