// Has rasqal parse a piece, and copies its tree with the placeholders filled in.
#include "base/limits.h"
#include "sparql/common/rasqal_world.h"
#include "sparql/parse/parser.h"

#define PLACEHOLDER_SCHEME "p:"

size_t bw_piece_add(BwParser *parser, BwPiece *piece, BwPlaceholder placeholder) {
    BW_APPEND(parser->outline.arena, piece->placeholders, placeholder);
    return piece->placeholders.count - 1;
}

void bw_put_placeholder(BwBuffer *out, size_t number) {
    bw_put(out, "<" PLACEHOLDER_SCHEME);
    bw_put_number(out, (int64_t)number);
    bw_put_char(out, '>');
}

static const BwPlaceholder *placeholder_named(const BwPiece *piece, const char *name) {
    return &piece->placeholders.at[strtoul(name + strcspn(name, "0123456789"), NULL, 10)];
}

static const BwPlaceholder *placeholder_of(const BwPiece *piece, const rasqal_literal *literal) {
    return placeholder_named(piece, literal->type == RASQAL_LITERAL_VARIABLE
                                        ? (const char *)literal->value.variable->name
                                        : bw_uri_text(literal->value.uri).data);
}

// rasqal folds constants and merges patterns as it prepares a query, but leaves the WHERE of an
// update as it was written. So a piece is wrapped in one, which is never run. NULL after an error.
static rasqal_query *prepare(BwParser *parser, BwPiece *piece, const char *before,
                             const char *after) {
    if (parser->failed)
        return NULL;
    BwBuffer text = {0};
    bw_put_format(&text, "INSERT { <p:> <p:> <p:> } WHERE { %s%s%s }", before,
                  bw_buffer_text(&piece->text), after);
    rasqal_query *query = bw_must(rasqal_new_query(bw_claim_rasqal(parser->world), "sparql", NULL));
    raptor_uri *base = bw_term(parser->world, BW_rdf_nil)->value.uri;
    const bool failed = rasqal_query_prepare(query, (unsigned char *)bw_buffer_text(&text), base);
    free(text.data);
    if (!failed && rasqal_query_get_update_operation(query, 0))
        return query;
    rasqal_free_query(query);
    bw_parser_fail(parser, piece->start, "query-syntax", "rasqal cannot parse what starts here");
    return NULL;
}

static rasqal_graph_pattern *content_of(rasqal_query *query) {
    rasqal_graph_pattern *pattern = rasqal_query_get_update_operation(query, 0)->where;
    while (rasqal_graph_pattern_get_operator(pattern) == RASQAL_GRAPH_PATTERN_OPERATOR_GROUP)
        pattern = rasqal_graph_pattern_get_sub_graph_pattern(pattern, 0);
    return pattern;
}

void bw_piece_to_patterns(BwParser *parser, BwPiece *piece, BwPatterns *patterns) {
    rasqal_query *query = prepare(parser, piece, "", "");
    free(piece->text.data);
    if (!query)
        return;
    rasqal_graph_pattern *block = content_of(query);
    const rasqal_triple *triple = NULL;
    for (int i = 0; (triple = rasqal_graph_pattern_get_triple(block, i)) != NULL; i++) {
        const BwPlaceholder *verb = placeholder_of(piece, triple->predicate);
        bw_add_path_patterns(parser,
                             (BwPattern){placeholder_of(piece, triple->subject)->slot, verb->slot,
                                         placeholder_of(piece, triple->object)->slot, verb->path},
                             patterns);
    }
    rasqal_free_query(query);
}

static rasqal_op usual_op(rasqal_op op) {
    if (op == RASQAL_EXPR_URI)
        return RASQAL_EXPR_IRI;
    return op == RASQAL_EXPR_CURRENT_DATETIME ? RASQAL_EXPR_NOW : op;
}

static const rasqal_expression *argument_of(const rasqal_expression *call, int index) {
    const rasqal_expression *const fixed[] = {call->arg1, call->arg2, call->arg3, call->arg4};
    for (size_t i = 0; i < BW_COUNT(fixed); i++) {
        if (!fixed[i])
            continue;
        if (index == 0)
            return fixed[i];
        index--;
    }
    return call->args ? raptor_sequence_get_at(call->args, index) : NULL;
}

static const BwExpr *copy(BwParser *parser, const BwPiece *piece, const rasqal_expression *from,
                          size_t depth) {
    if (from->op == RASQAL_EXPR_LITERAL)
        return placeholder_of(piece, from->literal)->expression;
    BwExpr *call = bw_new_call(parser, usual_op(from->op), NULL);
    if (depth > BW_MAX_QUERY_DEPTH) {
        bw_parser_fail(parser, piece->start, "query-size",
                       "this expression chains more than %d operators; IN takes longer lists",
                       BW_MAX_QUERY_DEPTH);
        return call;
    }
    if (from->op == RASQAL_EXPR_FUNCTION)
        call->term = placeholder_named(piece, bw_uri_text(from->name).data)->expression->term;
    const bool has_list = from->op == RASQAL_EXPR_IN || from->op == RASQAL_EXPR_NOT_IN;
    const rasqal_expression *next = NULL;
    for (int i = 0; (next = argument_of(from, i)) != NULL; i++) {
        const BwExpr *argument = copy(parser, piece, next, depth + 1);
        if (has_list && i) {
            BW_EACH (member, argument->arguments)
                BW_APPEND(parser->arena, call->arguments, *member);
        } else
            BW_APPEND(parser->arena, call->arguments, argument);
    }
    return call;
}

const BwExpr *bw_piece_to_expression(BwParser *parser, BwPiece *piece) {
    const BwExpr *result = NULL;
    if (bw_str_is(bw_buffer_str(&piece->text), "<" PLACEHOLDER_SCHEME "0>"))
        result = piece->placeholders.at[0].expression;
    rasqal_query *query = result ? NULL : prepare(parser, piece, "FILTER(", ")");
    free(piece->text.data);
    if (query) {
        result =
            copy(parser, piece, rasqal_graph_pattern_get_filter_expression(content_of(query)), 1);
        rasqal_free_query(query);
    }
    return result ? result : bw_new_call(parser, RASQAL_EXPR_COALESCE, NULL);
}
