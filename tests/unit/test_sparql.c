#include "graph/memory.h"
#include "sparql/query.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

typedef struct {
    BwWorld *world;
    BwMemoryGraph *graph;
    BwOutput output; // results, messages, and a + for each triple
} Fixture;

static void add(Fixture *fixture, const raptor_term *subject, BwTermId predicate,
                const raptor_term *object) {
    BwMemoryGraph *graph = fixture->graph;
    bw_memory_graph_add(graph,
                        (BwQuad){bw_memory_graph_intern(graph, subject),
                                 bw_memory_graph_intern(graph, bw_term(fixture->world, predicate)),
                                 bw_memory_graph_intern(graph, object), 0});
}

static int set_up(void **state) {
    static const char *const WORKS[][3] = {
        {"urn:a", "2021", "Plain"}, {"urn:b", "1999", "A, \"B\""}, {"urn:c", "2021", "漢字\x1b"}};
    Fixture *fixture = *state = bw_alloc(1, sizeof *fixture);
    BwWorld *world = fixture->world = bw_world_new();
    fixture->graph = bw_memory_graph_new(world);
    BwNodes nodes = {.world = world};
    for (size_t i = 0; i < BW_COUNT(WORKS); i++) {
        const raptor_term *work = bw_node_iri(&nodes, bw_str(WORKS[i][0]));
        add(fixture, work, BW_rdf_type, bw_term(world, BW_dblp_Publication));
        add(fixture, work, BW_dblp_yearOfPublication,
            bw_node_literal(&nodes, bw_str(WORKS[i][1]), bw_term(world, BW_xsd_gYear), NULL));
        add(fixture, work, BW_dblp_title, bw_node_literal(&nodes, bw_str(WORKS[i][2]), NULL, NULL));
    }
    bw_nodes_free(&nodes);
    return 0;
}

static int tear_down(void **state) {
    Fixture *fixture = *state;
    bw_memory_graph_free(fixture->graph);
    bw_world_free(fixture->world);
    free(fixture->output.buffer.data);
    free(fixture);
    return 0;
}

static void on_message(void *context, const BwMessage *message) {
    bw_message_format(context, message);
}

static void on_triple(void *context, const raptor_statement *statement, BwNesting nesting) {
    (void)statement;
    (void)nesting;
    bw_put_char(context, '+');
}

static const char *ask(void **state, BwResultFormat format, const char *text,
                       const char *parameter) {
    Fixture *fixture = *state;
    BwBuffer *out = &fixture->output.buffer;
    out->size = 0;
    BwDiag diag = {.report = on_message, .context = out};
    const BwTexts parameters = {&parameter, parameter != NULL, 1};
    BwQuery *query = bw_query_prepare(fixture->world,
                                      &(BwQuerySource){.text = bw_str(text),
                                                       .name = "q",
                                                       .base = "urn:base:",
                                                       .engine = BW_ENGINE_RASQAL,
                                                       .parameters = &parameters},
                                      &diag);
    if (query) {
        BwResultWriter *writer = bw_result_writer_new(format, &fixture->output);
        BwAnswer answer = bw_result_writer_answer(writer);
        answer.triples = (BwSink){on_triple, out, NULL};
        bw_result_writer_finish(
            writer, bw_query_run(query, bw_memory_graph_view(fixture->graph), &answer, &diag));
    }
    bw_query_free(query);
    return bw_buffer_text(out);
}

static void groups_and_orders_years(void **state) {
    assert_string_equal(ask(state, BW_RESULTS_CSV,
                            "SELECT ?year (COUNT(?w) AS ?n) { ?w dblp:yearOfPublication ?y "
                            "BIND(STR(?y) AS ?year) } GROUP BY ?year ORDER BY ?year",
                            NULL),
                        "year,n\r\n1999,1\r\n2021,2\r\n");
}

static void mends_rasqal(void **state) {
    assert_string_equal(
        ask(state, BW_RESULTS_TSV, "SELECT (COUNT(*) AS ?n) { ?w a dblp:Book }", NULL), "?n\n0\n");
    assert_string_equal(ask(state, BW_RESULTS_TSV,
                            "SELECT ?w (COUNT(*) AS ?n) { ?w a dblp:Book } GROUP BY ?w", NULL),
                        "?w\t?n\n");
    assert_string_equal(ask(state, BW_RESULTS_TSV, "SELECT (?n-1 AS ?m) { BIND(5 AS ?n) }", NULL),
                        "?m\n4\n");
    assert_string_equal(
        ask(state, BW_RESULTS_TSV, "ASK { ?w dblp:title 'Plain'^^xsd:string }", NULL), "true\n");
    assert_string_equal(ask(state, BW_RESULTS_TSV, "CONSTRUCT { <urn:x> a ?c } { ?w a ?c }", NULL),
                        "+");
}

