// The cursor over the tokens, and the parser's messages.
#include "sparql/parse/parser.h"

#include "base/limits.h"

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
    if (parser->failed || parser->warning_count == MAX_WARNINGS)
        return;
    parser->warning_count++;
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
    const BwToken *token = parser->at;
    if (token->kind != BW_TOKEN_END)
        parser->at++;
    return token;
}

bool bw_parser_accept(BwParser *parser, const char *words) {
    const bool found = bw_token_is(parser->at, words);
    if (found)
        parser->at++;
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
    parser->part_count++;
    if (parser->part_count > BW_MAX_QUERY_PARTS)
        bw_parser_fail(parser, parser->at, "query-size",
                       "the query has more than %d patterns, path steps and groups",
                       BW_MAX_QUERY_PARTS);
}
