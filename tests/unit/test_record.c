#include "unit.h"

#include "base/pack.h"
#include "record/date.h"
#include "record/ids.h"
#include "record/record.h"

static BwName only_name(BwArena *arena, BwStr tex) {
    BwNames names = {0};
    assert_true(bw_names_from_tex(arena, tex, NULL, BW_AUTHOR, &names));
    assert_int_equal(names.count, 1);
    return names.at[0];
}

static void names_split_by_bibtex_rules_and_come_back(void **state) {
    static const BwNamePart parts[] = {BW_GIVEN,  BW_PARTICLE, BW_FAMILY,
                                       BW_SUFFIX, BW_LITERAL,  BW_HOMONYM};
    static const struct {
        const char *tex;
        const char *part[BW_COUNT(parts)];
    } cases[] = {
        {"Imke van der Wolkhuis", {"Imke", "van der", "Wolkhuis"}},
        {"Van Tessbroek, Jorun", {"Jorun", NULL, "Van Tessbroek"}},
        {"van Dellmoor, III, Pieter", {"Pieter", "van", "Dellmoor", "III"}},
        {"Jean {\\'E}mile Brassigny", {"Jean Émile", NULL, "Brassigny"}},
        {"Ana {Mora Vell}", {"Ana", NULL, "Mora Vell"}},
        {"{Kettle and Lantern, Ltd.}", {NULL, NULL, NULL, NULL, "Kettle and Lantern, Ltd."}},
        {"Wei Wang 0001", {"Wei", NULL, "Wang", NULL, NULL, "0001"}},
    };
    for (size_t i = 0; i < BW_COUNT(cases); i++) {
        const BwName name = only_name(*state, bw_str(cases[i].tex));
        for (size_t k = 0; k < BW_COUNT(parts); k++)
            assert_text(name.part[parts[k]], cases[i].part[k]);
        BwBuffer tex = {0};
        bw_put_name_tex(&tex, &name, false);
        const BwName again = only_name(*state, bw_str(bw_buffer_finish(&tex, *state)));
        assert_true(bw_name_parts_equal(&name, &again));
    }
}

static void name_lists_split_at_and(void **state) {
    BwNames names = {0};
    assert_true(bw_names_from_tex(*state, BW_STR("Al Sand AND\nAndy Bo and others"), NULL,
                                  BW_EDITOR, &names));
    assert_int_equal(names.count, 3);
    assert_text(bw_name_display(*state, &names.at[1], false), "Andy Bo");
    assert_true(bw_name_is_others(&names.at[2]));
}

static void values_get_one_spelling(void **state) {
    static const struct {
        const char *(*parse)(BwArena *, const char *);
        const char *typed;
        const char *expected;
    } cases[] = {
        {bw_date_normalize, "2019-04-09T10:00:00Z", "2019-04-09"},
        {bw_date_normalize, "2004/06//", "2004-06"},
        {bw_date_normalize, "9 April 2019", "2019-04-09"},
        {bw_date_normalize, "Apr. 9, 2019", "2019-04-09"},
        {bw_date_normalize, "03/04/2019", "2019"},
        {bw_date_normalize, "1900-02-29", "1900-02"},
        {bw_date_normalize, "2000-02-29", "2000-02-29"},
        {bw_date_normalize, "in press", NULL},
        {bw_doi_parse, "https://doi.org/10.5555/A%2FB", "10.5555/a/b"},
        {bw_doi_parse, "doi: 10.5555/A\\_B", "10.5555/a_b"},
        {bw_doi_parse, "n/a", NULL},
        {bw_doi_iri, "10.5555/a<1>#b", "https://doi.org/10.5555/a%3C1%3E%23b"},
        {bw_orcid_parse, "http://orcid.org/0000-0002-1694-233x", "0000-0002-1694-233X"},
        {bw_issn_parse, "2434561x", "2434-561X"},
        {bw_isbn_parse, "978-0-306-40615-7", "9780306406157"},
        {bw_isbn_13, "0306406152", "9780306406157"},
        {bw_arxiv_parse, "2207.11428v2", "2207.11428"},
        {bw_dblp_key_parse, "DBLP:conf/www/A14", "conf/www/A14"},
        {bw_dblp_key_parse, "https://dblp.org/rec/conf/www/A14.bib", "conf/www/A14"},
        {bw_dblp_key_parse, "conf2014", NULL},
        {bw_url_iri, "https://example.org/a b", "https://example.org/a%20b"},
        {bw_pages_normalize, "12 -- 19", "12-19"},
        {bw_pages_normalize, "12–19", "12-19"},
    };
    for (size_t i = 0; i < BW_COUNT(cases); i++)
        assert_text(cases[i].parse(*state, cases[i].typed), cases[i].expected);
}

static void check_digits_are_tested(void **state) {
    (void)state;
    assert_true(bw_orcid_is_valid("0000-0002-1825-0097"));
    assert_false(bw_orcid_is_valid("0000-0002-1825-0098"));
    assert_true(bw_issn_is_valid("2434-561X"));
    assert_false(bw_issn_is_valid("2434-5610"));
    assert_true(bw_isbn_is_valid("0306406152"));
    assert_false(bw_isbn_is_valid("9780306406158"));
}

