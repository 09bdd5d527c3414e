// An RDF input that is lifted in pieces gives what it gives whole, whatever it says and in any
// order.
#include "unit.h"

#include "dump_outcome.h"

#include <unistd.h>

enum { WORKS = 12, PEOPLE = 8, SMALL_MEMORY = 40000 };

typedef struct {
    BwArena arena;
    BwWorld *world;
    char folder[32];
    uint64_t seed;
} Fixture;

static int set_up(void **state) {
    Fixture *fixture = bw_alloc(1, sizeof *fixture);
    *fixture = (Fixture){.world = bw_world_new(), .folder = "/tmp/bibweave-dumps-XXXXXX"};
    *state = fixture;
    return mkdtemp(fixture->folder) ? 0 : -1;
}

static int tear_down(void **state) {
    Fixture *fixture = *state;
    const int result = rmdir(fixture->folder);
    bw_world_free(fixture->world);
    bw_arena_free(&fixture->arena);
    free(fixture);
    return result;
}

#define ADD(lines, ...) BW_APPEND(arena, *(lines), bw_arena_format(arena, __VA_ARGS__))

static void add_work(BwArena *arena, BwTexts *lines, unsigned n) {
    const bool is_volume = n % 4 == 0;
    ADD(lines, "r:w%u a d:Publication, d:%s", n, is_volume ? "Editorship" : "Inproceedings");
    ADD(lines, "r:w%u d:title 'Silt %u.' ; d:publishedInStream x:stream", n, n);
    ADD(lines, "r:w%u c:hasIdentifier _:i%u", n, n);
    ADD(lines, "_:i%u c:usesIdentifierScheme c:%s ; l:hasLiteralValue '10.5555/%u'", n,
        n % 3 ? "doi" : "omid", n);
    for (unsigned place = 0; place < 2; place++) {
        const unsigned person = (n + 3 * place) % PEOPLE;
        ADD(lines, "r:w%u d:%s p:p%u", n, is_volume ? "editedBy" : "authoredBy", person);
        ADD(lines, "r:w%u d:hasSignature _:s%u", n, 2 * n + place);
        ADD(lines, "_:s%u a d:%sSignature", 2 * n + place, is_volume ? "Editor" : "Author");
        ADD(lines, "_:s%u d:signatureDblpName 'Ida Mar%c'", 2 * n + place, 'a' + person);
        ADD(lines, "_:s%u d:signatureCreator p:p%u ; d:signatureOrdinal %u", 2 * n + place, person,
            place + 1);
    }
    if (!is_volume)
        ADD(lines, "r:w%u d:publishedAsPartOf r:w%u ; d:publishedInBook 'X'", n, n / 4 * 4);
}

static void add_person(BwArena *arena, BwTexts *lines, unsigned n) {
    ADD(lines, "p:p%u a d:Creator, d:%s ; rdfs:label 'Ida Mar%c'", n, n ? "Person" : "Group",
        'a' + n);
    ADD(lines, "p:p%u d:primaryCreatorName 'Ida Mar%c' ; d:creatorName 'I. M.'", n, 'a' + n);
    ADD(lines, "p:p%u c:hasIdentifier [ c:usesIdentifierScheme c:dblp ; l:hasLiteralValue '%u' ]",
        n, n);
}

// Statements of Turtle, without their full stops. Person 0 is a group.
static BwTexts plain_dump(BwArena *arena) {
    BwTexts lines = {0};
    for (unsigned n = 0; n < WORKS; n++) {
        add_work(arena, &lines, n);
        for (unsigned person = 0; n == WORKS / 2 && person < PEOPLE; person++)
            add_person(arena, &lines, person);
    }
    ADD(&lines, "x:stream a d:Stream, d:Conference ; d:primaryStreamTitle 'X'");
    return lines;
}

static Outcome lift(Fixture *fixture, BwStr text, size_t memory) {
    BwSpill *spill = memory ? bw_spill_new(fixture->folder, memory) : NULL;
    BwDiag diag = {0};
    BwRdfReader reader = {.world = fixture->world, .base = "http://example.org/", .diag = &diag};
    BwRdfInput rdf;
    bw_rdf_input_init(&rdf, &reader.place.line, spill);
    reader.sink = bw_rdf_input_sink(&rdf);
    read_text(&reader, text, bw_read_trig);
    assert_int_equal(diag.count[BW_SKIPPED], 0);
    assert_int_equal(rdf.is_in_pieces, memory != 0);
    Outcome outcome = {0};
    assert_true(lift_into(&outcome, &rdf, fixture->world));
    bw_spill_free(spill);
    return outcome;
}

