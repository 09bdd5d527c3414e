#include "unit.h"

#include "sparql/expr/value.h"

#define NINES "99999999999999999999999999999999999999"

static BwValue typed(BwArena *arena, const char *text, const char *type) {
    BwValue value;
    bw_value_set_term(&value, (BwTerm){BW_TYPED, bw_str(text),
                                       bw_str(bw_arena_format(arena, BW_XSD "%s", type))});
    return value;
}

static BwNumber number(const char *text) {
    const BwNumberKind kind = strchr(text, 'e')   ? BW_DOUBLE
                              : strchr(text, '.') ? BW_DECIMAL
                                                  : BW_INTEGER;
    BwNumber parsed;
    assert_true(bw_number_parse(bw_str(text), kind, &parsed));
    return parsed;
}

static const char *spelled(BwArena *arena, const BwNumber *result, BwOutcome outcome) {
    if (outcome != BW_COMPUTED)
        return outcome == BW_OVERFLOW ? "overflow" : "undefined";
    BwBuffer text = {0};
    bw_number_put(&text, result);
    return bw_buffer_finish(&text, arena);
}

static void arithmetic_is_exact_or_says_so(void **state) {
    static const struct {
        const char *a;
        BwOutcome (*compute)(BwNumber *, const BwNumber *);
        const char *b;
        const char *result;
    } CASES[] = {
        {"0.1", bw_number_add, "0.2", "0.3"},
        {"0.1e0", bw_number_add, "0.2", "3.0000000000000004E-1"},
        {"1.0", bw_number_add, "2", "3.0"},
        {"9223372036854775807", bw_number_add, "1", "9223372036854775808"},
        {NINES, bw_number_add, "1", "overflow"},
        {NINES, bw_number_add, NINES, "overflow"},
        {"-" NINES, bw_number_subtract, "-1", "-99999999999999999999999999999999999998"},
        {NINES "9", bw_number_subtract, "1", "overflow"},
        {"0.001", bw_number_subtract, "0.003", "-0.002"},
        {"4294967296", bw_number_multiply, "4294967296", "18446744073709551616"},
        {NINES, bw_number_multiply, "0.55", "overflow"},
        {"0.3333333333333333333333", bw_number_multiply, "3.0", "0.9999999999999999999999"},
        {"4", bw_number_divide, "2", "2.0"},
        {"-1", bw_number_divide, "3", "-0.333333333333333333"},
        {"1", bw_number_divide, "0.001", "1000.0"},
        {"1", bw_number_divide, "4000000000000000000000", "0.00000000000000000000025"},
        {"1", bw_number_divide, "0.0", "undefined"},
        {"-1", bw_number_divide, "0e0", "-INF"},
    };
    for (size_t i = 0; i < BW_COUNT(CASES); i++) {
        BwNumber a = number(CASES[i].a);
        const BwNumber b = number(CASES[i].b);
        assert_text(spelled(*state, &a, CASES[i].compute(&a, &b)), CASES[i].result);
    }
}

static void rounding_follows_xpath(void **state) {
    static const char *const CASES[][5] = {
        {"2.5", "2", "3", "3", "2"},        {"-2.5", "-3", "-2", "-2", "-2"},
        {"-2.501", "-3", "-2", "-3", "-2"}, {"0.001", "0", "1", "0", "0"},
        {"-7.0", "-7", "-7", "-7", "-7"},   {"-0.5e0", "-1.0E0", "-0.0E0", "-0.0E0", "-0.0E0"},
    };
    for (size_t i = 0; i < BW_COUNT(CASES); i++) {
        for (BwRounding rounding = BW_DOWN; rounding <= BW_TO_ZERO; rounding++) {
            BwNumber a = number(CASES[i][0]);
            assert_text(spelled(*state, &a, bw_number_round(&a, rounding)), CASES[i][1 + rounding]);
        }
    }
}

