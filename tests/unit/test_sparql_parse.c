#include "rdf/iri.h"
#include "rdf/term.h"
#include "sparql/parse/parse.h"
#include "unit.h"

static void put_operator(BwBuffer *out, const BwAlgebra *node);

static void put_slot(BwBuffer *out, BwSlot slot) {
    bw_put_char(out, ' ');
    if (slot.variable)
        bw_put_format(out, "?%u", slot.variable);
    else
        bw_put_turtle_term(out, bw_term_decode(slot.term));
}

static void put_expression(BwBuffer *out, const BwExpr *expression) {
    if (!expression)
        return;
    if (expression->kind == BW_EXPR_EXISTS)
        put_operator(out, expression->pattern);
    else if (expression->kind != BW_EXPR_CALL)
        put_slot(out, (BwSlot){expression->variable, expression->term});
    else {
        bw_put_format(out, " (%s", rasqal_expression_op_label(expression->op));
        if (expression->term.size)
            put_slot(out, (BwSlot){0, expression->term});
        BW_EACH (argument, expression->arguments)
            put_expression(out, *argument);
        bw_put_char(out, ')');
    }
}

static void put_operator(BwBuffer *out, const BwAlgebra *node) {
    static const char *const NAMES[] = {"bgp",    "join",    "union",    "left",  "minus",
                                        "values", "filter",  "extend",   "graph", "group",
                                        "order",  "project", "distinct", "slice"};
    bw_put_format(out, " (%s", NAMES[node->op]);
    BW_EACH (pattern, node->patterns) {
        put_slot(out, pattern->subject);
        put_slot(out, pattern->path ? (BwSlot){0, BW_STR("\"path")} : pattern->predicate);
        put_slot(out, pattern->object);
    }
    if (node->op == BW_OP_EXTEND || node->op == BW_OP_GRAPH)
        put_slot(out, node->target);
    BW_EACH (variable, node->variables)
        put_slot(out, (BwSlot){.variable = *variable});
    BW_EACH (aggregate, node->aggregates) {
        bw_put_format(out, " ?%u=%s", aggregate->result, rasqal_expression_op_label(aggregate->op));
        put_expression(out, aggregate->argument);
    }
    BW_EACH (key, node->keys)
        put_expression(out, key->expression);
    put_expression(out, node->expression);
    BW_EACH (child, node->children)
        put_operator(out, *child);
    bw_put_char(out, ')');
}

static void on_message(void *context, const BwMessage *message) {
    if (message->severity == BW_ERROR)
        bw_put_format(context, " %u: %s", message->place.column, message->code);
}

// `expected` is the algebra, or the column and the code of the error.
static void check_with(const char *text, const char *parameter, const char *expected) {
    BwWorld *world = bw_world_new();
    BwArena arena = {0};
    BwBuffer out = {0};
    BwDiag diag = {.report = on_message, .context = &out};
    const BwTexts parameters = {&parameter, parameter != NULL, 1};
    const BwQuerySource source = {.text = bw_str(text), .base = "x:", .parameters = &parameters};
    BwParsedQuery query;
    if (bw_parse_query(world, &arena, &source, &query, &diag))
        put_operator(&out, query.root);
    assert_string_equal(bw_buffer_text(&out) + 1, expected);
    free(out.data);
    bw_arena_free(&arena);
    bw_world_free(world);
}

static void check_all(const char *const cases[][2], size_t count) {
    for (size_t i = 0; i < count; i++)
        check_with(cases[i][0], NULL, cases[i][1]);
}

static void test_expressions_keep_their_shape(void **state) {
    static const char *const CASES[][2] = {
        {"5 - 1 - 2", "(minus (minus 5 1) 2)"},
        {"8 / 4 / 2 * 3", "(star (slash (slash 8 4) 2) 3)"},
        {"?n -1*2 +3", "(plus (minus ?1 (star 1 2)) 3)"},
        {"1 || 2 && !3 = -?n", "(or 1 (and 2 (eq (bang 3) (uminus ?1))))"},
        {"+?n", "(uminus (uminus ?1))"},
        {"01 = 'a'^^xsd:string", "(eq \"01\"^^xsd:integer \"a\")"},
        {"?\\u006E NOT IN (?n, 'a'@EN, 1 + 1)", "(not in ?1 ?1 \"a\"@en (plus 1 1))"},
        {"1 IN ()", "(in 1)"},
        {"concat(CONCAT(), BNODE(), uri(1), now())", "(concat (concat) (bnode) (iri 1) (now))"},
        {"REPLACE(1, 2, 3, 4)", "(replace 1 2 3 4)"},
        {"IF(BOUND(?n), SUBSTR(1, 2, 3), REGEX(4, 5))",
         "(if (bound ?1) (substr 1 2 3) (regex 4 5))"},
        {"xsd:integer(<f>())", "(function xsd:integer (function <x:f>))"},
        {"NOT EXISTS {}", "(bang (bgp))"},
    };
    for (size_t i = 0; i < BW_COUNT(CASES); i++)
        check_with(bw_arena_format(*state, "ASK { FILTER(%s) }", CASES[i][0]), NULL,
                   bw_arena_format(*state, "(filter %s (bgp))", CASES[i][1]));
}