// The outcome in pieces, with only its numbers left.
static Outcome assert_same_in_pieces(Fixture *fixture, const BwTexts *lines, const char *between) {
    BwBuffer text = {0};
    bw_put(&text, PREFIXES);
    BW_EACH (line, *lines)
        bw_put_format(&text, "%s .%s", *line, between);
    Outcome whole = lift(fixture, bw_buffer_str(&text), 0);
    Outcome pieces = lift(fixture, bw_buffer_str(&text), SMALL_MEMORY);
    if (!are_same(&whole, &pieces))
        fail_msg("the pieces differ from the whole:\n%s", bw_buffer_text(&text));
    free_outcome(&whole);
    free_outcome(&pieces);
    free(text.data);
    bw_arena_clear(&fixture->arena);
    return pieces;
}

static void of_a_plain_dump_only_streams_groups_and_their_works_are_held(void **state) {
    enum { OF_STREAM = 4, OF_GROUP = 8, OF_VOLUME = 19, OF_PAPER = 21 };
    Fixture *fixture = *state;
    BwTexts lines = plain_dump(&fixture->arena);
    BW_APPEND(&fixture->arena, lines, "x:stream s:name 'X'");
    const Outcome outcome = assert_same_in_pieces(fixture, &lines, "\n");
    assert_int_equal(outcome.record_count, WORKS + PEOPLE - 1);
    assert_int_equal(outcome.held, OF_STREAM + OF_GROUP + 2 * OF_VOLUME + OF_PAPER);
}

static void nothing_is_held_of_turtle_with_nested_signatures(void **state) {
    Fixture *fixture = *state;
    BwArena *arena = &fixture->arena;
    BwTexts lines = {0};
    for (unsigned n = 0; n < 3 * WORKS; n++)
        ADD(&lines,
            "<https://dblp.org/rec/x/%u>\n<https://dblp.org/rdf/schema#hasSignature> [\n"
            "<https://dblp.org/rdf/schema#signatureDblpName> 'Ida Mar'\n] ;\nd:title 'Silt.'",
            n);
    const Outcome outcome = assert_same_in_pieces(fixture, &lines, "\n");
    assert_int_equal(outcome.record_count, 3 * WORKS);
    assert_int_equal(outcome.held, 0);
}

static void the_order_and_the_lines_do_not_matter(void **state) {
    Fixture *fixture = *state;
    for (unsigned round = 0; round < 60; round++) {
        const BwTexts lines = plain_dump(&fixture->arena);
        for (unsigned swaps = round < 50 ? 1 + round % 3 : 500; swaps; swaps--) {
            const char **a = &lines.at[random_below(&fixture->seed, lines.count)];
            const char **b = &lines.at[random_below(&fixture->seed, lines.count)];
            const char *moved = *a;
            *a = *b;
            *b = moved;
        }
        const Outcome outcome = assert_same_in_pieces(fixture, &lines, round % 5 ? "\n" : " ");
        assert_int_equal(outcome.record_count, WORKS + PEOPLE - 1);
    }
}

// Puts the line behind the first that starts with the same subject, or else at the end.
static void insert(BwArena *arena, BwTexts *lines, const char *line) {
    const char *subject = bw_arena_copy(arena, line, strcspn(line, " ") + 1);
    size_t place = 0;
    while (place + 1 < lines->count && !bw_starts(lines->at[place], subject))
        place++;
    lines->at[place] = bw_arena_format(arena, "%s .\n%s", lines->at[place], line);
}

