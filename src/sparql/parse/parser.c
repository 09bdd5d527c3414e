#include "sparql/parse/parser.h"

#include "base/limits.h"
#include "rdf/term.h"

#include <stdarg.h>
#include <stdio.h>

enum { MAX_WARNINGS = 10 };

void bw_parser_fail(BwParser *parser, const BwToken *token, const char *code, const char *format,
                    ...) {
    if (parser->failed)
        return;
    char text[400];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    bw_query_error(&parser->outline.source, token->offset, code, "%s", text);
    parser->failed = true;
    parser->at = parser->outline.tokens.end;
}

void bw_parser_warn(BwParser *parser, const BwToken *token, const char *code, const char *text) {
    if (!parser->failed && parser->warning_count++ < MAX_WARNINGS)
        bw_query_report(&parser->outline.source, BW_WARNING, token->offset, code, text);
}

void bw_parser_expected(BwParser *parser, const char *what) {
    const BwToken *token = parser->at;
    if (token->kind == BW_TOKEN_END)
        bw_parser_fail(parser, token, "query-syntax",
                       "syntax error: the query ends too early; expected %s", what);
    else
        bw_parser_fail(parser, token, "query-syntax",
                       "syntax error: unexpected '%.*s'; expected %s", BW_SHOW(token->text), what);
}

void bw_parser_seek(BwParser *parser, const BwToken *token) {
    if (!parser->failed)
        parser->at = token;
}

const BwToken *bw_parser_next(BwParser *parser) {
    return parser->at->kind == BW_TOKEN_END ? parser->at : parser->at++;
}

bool bw_parser_accept(BwParser *parser, const char *words) {
    const bool found = bw_token_is(parser->at, words);
    parser->at += found;
    return found;
}

void bw_parser_expect(BwParser *parser, const char *word) {
    if (!bw_parser_accept(parser, word))
        bw_parser_expected(parser, bw_arena_format(parser->outline.arena, "'%s'", word));
}

const BwToken *bw_parser_expect_variable(BwParser *parser) {
    if (parser->at->kind != BW_TOKEN_VARIABLE)
        bw_parser_expected(parser, "a variable");
    return bw_parser_next(parser);
}

void bw_parser_count_part(BwParser *parser) {
    if (++parser->part_count > BW_MAX_QUERY_PARTS)
        bw_parser_fail(parser, parser->at, "query-size",
                       "the query has more than %d patterns, path steps and groups",
                       BW_MAX_QUERY_PARTS);
}

BwStr bw_parser_encode(BwParser *parser, BwTerm term) {
    BwBuffer bytes = {0};
    bw_term_encode(&bytes, term);
    const size_t size = bytes.size;
    return (BwStr){bw_buffer_finish(&bytes, parser->arena), size};
}

BwStr bw_parse_iri(BwParser *parser) {
    if (parser->at->kind != BW_TOKEN_IRI)
        bw_parser_expected(parser, "an IRI");
    return bw_parser_encode(parser, (BwTerm){BW_IRI, bw_parser_next(parser)->value, BW_STR("")});
}

bool bw_starts_constant(const BwToken *token) {
    return token->kind == BW_TOKEN_IRI || token->kind == BW_TOKEN_STRING ||
           bw_token_is_number(token) || bw_token_is(token, "TRUE FALSE");
}

// Moves `*at` past the term that starts there.
static BwTerm read_term(const BwToken **at) {
    const BwToken *token = (*at)++;
    if (token->kind == BW_TOKEN_IRI)
        return (BwTerm){BW_IRI, token->value, BW_STR("")};
    if (token->kind == BW_TOKEN_WORD)
        return (BwTerm){BW_TYPED, bw_str(bw_token_is(token, "TRUE") ? "true" : "false"),
                        BW_STR(BW_XSD "boolean")};
    if (bw_token_is_number(token))
        return (BwTerm){BW_TYPED, token->value, bw_str(bw_number_datatype(token))};
    if (token[1].kind == BW_TOKEN_LANGUAGE)
        return (BwTerm){BW_TAGGED, token->value, bw_str_from((*at)++->text, 1)};
    if (!bw_token_is(token + 1, "^^") || token[2].kind != BW_TOKEN_IRI)
        return (BwTerm){BW_STRING, token->value, BW_STR("")};
    *at += 2;
    return (BwTerm){BW_TYPED, token->value, token[2].value};
}

BwStr bw_parse_constant(BwParser *parser) {
    if (bw_starts_constant(parser->at))
        return bw_parser_encode(parser, read_term(&parser->at));
    bw_parser_expected(parser, "an IRI or a literal");
    return BW_STR("");
}

BwSlot bw_parser_slot(BwParser *parser, const BwToken *variable) {
    const BwParameter *parameter = bw_parameter_for(&parser->parameters, variable);
    if (!parameter)
        return (BwSlot){.variable = bw_scope_variable(parser, parser->scope, variable->value)};
    const BwToken *at = parameter->term.first;
    return (BwSlot){.term = bw_parser_encode(parser, read_term(&at))};
}

BwSlot bw_parse_variable_or_iri(BwParser *parser) {
    if (parser->at->kind == BW_TOKEN_VARIABLE)
        return bw_parser_slot(parser, bw_parser_next(parser));
    if (parser->at->kind != BW_TOKEN_IRI)
        bw_parser_expected(parser, "a variable or an IRI");
    return (BwSlot){.term = bw_parse_iri(parser)};
}

BwAlgebra *bw_new_operator(BwParser *parser, BwOperator op, const BwAlgebra *child) {
    BwAlgebra *node = bw_arena_alloc(parser->arena, 1, sizeof *node);
    node->op = op;
    node->limit = UINT64_MAX;
    if (child)
        BW_APPEND(parser->arena, node->children, child);
    return node;
}

BwExpr *bw_new_call(BwParser *parser, rasqal_op op, const BwExpr *argument) {
    BwExpr *call = bw_arena_alloc(parser->arena, 1, sizeof *call);
    call->kind = BW_EXPR_CALL;
    call->op = op;
    if (argument)
        BW_APPEND(parser->arena, call->arguments, argument);
    return call;
}

const BwExpr *bw_slot_expression(BwParser *parser, BwSlot slot) {
    BwExpr *leaf = bw_arena_alloc(parser->arena, 1, sizeof *leaf);
    leaf->kind = slot.variable ? BW_EXPR_VARIABLE : BW_EXPR_CONSTANT;
    leaf->variable = slot.variable;
    leaf->term = slot.term;
    return leaf;
}
