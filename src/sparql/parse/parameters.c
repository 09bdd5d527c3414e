#include "sparql/parse/parameters.h"

static bool is_one_term(const BwOutline *outline, BwTokens tokens, size_t size) {
    for (BwToken *token = tokens.first; token < tokens.end; token++) {
        if (!bw_outline_expand(outline, token))
            return false;
    }
    const BwToken *first = tokens.first;
    const ptrdiff_t count = tokens.end - first;
    if (first->offset || tokens.end->offset != size)
        return false;
    if (first->kind != BW_TOKEN_STRING)
        return count == 1 && (first->kind == BW_TOKEN_IRI || bw_token_is_number(first));
    return count == 1 || (count == 2 && first[1].kind == BW_TOKEN_LANGUAGE) ||
           (count == 3 && bw_token_is(first + 1, "^^") && first[2].kind == BW_TOKEN_IRI);
}

static BwTokens term_of(const BwOutline *outline, BwStr value) {
    BwDiag silent = {0};
    BwTokens tokens = {0};
    if (bw_tokenize(outline->arena, &(BwQueryText){value, NULL, &silent}, &tokens) &&
        is_one_term(outline, tokens, value.size))
        return tokens;
    BwToken *plain = bw_arena_alloc(outline->arena, 3, sizeof *plain);
    plain[1] = (BwToken){.kind = BW_TOKEN_STRING, .text = value, .value = value};
    return (BwTokens){plain + 1, plain + 2};
}

static bool check_uses(const BwOutline *outline, BwStr name) {
    bool used = false;
    for (const BwToken *token = outline->form; token->kind != BW_TOKEN_END; token++) {
        if (token->kind != BW_TOKEN_VARIABLE || !bw_str_equal(token->value, name))
            continue;
        used = true;
        const bool assigned = bw_token_is(token - 1, "AS VALUES") ||
                              (token->parent && bw_token_is(token->parent - 1, "VALUES"));
        if (assigned || token->clause == BW_IN_GROUP_BY)
            return bw_query_error(&outline->source, token->offset, "query-parameter",
                                  "?%.*s cannot be a parameter, because the query %s it",
                                  BW_SHOW(name), assigned ? "assigns" : "groups by");
    }
    return used || BW_FAIL(outline->source.diag, bw_in_file(outline->source.name),
                           "query-parameter", "the query has no variable ?%.*s", BW_SHOW(name));
}

bool bw_read_parameters(const BwOutline *outline, const BwTexts *given, BwParameters *parameters) {
    for (size_t i = 0; given && i < given->count; i++) {
        const char *text = bw_arena_text(outline->arena, given->at[i]);
        const char *equals = strchr(text, '=');
        if (!equals)
            return BW_FAIL(outline->source.diag, bw_in_file(NULL), "query-parameter",
                           "the parameter '%.60s' is not of the form VAR=VALUE", text);
        const BwStr name = bw_span(text + bw_is_one_of(*text, "?$"), equals);
        if (bw_parameter_for(parameters, &(BwToken){.kind = BW_TOKEN_VARIABLE, .value = name}))
            return BW_FAIL(outline->source.diag, bw_in_file(NULL), "query-parameter",
                           "the parameter %.*s is given twice", BW_SHOW(name));
        if (!check_uses(outline, name))
            return false;
        BW_APPEND(outline->arena, *parameters,
                  (BwParameter){name, term_of(outline, bw_str(equals + 1))});
    }
    return true;
}

const BwParameter *bw_parameter_for(const BwParameters *parameters, const BwToken *token) {
    if (token->kind != BW_TOKEN_VARIABLE)
        return NULL;
    BW_EACH (parameter, *parameters) {
        if (bw_str_equal(parameter->name, token->value))
            return parameter;
    }
    return NULL;
}
