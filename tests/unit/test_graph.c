#include "unit.h"

#include "graph/storage.h"

enum { TERMS = 12, GRAPHS = 3, QUADS = 600 };

// A graph, and the same quads in a table that needs no index.
typedef struct {
    BwWorld *world;
    BwNodes nodes;
    BwMemoryGraph *graph;
    bool has[GRAPHS][TERMS + 1][TERMS + 1][TERMS + 1];
    uint64_t seed;
} Fixture;

static void add_random_quads(Fixture *f) {
    for (int i = 0; i < QUADS; i++) {
        BwQuad quad = {.graph = random_below(&f->seed, GRAPHS)};
        quad.subject = 1 + random_below(&f->seed, TERMS);
        quad.predicate = 1 + random_below(&f->seed, TERMS / 2);
        quad.object = 1 + random_below(&f->seed, TERMS);
        f->has[quad.graph][quad.subject][quad.predicate][quad.object] = true;
        bw_memory_graph_add(f->graph, quad);
    }
}

static const raptor_term *node(Fixture *f, BwId id) {
    return bw_node_iri(&f->nodes, bw_str(bw_arena_format(&f->nodes.arena, "x:%u", id)));
}

static int open_fixture(void **state) {
    Fixture *f = *state = bw_alloc(1, sizeof *f);
    f->nodes.world = f->world = bw_world_new();
    f->graph = bw_memory_graph_new(f->world);
    for (BwId id = 1; id <= TERMS; id++)
        assert_int_equal(bw_memory_graph_intern(f->graph, node(f, id)), id);
    return 0;
}

static int close_fixture(void **state) {
    Fixture *f = *state;
    bw_memory_graph_free(f->graph);
    bw_nodes_free(&f->nodes);
    bw_world_free(f->world);
    free(f);
    return 0;
}

static bool fits(BwId wanted, BwId id) {
    return !wanted || wanted == id;
}

static void check_match(Fixture *f, BwQuad pattern, bool in_any_graph) {
    Fixture left = *f;
    for (BwMatch match = bw_match(bw_memory_graph_view(f->graph), pattern, in_any_graph);
         bw_match_next(&match);) {
        const BwQuad q = match.found;
        assert_true(fits(pattern.subject, q.subject) && fits(pattern.predicate, q.predicate) &&
                    fits(pattern.object, q.object));
        assert_true(in_any_graph || q.graph == pattern.graph);
        assert_true(left.has[q.graph][q.subject][q.predicate][q.object]);
        left.has[q.graph][q.subject][q.predicate][q.object] = false;
    }
    for (BwId i = 0; i < GRAPHS * TERMS * TERMS * TERMS; i++) {
        const BwQuad q = {1 + i % TERMS, 1 + i / TERMS % TERMS, 1 + i / TERMS / TERMS % TERMS,
                          i / TERMS / TERMS / TERMS};
        if ((in_any_graph || q.graph == pattern.graph) && fits(pattern.subject, q.subject) &&
            fits(pattern.predicate, q.predicate) && fits(pattern.object, q.object))
            assert_false(left.has[q.graph][q.subject][q.predicate][q.object]);
    }
}

static void matches_agree_with_brute_force(void **state) {
    Fixture *f = *state;
    for (unsigned round = 0; round < 960; round++) {
        if (round % 320 == 0)
            add_random_quads(f);
        const bool in_any_graph = round & 8;
        BwQuad pattern = {.graph = in_any_graph ? 0 : random_below(&f->seed, GRAPHS)};
        pattern.subject = round & 1 ? 1 + random_below(&f->seed, TERMS) : 0;
        pattern.predicate = round & 2 ? 1 + random_below(&f->seed, TERMS) : 0;
        pattern.object = round & 4 ? 1 + random_below(&f->seed, TERMS) : 0;
        check_match(f, pattern, in_any_graph);
    }
}

