// Short cuts give the long way's result.
#include "unit.h"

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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(normalizing_agrees_with_utf8proc),
        ARENA_TEST(folding_parts_words_at_all_other_ascii),
        cmocka_unit_test(an_odd_byte_is_seen_anywhere_in_an_iri),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
