#include "sparql/hints.h"

#include "base/table.h"

enum { MOST_HINTS = 10, LONGEST_NAME = 64 };

typedef struct {
    BwGraph *graph;
    const char *name;
    BwDiag *diag;
    BwMap seen;
    BwStr wanted; // a local name
    BwTerm nearest;
    size_t distance;
} Hints;

// Empty for a term of neither vocabulary.
static BwStr local_name(BwTerm term) {
    const char *spaces[] = {BW_PREFIXES[BW_NS_dblp].iri.data, BW_PREFIXES[BW_NS_schema].iri.data,
                            BW_OLD_SCHEMA};
    for (size_t i = 0; i < BW_COUNT(spaces) && term.kind == BW_IRI; i++)
        if (bw_str_starts(term.text, spaces[i]))
            return bw_str_from(term.text, strlen(spaces[i]));
    return BW_STR("");
}

static void consider(Hints *hints, BwId id) {
    const BwTerm term = bw_graph_term(hints->graph, id);
    const BwStr name = local_name(term);
    if (!name.size || name.size > LONGEST_NAME)
        return;
    size_t distance = bw_edit_distance(hints->wanted, name);
    // `year` is nearer to `yearOfPublication` than to `name`.
    if (distance > 2 && bw_str_find_nocase(name, hints->wanted.data))
        distance = 2;
    if (!hints->nearest.kind || distance < hints->distance ||
        (distance == hints->distance && bw_str_compare(term.text, hints->nearest.text) < 0)) {
        hints->nearest = term;
        hints->distance = distance;
    }
}

static void find_nearest(Hints *hints, bool is_predicate) {
    BwGraph *graph = hints->graph;
    const BwId type = graph->find(graph, BW_STR("<" BW_RDF "type"));
    for (const BwRun *run = graph->runs; run < graph->runs + graph->run_count; run++) {
        if (is_predicate)
            consider(hints, run->predicate);
        BwCursor cursor = bw_cursor(graph, run, BW_BY_OBJECT);
        for (BwId id = 0; !is_predicate && run->predicate == type &&
                          bw_cursor_seek(&cursor, bw_pair(id + 1, 0));) {
            id = bw_first(*cursor.at);
            consider(hints, id);
        }
    }
}

static bool is_written_by_us(BwTerm term, BwStr name) {
    for (size_t i = 1; i < BW_TERM_COUNT; i++)
        if (bw_str_is(name, BW_TERM_INFO[i].name) &&
            bw_str_starts(term.text, BW_PREFIXES[BW_TERM_INFO[i].space].iri.data))
            return true;
    return false;
}

static void check_term(Hints *hints, BwStr encoded, bool is_predicate) {
    const BwTerm term = bw_term_decode(encoded);
    const BwStr name = local_name(term);
    if (!name.size || name.size > LONGEST_NAME || hints->seen.count >= MOST_HINTS ||
        hints->graph->find(hints->graph, encoded) ||
        !bw_map_first_visit(&hints->seen, bw_hash(encoded, 0)))
        return;
    BwBuffer wanted = {0};
    bw_put_str(&wanted, name);
    hints->wanted = bw_buffer_str(&wanted);
    hints->nearest = (BwTerm){0};
    find_nearest(hints, is_predicate);
    if (hints->nearest.kind) {
        BwBuffer text = {0};
        bw_put_turtle_term(&text, term);
        bw_put(&text, " is in no triple; the nearest term in the graph is ");
        bw_put_turtle_term(&text, hints->nearest);
        // A term of our own mapping is spelled right: this corpus just makes no use of it.
        bw_report(hints->diag, is_written_by_us(term, name) ? BW_NOTE : BW_WARNING,
                  bw_in_file(hints->name), "unknown-term", "%s", bw_buffer_text(&text));
        free(text.data);
    }
    free(wanted.data);
}

static void check_path(Hints *hints, const BwPath *path) {
    check_term(hints, path->iri, true);
    BW_EACH (part, path->parts)
        check_path(hints, *part);
}

static void check_node(Hints *hints, const BwAlgebra *node);

static void check_expression(Hints *hints, const BwExpr *expression) {
    if (expression->kind == BW_EXPR_EXISTS)
        check_node(hints, expression->pattern);
    BW_EACH (argument, expression->arguments)
        check_expression(hints, *argument);
}

static void check_node(Hints *hints, const BwAlgebra *node) {
    BW_EACH (pattern, node->patterns) {
        if (pattern->path)
            check_path(hints, pattern->path);
        else
            check_term(hints, pattern->predicate.term, true);
        check_term(hints, pattern->object.term, false);
    }
    BW_EACH (child, node->children)
        check_node(hints, *child);
    if (node->expression)
        check_expression(hints, node->expression);
}

void bw_hint_absent_terms(const BwAlgebra *root, BwGraph *graph, const char *name, BwDiag *diag) {
    Hints hints = {.graph = graph, .name = name, .diag = diag};
    if (graph->run_count)
        check_node(&hints, root);
    bw_map_free(&hints.seen);
}