static void seeks_agree_with_brute_force(void **state) {
    Fixture *f = *state;
    add_random_quads(f);
    BwGraph *view = bw_memory_graph_view(f->graph);
    const BwRun *run = NULL;
    assert_int_equal(bw_graph_runs(view, 0, 1, &run), 1);
    for (BwOrder order = BW_BY_SUBJECT; order <= BW_BY_OBJECT; order++) {
        BwCursor cursor = bw_cursor(view, run, order);
        for (int round = 0; round < 2000; round++) {
            const BwId first = random_below(&f->seed, TERMS + 2);
            const uint64_t from = bw_pair(first, random_below(&f->seed, TERMS + 2));
            uint64_t least = UINT64_MAX;
            for (BwId i = 0; i < TERMS * TERMS; i++) {
                const BwId s = 1 + i / TERMS, o = 1 + i % TERMS;
                const uint64_t pair = order == BW_BY_SUBJECT ? bw_pair(s, o) : bw_pair(o, s);
                if (f->has[0][s][1][o] && pair >= from)
                    least = BW_MIN(least, pair);
            }
            assert_int_equal(bw_cursor_seek(&cursor, from) ? *cursor.at : UINT64_MAX, least);
        }
    }
}

// A run of the pairs 10, 11, 12, 20, 21, 22, 30, 31 and 32, in stretches of three.
typedef struct {
    BwGraph view;
    unsigned asked;
} Stretches;

static BwPairs stretch_of_three(BwGraph *view, const BwRun *run, BwOrder order, uint64_t from) {
    static const uint64_t PAIRS[] = {10, 11, 12, 20, 21, 22, 30, 31, 32};
    (void)run;
    (void)order;
    ((Stretches *)view)->asked++;
    for (size_t i = 0; i < BW_COUNT(PAIRS); i += 3) {
        if (PAIRS[i + 2] >= from)
            return (BwPairs){PAIRS + i, PAIRS + i + 3};
    }
    return (BwPairs){0};
}

static void seeks_in_one_gap_ask_the_graph_once(void **state) {
    (void)state;
    static const struct {
        uint64_t from;
        uint64_t found; // 0 for none
        unsigned asked; // so far
    } SEEKS[] = {{2, 10, 1},  {5, 10, 1},  {12, 12, 1}, {3, 10, 1},  {14, 20, 2}, {19, 20, 2},
                 {22, 22, 2}, {14, 20, 2}, {12, 12, 3}, {40, 0, 4},  {50, 0, 4},  {40, 0, 4},
                 {35, 0, 5},  {32, 32, 6}, {30, 30, 6}, {22, 22, 7}, {0, 10, 8}};
    Stretches graph = {.view.stretch = stretch_of_three};
    BwCursor cursor = bw_cursor(&graph.view, NULL, BW_BY_SUBJECT);
    for (size_t i = 0; i < BW_COUNT(SEEKS); i++) {
        assert_int_equal(bw_cursor_seek(&cursor, SEEKS[i].from) ? *cursor.at : 0, SEEKS[i].found);
        assert_int_equal(graph.asked, SEEKS[i].asked);
    }
}

static void librdf_adds_and_finds_statements(void **state) {
    Fixture *f = *state;
    librdf_model *model = bw_model_in_memory(f->world, f->graph);
    static const BwId triples[][3] = {{1, 2, 3}, {1, 2, 4}, {1, 2, 3}, {4, 2, 5}};
    for (size_t i = 0; i < BW_COUNT(triples); i++)
        bw_sink_add(bw_model_sink(model), node(f, triples[i][0]), node(f, triples[i][1]),
                    node(f, triples[i][2]), NULL, BW_PLAIN);
    assert_int_equal(librdf_model_size(model), 3);

    const char *join = "SELECT ?o { <x:1> <x:2> ?m . ?m <x:2> ?o }";
    librdf_query *query = librdf_new_query(bw_world_redland(f->world), "sparql", NULL,
                                           (const unsigned char *)join, NULL);
    librdf_query_results *results = librdf_model_query_execute(model, query);
    assert_non_null(results);
    assert_false(librdf_query_results_finished(results));
    librdf_node *found = librdf_query_results_get_binding_value(results, 0);
    assert_non_null(found);
    assert_true(bw_str_is(bw_node_text(found), "x:5"));
    assert_int_not_equal(librdf_query_results_next(results), 0);
    librdf_free_node(found);
    librdf_free_query_results(results);
    librdf_free_query(query);
    librdf_free_model(model);
}

#define GRAPH_TEST(test) cmocka_unit_test_setup_teardown(test, open_fixture, close_fixture)

int main(void) {
    const struct CMUnitTest tests[] = {
        GRAPH_TEST(matches_agree_with_brute_force),
        GRAPH_TEST(seeks_agree_with_brute_force),
        cmocka_unit_test(seeks_in_one_gap_ask_the_graph_once),
        GRAPH_TEST(librdf_adds_and_finds_statements),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