static void what_ties_blocks_together_is_lifted_together(void **state) {
    static const char *const CASES[][3] = {
        {"p:p2 s:sameAs <https://openalex.org/A1>"},
        {"r:w4 d:authoredBy p:p2"},
        {"r:w1 d:editedBy p:p2"},
        {"r:w1 d:orderedCreators p:p2"},
        {"r:w1 d:hasSignature _:new", "_:s3 l:x 1 . _:new d:signatureCreator p:p2"},
        {"r:w1 d:hasSignature [ d:signatureCreator p:p2 ; d:signatureDblpName ' ' ]"},
        {"r:w1 c:hasIdentifier _:i9"},
        {"r:w2 d:hasSignature _:s19"},
        {"r:w1 c:hasIdentifier p:p2",
         "p:p2 c:usesIdentifierScheme c:doi ; l:hasLiteralValue '10.5555/p'"},
        {"r:w1 d:hasSignature p:p2", "p:p2 d:signatureCreator p:p3"},
        {"r:w1 d:publishedBy x:press", "x:press s:name 'Press'"},
        {"r:w1 d:publishedInStream x:j", "x:j a d:Stream, s:Periodical ; s:name 'J'"},
        {"x:a a s:Book ; s:name 'A' ; s:author p:p2 ; s:citation r:w1"},
        {"x:a d:title 'A' ; d:bibtexType x:b ; d:publishedInStream x:stream"},
        {"r:new a d:Article ; d:bibtexType x:b ; d:publishedInStream x:stream"},
        {"x:a t:title 'A' ; t:creator p:p2 ; t:date '2001'"},
        {"x:a <http://purl.org/vocab/resourcelist/schema#resource> x:stream",
         "x:stream owl:sameAs p:p2"},
        {"r:w1 l:x 1 . [] l:x 1", "r:w9 l:x 1 . [] l:x 1"},
        {"r:w1 l:x 1 . x:g { r:w1 l:x 2 } r:w1 l:x 3"},
        {"x:a l:x 1 . r:w1 d:title 'Another.' . p:p2 d:creatorName 'Ida Other'"},
    };
    Fixture *fixture = *state;
    for (size_t i = 0; i < BW_COUNT(CASES); i++) {
        BwTexts lines = plain_dump(&fixture->arena);
        for (size_t j = 0; CASES[i][j]; j++)
            insert(&fixture->arena, &lines, CASES[i][j]);
        assert_same_in_pieces(fixture, &lines, "\n");
    }
}

static const char *any_node(Fixture *fixture) {
    static const char *const NODES[] = {"r:w1", "r:w4", "r:w9", "p:p1",     "p:p4", "p:p0",
                                        "_:s2", "_:s3", "_:i1", "x:stream", "x:a",  "_:s18"};
    return NODES[random_below(&fixture->seed, BW_COUNT(NODES))];
}

static const char *term_iri(BwArena *arena, size_t id) {
    return bw_arena_format(arena, "<%s%s>", BW_PREFIXES[BW_TERM_INFO[id].space].iri.data,
                           BW_TERM_INFO[id].name);
}

// So a term that the lift learns to follow is tried too.
static void any_term_of_the_vocabulary_may_link_any_nodes(void **state) {
    Fixture *fixture = *state;
    BwArena *arena = &fixture->arena;
    for (size_t id = 1; id < BW_TERM_COUNT; id++) {
        for (unsigned round = BW_TERM_INFO[id].space == BW_NS_dblp ? 0 : 3; round < 4; round++) {
            BwTexts lines = plain_dump(arena);
            const char *term = term_iri(arena, id);
            const bool is_class = bw_lower(*BW_TERM_INFO[id].name) != *BW_TERM_INFO[id].name;
            for (unsigned i = 0; i < 2; i++) {
                const char *subject = any_node(fixture);
                const char *object = round == 2 && i ? "'Text'" : any_node(fixture);
                insert(arena, &lines,
                       bw_arena_format(arena, "%s %s %s", subject, is_class ? "a" : term,
                                       is_class ? term : object));
            }
            assert_same_in_pieces(fixture, &lines, "\n");
        }
    }
}

static void a_spill_that_cannot_be_written_is_a_failure(void **state) {
    Fixture *fixture = *state;
    BwSpill *spill = bw_spill_new(bw_arena_format(&fixture->arena, "%s/none", fixture->folder), 16);
    BwRdfInput rdf;
    bw_rdf_input_init(&rdf, &(uint32_t){1}, spill);
    const raptor_term *term = bw_term(fixture->world, BW_dblp_title);
    bw_sink_add(bw_rdf_input_sink(&rdf), term, term, term, NULL, BW_PLAIN);
    assert_false(bw_rdf_input_lift(&rdf, &(BwLifted){.file = "in"}));
    bw_spill_free(spill);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(of_a_plain_dump_only_streams_groups_and_their_works_are_held),
        cmocka_unit_test(nothing_is_held_of_turtle_with_nested_signatures),
        cmocka_unit_test(the_order_and_the_lines_do_not_matter),
        cmocka_unit_test(what_ties_blocks_together_is_lifted_together),
        cmocka_unit_test(any_term_of_the_vocabulary_may_link_any_nodes),
        cmocka_unit_test(a_spill_that_cannot_be_written_is_a_failure),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
