// Which variable a name means, and which names a pattern binds (SPARQL 1.1 Query, 18.2.1).
#include "base/limits.h"
#include "sparql/parse/parser.h"

BwVar bw_new_variable(BwParser *parser, BwStr name) {
    BwParsedQuery *query = parser->query;
    if (query->names.count > BW_MAX_QUERY_PARTS)
        bw_parser_fail(parser, parser->at - 1, "query-size",
                       "the query has more than %d variables, blank nodes and aggregates",
                       BW_MAX_QUERY_PARTS);
    BW_APPEND(parser->arena, query->names, (BwStr){bw_arena_str(parser->arena, name), name.size});
    return (BwVar)(query->names.count - 1);
}

static bool parent_owns(const BwNameScope *scope, BwStr name) {
    const bool is_listed = bw_interner_find(&scope->listed, name) != 0;
    return scope->shares_listed ? is_listed : !is_listed;
}

BwVar bw_scope_variable(BwParser *parser, BwNameScope *scope, BwStr name) {
    while (scope->parent && parent_owns(scope, name))
        scope = scope->parent;
    uint64_t *number = bw_map_at(&scope->numbers, bw_intern(&parser->words, name));
    if (!*number)
        *number = bw_new_variable(parser, name);
    return (BwVar)*number;
}

BwVar bw_parse_assigned(BwParser *parser, BwInterner *taken) {
    const BwToken *token = bw_parser_expect_variable(parser);
    if (bw_interner_find(taken, token->value))
        bw_parser_fail(parser, token, "query-scope",
                       "%.*s is already in use here, so AS needs another name",
                       BW_SHOW(token->text));
    bw_intern(taken, token->value);
    return bw_scope_variable(parser, parser->scope, token->value);
}

void bw_scope_free(BwNameScope *scope) {
    bw_interner_free(&scope->listed);
    bw_map_free(&scope->numbers);
}

static void add_name(const BwToken *token, BwInterner *names) {
    if (token->kind == BW_TOKEN_VARIABLE)
        bw_intern(names, token->value);
}

static const BwToken *find(const BwToken *token, const BwToken *end, const char *words) {
    while (token < end && !bw_token_is(token, words))
        token = token->last + 1;
    return token;
}

// Returns the last token of what starts at `token`, or of the part of it that binds nothing.
static const BwToken *add_element(const BwToken *token, const BwToken *end, BwInterner *names) {
    add_name(token, names);
    if (token->kind != BW_TOKEN_WORD)
        return token;
    if (bw_token_is(token, "SELECT") && token->parent) {
        bw_names_selected(token, names);
        return token->parent->last;
    }
    if (!bw_token_is(token, "FILTER MINUS BIND VALUES"))
        return token;
    const bool is_values = bw_token_is(token, "VALUES");
    const BwToken *open = find(token, end, is_values ? "{" : "( {");
    for (const BwToken *name = token; is_values && name < open; name++)
        add_name(name, names);
    if (bw_token_is(token, "BIND"))
        add_name(open->last - 1, names);
    return open->last;
}

void bw_names_in_scope(const BwToken *first, const BwToken *end, BwInterner *names) {
    for (const BwToken *token = first; token < end; token++)
        token = add_element(token, end, names);
}

void bw_names_selected(const BwToken *select, BwInterner *names) {
    const BwToken *token = select + 1 + bw_token_is(select + 1, "DISTINCT REDUCED");
    if (!bw_token_is(token, "*")) {
        for (; token->kind == BW_TOKEN_VARIABLE || bw_token_is(token, "("); token = token->last + 1)
            add_name(bw_selected_variable(token), names);
        return;
    }
    const BwToken *end = token;
    while (end->kind != BW_TOKEN_END && end->parent == select->parent)
        end = end->last + 1;
    const BwToken *pattern = find(token, end, "{");
    if (pattern < end)
        bw_names_in_scope(pattern, pattern->last, names);
    bw_names_in_scope(find(pattern, end, "VALUES"), end, names);
}
