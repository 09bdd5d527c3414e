#include "unit.h"

#include "identity/common/normal_forms.h"
#include "identity/common/titles.h"

static void numberings_are_read(void **state) {
    static const struct {
        const char *text;
        uint32_t first, last, supplement;
    } ROWS[] = {{"41", 41, 41, 0}, {"Vol. 041", 41, 41, 0},   {"41 (Suppl. 2)", 41, 41, 2},
                {"3/4", 3, 4, 0},  {"3 March 2018", 3, 3, 0}, {"41 ( Pt 2)", 41, 41, 0},
                {"S2", 0, 0, 2},   {"Twelfth", 12, 12, 0},    {"XLI", 41, 41, 0},
                {"2)", 0, 0, 0},   {"??", 0, 0, 0},           {NULL, 0, 0, 0}};
    for (size_t i = 0; i < BW_COUNT(ROWS); i++) {
        const BwNumbering found = bw_numbering_of(*state, ROWS[i].text);
        assert_int_equal(found.first, ROWS[i].first);
        assert_int_equal(found.last, ROWS[i].last);
        assert_int_equal(found.supplement, ROWS[i].supplement);
    }
}

static void pages_are_read(void **state) {
    (void)state;
    static const struct {
        const char *text;
        BwPageRange pages;
    } ROWS[] = {{"1298-304; discussion 1305", {1298, 1304, 0, false}},
                {"S14-s22", {14, 22, 's', false}},
                {"7:3-7:20", {3, 20, 0, false}},
                {"iv-xi", {4, 0, 0, true}},
                {"xii + 310", {310, 0, 0, false}},
                {"95-?", {95, 0, 0, false}},
                {"4-Sep", {0}},
                {"Suppl-22", {0}},
                {"-", {0}}};
    for (size_t i = 0; i < BW_COUNT(ROWS); i++) {
        const BwPageRange found = bw_pages_of(ROWS[i].text);
        assert_int_equal(found.first, ROWS[i].pages.first);
        assert_int_equal(found.last, ROWS[i].pages.last);
        assert_int_equal(found.letter, ROWS[i].pages.letter);
        assert_int_equal(found.is_roman, ROWS[i].pages.is_roman);
    }
}

static void titles_match_either_way_round(void **state) {
    static const struct {
        const char *a, *b;
        BwTitleMatch match;
    } ROWS[] = {
        {"Moss on <i>old</i> walls. [Review] [9 refs]", "MOSS ON OLD WALLS", BW_TITLES_EQUAL},
        {"Moss on harbour walls", "The moss on harbor walls", BW_TITLES_RESPELLED},
        {"Moss on walls: a survey", "Moss on walls", BW_TITLES_SHORTENED},
        {"Moss on harbour walls1,2", "Moss on harbour walls", BW_TITLES_FOOTNOTED},
        {"Moss on old harbour walls", "Moss on harbour walls", BW_TITLES_NESTED},
        {"Counting moss in C++", "Counting moss in C", BW_TITLES_LABELLED},
        {"Green moss on old walls", "Green moss on old roofs", BW_TITLES_NEAR},
        {"From moss to fern", "From fern to moss", BW_TITLES_REORDERED},
        {"Moss on walls: costs", "Moss on walls: uses", BW_TITLES_SIBLINGS},
        {"Erratum: Moss on walls", "Moss on walls", BW_TITLES_MARKED},
        {"Moss on walls, part A", "Moss on walls, part B", BW_TITLES_NUMBERED},
        {"Moss on walls", "[", BW_TITLES_DIFFER}};
    for (size_t i = 0; i < BW_COUNT(ROWS); i++) {
        const BwTitle a = bw_title_of(*state, ROWS[i].a);
        const BwTitle b = bw_title_of(*state, ROWS[i].b);
        assert_int_equal(bw_compare_titles(&a, &b), ROWS[i].match);
        assert_int_equal(bw_compare_titles(&b, &a), ROWS[i].match);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ARENA_TEST(numberings_are_read),
        cmocka_unit_test(pages_are_read),
        ARENA_TEST(titles_match_either_way_round),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