static void own_prefix_wins(void **state) {
    assert_string_equal(
        ask(state, BW_RESULTS_TSV, "PREFIX dblp: <urn:> ASK { dblp:a ?p ?o }", NULL), "true\n");
}

static void parameters_are_terms(void **state) {
    static const char QUERY[] = "SELECT ?w ?t { ?w dblp:title ?t }";
    assert_string_equal(ask(state, BW_RESULTS_CSV, QUERY, "t=A, \"B\""),
                        "w,t\r\nurn:b,\"A, \"\"B\"\"\"\r\n");
    assert_string_equal(ask(state, BW_RESULTS_TSV, QUERY, "w=<urn:a>"),
                        "?w\t?t\n<urn:a>\t\"Plain\"\n");
    assert_string_equal(ask(state, BW_RESULTS_TSV, QUERY, "t=\"Plain\" . ?s ?p ?o"), "?w\t?t\n");
    assert_non_null(strstr(ask(state, BW_RESULTS_TSV, QUERY, "x=1"), "no variable ?x"));
}

static void table_aligns_by_display_width(void **state) {
    assert_string_equal(
        ask(state, BW_RESULTS_TABLE, "SELECT ?t ?c { <urn:c> dblp:title ?t ; a ?c }", NULL),
        "t      c\n-----  ----------------\n漢字   dblp:Publication\n");
}

static void errors_point_into_the_users_text(void **state) {
    assert_string_equal(
        ask(state, BW_RESULTS_TSV, "\xEF\xBB\xBF# note\r\nASK { ?s no:p ?o }\r\n", NULL),
        "q:2:10: error: the prefix no: is not declared [query-prefix]\n  ASK { ?s no:p ?o }\n      "
        "     ^\n");
    assert_true(bw_starts(ask(state, BW_RESULTS_TSV, "SELECT (1 AS ?n)\n{ ?s a ?o ?x }", NULL),
                          "q:2:11: error: syntax error"));
}

static void refuses_by_name(void **state) {
    static const char *const CASES[][2] = {
        {"ASK { ?s dblp:a/dblp:b ?o }", "property paths"},
        {"ASK { ?s ?p ?o FILTER NOT EXISTS { ?o ?p ?s } }", "EXISTS"},
        {"ASK { VALUES ?s { 1 2 } }", "VALUES"},
        {"ASK { ?s ?p ?o { SELECT ?s { ?s ?q ?r } } }", "subselect"},
        {"ASK { ?s ?p ?o { FILTER(?o) } }", "nested group"},
        {"SELECT (COUNT(?d) AS ?n) { ?s a ?c OPTIONAL { ?s dblp:doi ?d } }", "COUNT over OPTIONAL"},
        {"SELECT ?s { ?s ?p ?o } GROUP BY ?s ORDER BY DESC(COUNT(?o))", "ORDER BY an aggregate"},
        {"SELECT ?s { ?s ?p ?o } GROUP BY ?s HAVING(COUNT(?o) > 1)", "HAVING"},
        {"SELECT ?y { ?s dblp:yearOfPublication ?y } ORDER BY ?y", "gYear"},
        {"ASK { ?s dblp:yearOfPublication ?y FILTER(?y > 2000) }", "gYear"},
        {"ASK { FILTER(REGEX('1', '\\\\d')) }", "POSIX"},
        {"ASK { FILTER(3000000000 > 1) }", "32 bits"},
        {"CLEAR ALL", "Update"},
    };
    for (size_t i = 0; i < BW_COUNT(CASES); i++) {
        const char *said = ask(state, BW_RESULTS_TSV, CASES[i][0], NULL);
        const char *code = strstr(said, "[query-unsupported]");
        if (!code || !bw_str_find(bw_span(said, code), CASES[i][1]))
            fail_msg("%s gave %s", CASES[i][0], said);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(groups_and_orders_years),
        cmocka_unit_test(mends_rasqal),
        cmocka_unit_test(own_prefix_wins),
        cmocka_unit_test(parameters_are_terms),
        cmocka_unit_test(table_aligns_by_display_width),
        cmocka_unit_test(errors_point_into_the_users_text),
        cmocka_unit_test(refuses_by_name),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