static void ill_formed_literals_have_no_value(void **state) {
    static const char *const CASES[][2] = {
        {"", "integer"},
        {"1.0", "integer"},
        {"+-1", "integer"},
        {"128", "byte"},
        {"0", "negativeInteger"},
        {"-" NINES "9", "positiveInteger"},
        {".", "decimal"},
        {"1e3", "decimal"},
        {"1e", "double"},
        {"inf", "double"},
        {"0x10", "float"},
        {"TRUE", "boolean"},
        {"202", "gYear"},
        {"2023-00", "gYearMonth"},
        {"1900-02-29", "date"},
        {"2023-01-01+14:01", "date"},
        {"2023-01-01", "dateTime"},
        {"2023-01-01T24:00:01", "dateTime"},
    };
    for (size_t i = 0; i < BW_COUNT(CASES); i++)
        assert_true(typed(*state, CASES[i][0], CASES[i][1]).type >= BW_VALUE_MALFORMED);
}

static void equal_values_have_equal_hashes(void **state) {
    static const char *const CASES[][4] = {
        {"2023", "gYear", "2023", "integer"},
        {"2023Z", "gYear", "2023", "gYear"},
        {"01", "byte", "1.000", "decimal"},
        {"0.1", "float", "0.1", "decimal"},
        {"16777217", "integer", "16777216", "float"},
        {"-0", "double", "0", "integer"},
        {NINES "9", "integer", "+0" NINES "9.0", "decimal"},
        {"1", "boolean", "true", "boolean"},
        {"1999-12-31T24:00:00Z", "dateTime", "2000-01-01T05:30:00.0+05:30", "dateTime"},
        {"2000-02-29T23:00:00-01:00", "dateTime", "2000-03-01T00:00:00Z", "dateTime"},
    };
    for (size_t i = 0; i < BW_COUNT(CASES); i++) {
        const BwValue a = typed(*state, CASES[i][0], CASES[i][1]);
        const BwValue b = typed(*state, CASES[i][2], CASES[i][3]);
        assert_int_equal(bw_value_equal(&a, &b), BW_TRUE);
        assert_int_equal(bw_value_hash(&a), bw_value_hash(&b));
    }
}

static void sort_keys_are_in_a_total_order(void **state) {
    static const char *const ASCENDING[][2] = {
        {"", "string"},
        {"abcdefg", "string"},
        {"abcdefh", "string"},
        {"\xC3\xA9", "string"},
        {"false", "boolean"},
        {"1", "boolean"},
        {"-INF", "double"},
        {"-" NINES "9", "integer"},
        {"-" NINES, "integer"},
        {"0.1", "double"},
        {"0.10000000000000000000000000000000000000000001", "decimal"},
        {"0999", "gYear"},
        {"1000", "integer"},
        {"12023", "gYear"},
        {"9007199254740992", "double"},
        {"9007199254740993", "integer"},
        {"INF", "float"},
        {"-0001-12-31", "date"},
        {"2023-05", "gYearMonth"},
        {"2023-05-01T00:00:00.01Z", "dateTime"},
        {"2023-05-02", "date"},
        {"NaN", "double"},
        {"x", "unknown"},
    };
    for (size_t i = 0; i < BW_COUNT(ASCENDING); i++) {
        for (size_t j = 0; j < BW_COUNT(ASCENDING); j++) {
            const BwValue a = typed(*state, ASCENDING[i][0], ASCENDING[i][1]);
            const BwValue b = typed(*state, ASCENDING[j][0], ASCENDING[j][1]);
            const BwSortKey keys[] = {bw_value_sort_key(&a), bw_value_sort_key(&b)};
            assert_int_equal(bw_sort_key_compare(&keys[0], &keys[1]), BW_ORDER(i, j));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ARENA_TEST(arithmetic_is_exact_or_says_so),    ARENA_TEST(rounding_follows_xpath),
        ARENA_TEST(ill_formed_literals_have_no_value), ARENA_TEST(equal_values_have_equal_hashes),
        ARENA_TEST(sort_keys_are_in_a_total_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