static BwStr packed(BwArena *arena, const BwRecord *record) {
    BwBuffer out = {0};
    bw_record_pack(&out, record);
    const size_t size = out.size;
    return (BwStr){bw_buffer_finish(&out, arena), size};
}

static void records_survive_packing(void **state) {
    BwArena *arena = *state;
    BwRecord record = {.origin = BW_FROM_CSL,
                       .field = {[BW_TITLE] = "Noon", [BW_BIBSOURCE] = "last"}};
    BwName name = only_name(arena, BW_STR("Elke Mossgrave"));
    BW_APPEND(arena, name.affiliations, (BwOrganization){.name = "Threshold"});
    bw_record_add_name(arena, &record, &name);
    bw_record_add_split(arena, &record, BW_KEYWORDS, "sun; jugs; sun", ";");
    bw_record_add_extra(arena, &record, "shelf", "4");
    BW_APPEND(arena, record.funding, (BwFunding){{.name = "Fund"}, "A-1"});
    BW_APPEND(arena, record.references, (BwReference){.part[BW_REF_DOI] = "10.5555/r"});
    bw_record_finish(arena, &record);
    const BwStr bytes = packed(arena, &record);

    BwRecord copy;
    bw_record_unpack(arena, bytes, &copy);
    assert_int_equal(copy.origin, BW_FROM_CSL);
    assert_text(copy.field[BW_BIBSOURCE], "last");
    assert_text(copy.names.at[0].affiliations.at[0].name, "Threshold");
    assert_int_equal(copy.list[BW_KEYWORDS].count, 2);
    assert_text(bw_record_extra(&copy, "shelf"), "4");
    assert_text(copy.funding.at[0].award, "A-1");
    assert_text(copy.references.at[0].part[BW_REF_DOI], "10.5555/r");
    bw_record_finish(arena, &copy);
    assert_true(bw_str_equal(packed(arena, &copy), bytes));

    for (size_t size = 0; size < bytes.size; size++) {
        char *cut = memcpy(bw_alloc(size + !size, 1), bytes.data, size);
        bw_record_unpack(arena, (BwStr){cut, size}, &copy);
        assert_false(bw_str_equal(packed(arena, &copy), bytes));
        free(cut);
    }
}

static void any_number_of_texts_is_packed(void **state) {
    (void)state;
    enum { MANY = 300 };
    const char *texts[MANY] = {[0] = "first", [63] = "a", [64] = "b", [MANY - 1] = "last"};
    const char *copy[MANY];
    BwBuffer out = {0};
    bw_pack_texts(&out, texts, MANY);
    bw_pack_number(&out, 77);
    for (size_t known = 1; known <= MANY; known++) {
        BwStr in = bw_buffer_str(&out);
        bw_unpack_texts(&in, copy, known);
        for (size_t i = 0; i < known; i++)
            assert_true(bw_same(copy[i], texts[i]));
        assert_int_equal(bw_unpack_number(&in), 77);
    }
    // Absent texts at the end take no room, so a new field changes no stored record.
    out.size = 0;
    bw_pack_texts(&out, (const char *[MANY]){[1] = "x", [8] = "y"}, MANY);
    assert_true(bw_str_equal(bw_buffer_str(&out), BW_STR("\x82\x02\x01x\0\x01y\0")));
    free(out.data);
}

static void stored_numbers_keep_their_meaning(void **state) {
    (void)state;
    BwStr fields = BW_STR(
        "type entry-type key dblp-key doi title short-title container short-container series "
        "volume number chapter edition version publisher address institution organization genre "
        "howpublished note abstract venue pages article-number language url pdf date end-date "
        "date-text online-date print-date accepted-date registered-date accessed event "
        "event-acronym event-place event-start event-end citation-count pmid eprint eprint-type "
        "dblp-class dblp-volume crossref inherited timestamp biburl bibsource");
    BwStr origins = BW_STR(
        "dblp,Crossref,DataCite,bibweave RDF,BibTeX,CSL-JSON,RIS,OpenAlex,BibBase,schema.org");
    BwStr name;
    for (size_t i = 0; bw_str_split(&fields, " ", &name); i++)
        assert_true(bw_str_is(name, BW_FIELDS[i].name));
    for (size_t i = 0; bw_str_split(&origins, ",", &name); i++)
        assert_true(bw_str_is(name, BW_ORIGINS[i].name));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ARENA_TEST(names_split_by_bibtex_rules_and_come_back),
        ARENA_TEST(name_lists_split_at_and),
        ARENA_TEST(values_get_one_spelling),
        cmocka_unit_test(check_digits_are_tested),
        ARENA_TEST(records_survive_packing),
        cmocka_unit_test(any_number_of_texts_is_packed),
        cmocka_unit_test(stored_numbers_keep_their_meaning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
