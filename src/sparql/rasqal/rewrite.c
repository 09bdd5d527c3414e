#include "sparql/rasqal/rewrite.h"

#include "base/escape.h"
#include "rdf/term.h"

// rasqal reads the `-1` of `?n-1` as a number and adds it.
static bool hides_operator(const BwToken *token) {
    if (!token->in_expression || !bw_token_is_number(token) ||
        !bw_is_one_of(token->text.data[0], "+-"))
        return false;
    return token[-1].kind > BW_TOKEN_SYMBOL || bw_token_is(token - 1, ")");
}

// Returns the last token that it used.
static const BwToken *put_token(BwBuffer *out, const BwToken *token) {
    if (token->kind == BW_TOKEN_IRI)
        bw_put_iri_ref(out, token->value);
    else if (token->kind == BW_TOKEN_STRING)
        bw_put_quoted(out, token->value);
    else if (hides_operator(token)) {
        bw_put_format(out, "%c ", token->text.data[0]);
        bw_put_str(out, bw_str_from(token->text, 1));
    } else
        bw_put_str(out, token->text);
    if (token->kind != BW_TOKEN_STRING)
        return token;
    if (token[1].kind == BW_TOKEN_LANGUAGE) {
        bw_put_str(out, token[1].text);
        return token + 1;
    }
    if (!bw_token_is(token + 1, "^^") || token[2].kind != BW_TOKEN_IRI)
        return token;
    // rasqal tells "a" from "a"^^xsd:string, and our graphs hold only the first.
    if (!bw_token_is_iri(token + 2, BW_XSD "string")) {
        bw_put(out, "^^");
        bw_put_iri_ref(out, token[2].value);
    }
    return token + 2;
}

static void put_parameter(BwBuffer *out, const BwToken *variable, const BwParameter *parameter) {
    const bool stands_alone = !variable->in_expression && variable->clause != BW_IN_PATTERN;
    if (stands_alone)
        bw_put_char(out, '(');
    put_token(out, parameter->term.first);
    if (variable->clause == BW_IN_PROJECTION && stands_alone) {
        bw_put(out, " AS ");
        bw_put_str(out, variable->text);
    }
    if (stands_alone)
        bw_put_char(out, ')');
}

static const BwToken *put_next(BwBuffer *out, const BwToken *token,
                               const BwParameters *parameters) {
    if (bw_token_is(token, "BOUND") && bw_token_is(token + 1, "(") && token[1].last == token + 3 &&
        bw_parameter_for(parameters, token + 2)) {
        bw_put(out, "(true)");
        return token + 3;
    }
    const BwParameter *parameter = bw_parameter_for(parameters, token);
    if (!parameter)
        return put_token(out, token);
    put_parameter(out, token, parameter);
    return token;
}

static bool is_grouped(const BwOutline *outline) {
    if (!bw_token_is(outline->form, "SELECT"))
        return false;
    for (const BwToken *token = outline->form; token->kind != BW_TOKEN_END; token++) {
        if (token->select == outline->form && bw_token_is(token, "GROUP " BW_AGGREGATES))
            return true;
    }
    return false;
}

static bool is_prefix_declaration(const BwOutline *outline, const BwToken *token) {
    return token < outline->form && bw_token_is(token, "PREFIX");
}

BwRewritten bw_rewrite_query(const BwOutline *outline, const BwParameters *parameters) {
    BwRewritten result = {0};
    BwBuffer out = {0};
    BwBuffer probe = {0};
    const BwToken *pattern = outline->form;
    while (pattern->kind != BW_TOKEN_END && !bw_token_is(pattern, "{"))
        pattern = pattern->last + 1;
    for (const BwToken *token = outline->tokens.first; token->kind != BW_TOKEN_END; token++) {
        if (is_prefix_declaration(outline, token)) {
            token += 2;
            continue;
        }
        BW_APPEND(outline->arena, result.lines, token);
        const size_t start = out.size;
        if (token == pattern)
            bw_put(&probe, "ASK ");
        token = put_next(&out, token, parameters);
        // rasqal allows no line end after AS.
        if (bw_token_is(token, "AS") && token[1].kind != BW_TOKEN_END) {
            bw_put_char(&out, ' ');
            token = put_token(&out, token + 1);
        }
        // rasqal reads an IRI and a bracket as one token, and would not count a line end inside it.
        if (token->kind == BW_TOKEN_IRI && bw_token_is(token + 1, "(") && token[1].in_expression)
            token = put_token(&out, token + 1);
        bw_put(&out, " \n");
        if (token < outline->form || (token >= pattern && token <= pattern->last))
            bw_put_str(&probe, bw_str_from(bw_buffer_str(&out), start));
    }
    BW_APPEND(outline->arena, result.lines, outline->tokens.end);
    result.text = bw_buffer_finish(&out, outline->arena);
    if (is_grouped(outline))
        result.probe = bw_arena_str(outline->arena, bw_buffer_str(&probe));
    free(probe.data);
    return result;
}
