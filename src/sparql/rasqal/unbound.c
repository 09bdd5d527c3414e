#include "sparql/rasqal/unbound.h"

// A set of variables is an array of flags, by their numbers in `names`.
typedef struct {
    BwArena *arena;
    BwBindings bindings;
    BwInterner names;
} Finder;

static bool *new_set(const Finder *finder) {
    return bw_arena_alloc(finder->arena, bw_interner_count(&finder->names) + 1, sizeof(bool));
}

static void add(const Finder *finder, bool *set, const BwToken *token) {
    if (token->kind == BW_TOKEN_VARIABLE)
        set[bw_interner_find(&finder->names, token->value)] = true;
}

static void add_all(const Finder *finder, bool *set, const bool *more) {
    for (size_t i = 1; i <= bw_interner_count(&finder->names); i++)
        set[i] |= more[i];
}

// Notes where the set's variables stand, in a token or between a pair of brackets.
static void mark(const Finder *finder, const BwToken *start, const bool *set) {
    for (const BwToken *token = start; token <= start->last; token++) {
        if (token->kind == BW_TOKEN_VARIABLE && set[bw_interner_find(&finder->names, token->value)])
            finder->bindings.is_bound[token - finder->bindings.first] = true;
    }
}

const BwToken *bw_argument_end(const BwToken *token) {
    while (token->kind != BW_TOKEN_END && !bw_token_is(token, ", )"))
        token = token->last + 1;
    return token;
}

static bool has_bound_argument(const BwBindings *bindings, const BwToken *open) {
    for (const BwToken *first = open + 1; first < open->last; first = bw_argument_end(first) + 1) {
        if (!bw_may_be_unbound(bindings, first, bw_argument_end(first)))
            return true;
    }
    return false;
}

bool bw_may_be_unbound(const BwBindings *bindings, const BwToken *first, const BwToken *end) {
    for (const BwToken *token = first; token < end; token++) {
        if (token->kind == BW_TOKEN_VARIABLE && !bindings->is_bound[token - bindings->first])
            return true;
        if (!bw_token_is(token, "BOUND COUNT COALESCE") || !bw_token_is(token + 1, "("))
            continue;
        if (bw_token_is(token, "COALESCE") && !has_bound_argument(bindings, token + 1))
            return true;
        token = token[1].last;
    }
    return false;
}

// For `(EXPRESSION AS ?name)`.
static void assign(const Finder *finder, const BwToken *open, bool *set) {
    mark(finder, open, set);
    if (bw_token_is(open->last - 2, "AS") &&
        !bw_may_be_unbound(&finder->bindings, open, open->last - 2))
        add(finder, set, open->last - 1);
}

// Returns the last token of the table.
static const BwToken *add_values(const Finder *finder, const BwToken *keyword, bool *set) {
    const BwToken *table = keyword[1].kind == BW_TOKEN_END ? keyword : keyword[1].last + 1;
    if (!bw_token_is(table, "{"))
        return keyword;
    for (const BwToken *cell = table; cell < table->last; cell++) {
        if (bw_token_is(cell, "UNDEF"))
            return table->last;
    }
    for (const BwToken *name = keyword; name < table; name++)
        add(finder, set, name);
    return table->last;
}

const BwToken *bw_filter_condition(const BwToken *filter) {
    if (bw_token_is(filter + 1, "("))
        return filter + 1;
    return bw_token_is(filter + 2, "(") ? filter + 2 : filter;
}

static void mark_filters(const Finder *finder, const BwToken *open, const bool *set) {
    for (const BwToken *token = open + 1; token < open->last; token = token->last + 1) {
        if (bw_token_is(token, "FILTER"))
            mark(finder, bw_filter_condition(token), set);
    }
}

static bool *bound_by_group(const Finder *finder, const BwToken *open);

// Adds what every branch binds. Returns the last token of the last branch.
static const BwToken *add_union(const Finder *finder, const BwToken *branch, bool *set) {
    bool *common = bound_by_group(finder, branch);
    while (bw_token_is(branch->last + 1, "UNION") && bw_token_is(branch->last + 2, "{")) {
        branch = branch->last + 2;
        const bool *own = bound_by_group(finder, branch);
        for (size_t i = 1; i <= bw_interner_count(&finder->names); i++)
            common[i] &= own[i];
    }
    add_all(finder, set, common);
    return branch->last;
}

// Returns the last token of what starts at `token` in a group.
static const BwToken *add_element(const Finder *finder, const BwToken *token, bool *set) {
    if (bw_token_is(token, "OPTIONAL") && bw_token_is(token + 1, "{")) {
        bound_by_group(finder, token + 1);
        mark_filters(finder, token + 1, set);
        return token[1].last;
    }
    if (bw_token_is(token, "BIND") && bw_token_is(token + 1, "(")) {
        assign(finder, token + 1, set);
        return token[1].last;
    }
    if (bw_token_is(token, "FILTER"))
        return bw_filter_condition(token)->last;
    if (bw_token_is(token, "VALUES"))
        return add_values(finder, token, set);
    if (bw_token_is(token, "{"))
        return add_union(finder, token, set);
    add(finder, set, token);
    return token;
}

// For a query or a subselect, from its first word up to `end`.
static bool *bound_by_query(const Finder *finder, const BwToken *form, const BwToken *end) {
    bool *set = new_set(finder);
    for (const BwToken *token = form; token < end; token = token->last + 1) {
        if (bw_token_is(token, "{") && !bw_token_is(token - 1, "CONSTRUCT")) {
            set = bound_by_group(finder, token);
            break;
        }
    }
    bool *selected = new_set(finder);
    for (const BwToken *token = form; token < end; token = token->last + 1) {
        if (bw_token_is(token, "("))
            assign(finder, token, set);
        else if (token->kind == BW_TOKEN_VARIABLE)
            mark(finder, token, set);
        if (token->clause != BW_IN_PROJECTION)
            continue;
        if (bw_token_is(token, "*"))
            add_all(finder, selected, set);
        const BwToken *name = bw_selected_variable(token);
        if (set[bw_interner_find(&finder->names, name->value)])
            add(finder, selected, name);
    }
    return selected;
}

static bool *bound_by_group(const Finder *finder, const BwToken *open) {
    if (bw_token_is(open + 1, "SELECT"))
        return bound_by_query(finder, open + 1, open->last);
    bool *set = new_set(finder);
    for (const BwToken *token = open + 1; token < open->last; token++)
        token = add_element(finder, token, set);
    mark_filters(finder, open, set);
    return set;
}

BwBindings bw_find_bindings(const BwOutline *outline, const BwParameters *parameters) {
    const BwToken *first = outline->form;
    const BwToken *end = outline->tokens.end;
    bool *is_bound = bw_arena_alloc(outline->arena, (size_t)(end - first), sizeof *is_bound);
    Finder finder = {.arena = outline->arena, .bindings = {first, is_bound}};
    for (const BwToken *token = first; token < end; token++) {
        if (token->kind == BW_TOKEN_VARIABLE)
            bw_intern(&finder.names, token->value);
        is_bound[token - first] = bw_parameter_for(parameters, token) != NULL;
    }
    bound_by_query(&finder, first, end);
    bw_interner_free(&finder.names);
    return finder.bindings;
}