static void test_patterns_become_the_algebra(void **state) {
    static const char *const CASES[][2] = {
        {"ASK { ?s <p> 1, 2; <q> 3 . 4 a ?s }",
         "(bgp ?1 <x:p> 1 ?1 <x:p> 2 ?1 <x:q> 3 4 rdf:type ?1)"},
        {"ASK { [ <p> (1) ] }", "(bgp ?2 rdf:first 1 ?2 rdf:rest rdf:nil ?1 <x:p> ?2)"},
        {"ASK { 1 ^(<p>/<q>*) 2 }", "(bgp 2 <x:p> ?1 ?1 \"path\" 1)"},
        {"ASK { _:a <p> 1 FILTER(2) _:a <p> 3 }", "(filter 2 (bgp ?1 <x:p> 1 ?1 <x:p> 3))"},
        {"ASK { OPTIONAL { FILTER(1) } }", "(left 1 (bgp) (bgp))"},
        {"ASK { OPTIONAL { { FILTER(1) } } }", "(left (bgp) (filter 1 (bgp)))"},
        {"ASK { ?a ?b 1 { SELECT ?a { ?a ?b 2 } } }",
         "(join (bgp ?1 ?2 1) (project ?1 (bgp ?1 ?3 2)))"},
        {"SELECT * { ?a ?b 1 { SELECT * { ?a ?a 2 MINUS { ?a ?b 3 } } } FILTER(?c) }",
         "(project ?1 ?2 (filter ?4 (join (bgp ?1 ?2 1) "
         "(project ?1 (minus (bgp ?1 ?1 2) (bgp ?1 ?3 3))))))"},
        {"SELECT DISTINCT (SUM(?b) AS ?b) { ?a ?b ?c } GROUP BY ?a ORDER BY ?c ?b LIMIT 1",
         "(slice (distinct (project ?5 (order ?6 ?5 (extend ?5 ?4 "
         "(group ?1 ?4=sum ?2 ?6=sample ?3 (bgp ?1 ?2 ?3)))))))"},
    };
    (void)state;
    check_all(CASES, BW_COUNT(CASES));
}

static void test_errors_point_at_their_cause(void **state) {
    static const char *const CASES[][2] = {
        {"ASK { ?s ?p }", "13: query-syntax"},
        {"ASK { FILTER(STR(1, 2)) }", "14: query-syntax"},
        {"ASK { VALUES (?a) { (1 2) } }", "21: query-syntax"},
        {"ASK { _:a ?p 1 {} _:a ?p 2 }", "19: query-scope"},
        {"ASK { ?s ?p 1 BIND(1 AS ?s) }", "25: query-scope"},
        {"SELECT ?s (COUNT(*) AS ?n) { ?s ?p 1 }", "8: query-grouping"},
        {"SELECT (SUM(SUM(1)) AS ?n) {}", "13: query-grouping"},
        {"ASK { SERVICE <s> {} }", "7: query-unsupported"},
        {"DROP ALL", "1: query-unsupported"},
    };
    (void)state;
    check_all(CASES, BW_COUNT(CASES));
}

static void test_parameters_are_terms(void **state) {
    (void)state;
    check_with("SELECT ?p { FILTER EXISTS { 1 <q> ?p } }", "p=} #",
               "(project ?1 (extend ?1 \"} #\" (filter (bgp 1 <x:q> \"} #\") (bgp))))");
    check_with("ASK { VALUES ?p { 1 } }", "p=2", "14: query-parameter");
}

static void test_long_chains_are_refused(void **state) {
    static const char *const CHAINS[][3] = {{"ASK {", "OPTIONAL {}", "}"},
                                            {"ASK { FILTER(1", "+1", ") }"}};
    static const char *const ERRORS[] = {"1: query-size", "13: query-size"};
    for (size_t i = 0; i < BW_COUNT(CHAINS); i++) {
        BwBuffer text = {0};
        bw_put(&text, CHAINS[i][0]);
        for (size_t link = 0; link < 1100; link++)
            bw_put(&text, CHAINS[i][1]);
        bw_put(&text, CHAINS[i][2]);
        check_with(bw_buffer_finish(&text, *state), NULL, ERRORS[i]);
    }
}

static void test_relative_iris(void **state) {
    static const char *const CASES[][2] = {
        {"", "s://h/a/b?q"},    {"#f", "s://h/a/b?q#f"},   {"?r", "s://h/a/b?r"},
        {"c/.", "s://h/a/c/"},  {"../../../c", "s://h/c"}, {"/c/../d", "s://h/d"},
        {"//g/./c", "s://g/c"}, {"t:a/../b", "t:a/../b"},  {"..", "s://h/"}};
    for (size_t i = 0; i < BW_COUNT(CASES); i++) {
        BwBuffer iri = {0};
        bw_put_resolved_iri(&iri, BW_STR("s://h/a/b?q#g"), bw_str(CASES[i][0]));
        assert_string_equal(bw_buffer_finish(&iri, *state), CASES[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ARENA_TEST(test_expressions_keep_their_shape), ARENA_TEST(test_patterns_become_the_algebra),
        ARENA_TEST(test_errors_point_at_their_cause),  ARENA_TEST(test_parameters_are_terms),
        ARENA_TEST(test_long_chains_are_refused),      ARENA_TEST(test_relative_iris)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
