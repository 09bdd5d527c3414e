// The query forms and their modifiers (SPARQL 1.1 Query, 18.2.4 and 18.2.5).
#include "sparql/parse/parser.h"

// One query or subselect.
typedef struct {
    const BwToken *keyword;
    const BwToken *items; // of a SELECT; else NULL
    const BwAlgebra *node;
    BwGrouping grouping; // its `node` is NULL if there is none
    BwInterner taken;    // the names that AS cannot assign
    BwVars columns;
} Level;

static bool starts_item(const BwToken *token) {
    return token->kind == BW_TOKEN_VARIABLE || bw_token_is(token, "(");
}

static bool starts_key(const BwToken *token) {
    return token->kind == BW_TOKEN_VARIABLE || bw_starts_constraint(token);
}

// The first of these words at the level of `keyword`, outside its patterns; or NULL.
static const BwToken *find_in_level(const BwToken *keyword, const char *words) {
    for (const BwToken *token = keyword; token->kind != BW_TOKEN_END; token++) {
        if (bw_token_is(token, "{"))
            token = token->last;
        else if (bw_token_is(token, "}"))
            break;
        else if (bw_token_is(token, words))
            return token;
    }
    return NULL;
}

// What SELECT assigns is another variable than one of that name inside the groups.
static void open_grouping(BwParser *parser, Level *level) {
    BwGrouping *grouping = &level->grouping;
    grouping->node = bw_new_operator(parser, BW_OP_GROUP, NULL);
    grouping->scope.parent = parser->scope;
    for (const BwToken *item = level->items; item && starts_item(item); item = item->last + 1) {
        if (item->last != item)
            bw_intern(&grouping->scope.listed, item->last[-1].value);
    }
    parser->scope = &grouping->scope;
}

static void parse_group_key(BwParser *parser, Level *level) {
    const BwToken *first = parser->at;
    const bool has_brackets = bw_parser_accept(parser, "(");
    const BwExpr *value = NULL;
    if (has_brackets)
        value = bw_parse_expression(parser);
    else if (first->kind == BW_TOKEN_VARIABLE)
        value = bw_variable_expression(parser, bw_parser_next(parser));
    else
        value = bw_parse_constraint(parser);
    BwVar key = value->kind == BW_EXPR_VARIABLE ? value->variable : 0;
    if (has_brackets && bw_parser_accept(parser, "AS"))
        key = bw_parse_assigned(parser, &level->taken);
    else if (!key)
        key = bw_new_variable(parser, BW_STR(""));
    if (value->kind != BW_EXPR_VARIABLE || key != value->variable)
        level->node = bw_new_extend(parser, level->node, key, value);
    if (has_brackets)
        bw_parser_expect(parser, ")");
    BwAlgebra *group = level->grouping.node;
    const BwStr name = parser->query->names.at[key];
    if (!name.size || !bw_interner_find(&level->grouping.visible, name))
        BW_APPEND(parser->arena, group->variables, key);
    if (name.size)
        bw_intern(&level->grouping.visible, name);
}

static void close_grouping(BwParser *parser, Level *level) {
    BwGrouping *grouping = &level->grouping;
    if (bw_parser_accept(parser, "GROUP")) {
        bw_parser_expect(parser, "BY");
        do
            parse_group_key(parser, level);
        while (starts_key(parser->at));
    }
    BW_APPEND(parser->arena, grouping->node->children, level->node);
    level->node = grouping->node;
    parser->scope = grouping->scope.parent;
    parser->grouping = grouping;
}

// The names that the rows hold after any grouping.
static BwInterner *names_of_rows(Level *level) {
    return level->grouping.node ? &level->grouping.visible : &level->taken;
}

static void parse_having(BwParser *parser, Level *level) {
    level->grouping.clause = BW_IN_HAVING;
    if (!bw_parser_accept(parser, "HAVING"))
        return;
    do
        level->node = bw_new_filter(parser, level->node, bw_parse_constraint(parser));
    while (bw_starts_constraint(parser->at));
}

// Joins the VALUES that end a query. Returns the token after them, or NULL if there are none.
static const BwToken *join_final_values(BwParser *parser, Level *level) {
    const BwToken *keyword = find_in_level(parser->at, "VALUES");
    if (!keyword)
        return NULL;
    const BwToken *resume = parser->at;
    bw_parser_seek(parser, keyword + 1);
    level->node = bw_new_join(parser, level->node, bw_parse_values(parser));
    const BwToken *end = parser->at;
    bw_names_in_scope(keyword, end, names_of_rows(level));
    bw_parser_seek(parser, resume);
    return end;
}

// The variables that * stands for. A parameter is no longer one.
static BwVars all_variables(BwParser *parser, const BwToken *keyword) {
    BwVars variables = {0};
    BwInterner names = {0};
    bw_names_selected(keyword, &names);
    for (uint32_t i = 1; i <= bw_interner_count(&names) && !parser->failed; i++) {
        const BwToken token = {.kind = BW_TOKEN_VARIABLE, .value = bw_interner_get(&names, i)};
        const BwSlot slot = bw_parser_slot(parser, &token);
        if (slot.variable)
            BW_APPEND(parser->arena, variables, slot.variable);
    }
    bw_interner_free(&names);
    return variables;
}

static void parse_item(BwParser *parser, Level *level, BwInterner *selected) {
    const BwToken *name = bw_selected_variable(parser->at);
    const bool is_repeated = bw_interner_find(selected, name->value);
    const BwExpr *value = NULL;
    BwVar column = 0;
    if (bw_parser_accept(parser, "(")) {
        value = bw_parse_expression(parser);
        bw_parser_expect(parser, "AS");
        column = bw_parse_assigned(parser, is_repeated ? selected : names_of_rows(level));
        bw_parser_expect(parser, ")");
    } else {
        value = bw_variable_expression(parser, bw_parser_next(parser));
        column = bw_scope_variable(parser, parser->scope, name->value);
    }
    if (is_repeated)
        return;
    bw_intern(selected, name->value);
    if (value->kind != BW_EXPR_VARIABLE || value->variable != column)
        level->node = bw_new_extend(parser, level->node, column, value);
    BW_APPEND(parser->arena, level->columns, column);
}

static void parse_projection(BwParser *parser, Level *level) {
    if (bw_token_is(level->items, "*")) {
        if (level->grouping.node)
            bw_parser_fail(parser, level->items, "query-grouping",
                           "SELECT * cannot be used with GROUP BY or aggregates");
        level->columns = all_variables(parser, level->keyword);
        return;
    }
    const BwToken *resume = parser->at;
    BwInterner selected = {0};
    level->grouping.clause = BW_IN_PROJECTION;
    for (bw_parser_seek(parser, level->items); starts_item(parser->at);)
        parse_item(parser, level, &selected);
    bw_interner_free(&selected);
    bw_parser_seek(parser, resume);
}

static void parse_order(BwParser *parser, Level *level) {
    level->grouping.clause = BW_IN_ORDER_BY;
    if (!bw_parser_accept(parser, "ORDER"))
        return;
    bw_parser_expect(parser, "BY");
    BwAlgebra *order = bw_new_operator(parser, BW_OP_ORDER, level->node);
    do {
        BwOrderKey key = {.descending = bw_token_is(parser->at, "DESC")};
        if (bw_parser_accept(parser, "ASC DESC") && !bw_token_is(parser->at, "("))
            bw_parser_expected(parser, "'('");
        key.expression = parser->at->kind == BW_TOKEN_VARIABLE
                             ? bw_variable_expression(parser, bw_parser_next(parser))
                             : bw_parse_constraint(parser);
        BW_APPEND(parser->arena, order->keys, key);
        bw_parser_count_part(parser);
    } while (starts_key(parser->at));
    level->node = order;
}

// A count past INT64_MAX is cut to it: no query has more rows, and so an offset and a limit add up.
static uint64_t parse_count(BwParser *parser) {
    if (parser->at->kind != BW_TOKEN_INTEGER || !bw_str_is_digits(parser->at->text))
        bw_parser_expected(parser, "a whole number");
    const uint64_t count = strtoull(bw_parser_next(parser)->text.data, NULL, 10);
    return BW_MIN(count, (uint64_t)INT64_MAX);
}

static void parse_slice(BwParser *parser, Level *level) {
    if (!bw_token_is(parser->at, "LIMIT OFFSET"))
        return;
    BwAlgebra *slice = bw_new_operator(parser, BW_OP_SLICE, level->node);
    const bool limit_is_first = bw_parser_accept(parser, "LIMIT");
    if (limit_is_first)
        slice->limit = parse_count(parser);
    if (bw_parser_accept(parser, "OFFSET"))
        slice->offset = parse_count(parser);
    if (!limit_is_first && bw_parser_accept(parser, "LIMIT"))
        slice->limit = parse_count(parser);
    level->node = slice;
}

static void project(BwParser *parser, Level *level) {
    BwAlgebra *projection = bw_new_operator(parser, BW_OP_PROJECT, level->node);
    projection->variables = level->columns;
    level->node = bw_token_is(level->keyword + 1, "DISTINCT REDUCED")
                      ? bw_new_operator(parser, BW_OP_DISTINCT, projection)
                      : projection;
}

// The clauses are read in the order in which they apply, which is not the one written.
static void parse_level(BwParser *parser, Level *level) {
    if (find_in_level(level->keyword, "GROUP " BW_AGGREGATES))
        open_grouping(parser, level);
    if (!level->node) {
        bw_parser_accept(parser, "WHERE");
        const BwToken *open = parser->at;
        level->node = bw_parse_group(parser);
        if (!parser->failed)
            bw_names_in_scope(open, open->last, &level->taken);
    }
    if (level->grouping.node)
        close_grouping(parser, level);
    parse_having(parser, level);
    const BwToken *after_values = join_final_values(parser, level);
    if (level->items)
        parse_projection(parser, level);
    parse_order(parser, level);
    if (level->items)
        project(parser, level);
    parse_slice(parser, level);
    if (after_values && bw_token_is(parser->at, "VALUES"))
        bw_parser_seek(parser, after_values);
    parser->grouping = NULL;
    bw_scope_free(&level->grouping.scope);
    bw_interner_free(&level->grouping.visible);
    bw_interner_free(&level->taken);
}

static void pass_projection(BwParser *parser, Level *level) {
    bw_parser_accept(parser, "DISTINCT REDUCED");
    level->items = parser->at;
    if (bw_parser_accept(parser, "*"))
        return;
    if (!starts_item(parser->at))
        bw_parser_expected(parser, "'*', a variable or (EXPRESSION AS ?name)");
    while (starts_item(parser->at))
        bw_parser_seek(parser, parser->at->last + 1);
    const BwToken *after_name = parser->at->kind == BW_TOKEN_WORD ? parser->at + 1 : parser->at;
    if (bw_token_is(after_name, "("))
        bw_parser_expected(parser, "WHERE, a variable or (EXPRESSION AS ?name)");
}

// The level and its scope are in the arena, to keep the stack small while subselects nest.
const BwAlgebra *bw_parse_subselect(BwParser *parser) {
    Level *level = bw_arena_alloc(parser->outline.arena, 1, sizeof *level);
    BwNameScope *scope = bw_arena_alloc(parser->outline.arena, 1, sizeof *scope);
    level->keyword = bw_parser_next(parser);
    scope->parent = parser->scope;
    scope->shares_listed = true;
    bw_names_selected(level->keyword, &scope->listed);
    parser->scope = scope;
    pass_projection(parser, level);
    parse_level(parser, level);
    parser->scope = scope->parent;
    bw_scope_free(scope);
    return level->node;
}

static void parse_dataset(BwParser *parser) {
    BwParsedQuery *query = parser->query;
    while (bw_parser_accept(parser, "FROM")) {
        const bool is_named = bw_parser_accept(parser, "NAMED");
        const BwStr iri = bw_parse_iri(parser);
        query->has_dataset = true;
        if (is_named)
            BW_APPEND(parser->arena, query->from_named, iri);
        else
            BW_APPEND(parser->arena, query->from, iri);
    }
}

static void parse_template(BwParser *parser, BwTriplesKind kind, BwPatterns *patterns) {
    bw_parser_expect(parser, "{");
    if (bw_starts_triples(parser->at))
        bw_parse_triples(parser, kind, patterns);
    if (!bw_parser_accept(parser, "}"))
        bw_parser_expected(parser, "a triple or '}'");
}

static void parse_construct(BwParser *parser, Level *level) {
    const bool is_short = !bw_token_is(parser->at, "{");
    if (is_short) {
        parse_dataset(parser);
        bw_parser_expect(parser, "WHERE");
    }
    const BwToken *open = parser->at;
    parse_template(parser, BW_TRIPLES_TEMPLATE, &parser->query->construct);
    if (!is_short) {
        parse_dataset(parser);
        return;
    }
    BwAlgebra *pattern = bw_new_operator(parser, BW_OP_BGP, NULL);
    bw_parser_seek(parser, open);
    parser->block = ++parser->block_count;
    parse_template(parser, BW_TRIPLES_PLAIN, &pattern->patterns);
    level->node = pattern;
}

static void parse_describe(BwParser *parser, Level *level) {
    BwParsedQuery *query = parser->query;
    if (bw_parser_accept(parser, "*")) {
        const BwVars variables = all_variables(parser, level->keyword);
        BW_EACH (variable, variables)
            BW_APPEND(parser->arena, query->describe, (BwSlot){.variable = *variable});
    } else {
        do {
            const BwSlot slot = bw_parse_variable_or_iri(parser);
            BW_APPEND(parser->arena, query->describe, slot);
        } while (parser->at->kind == BW_TOKEN_VARIABLE || parser->at->kind == BW_TOKEN_IRI);
    }
    parse_dataset(parser);
    if (!bw_token_is(parser->at, "WHERE {"))
        level->node = bw_new_operator(parser, BW_OP_BGP, NULL);
}

const BwAlgebra *bw_parse_form(BwParser *parser) {
    const BwQueryForm form = parser->query->form;
    Level level = {.keyword = bw_parser_next(parser)};
    if (form == BW_SELECT)
        pass_projection(parser, &level);
    if (form == BW_CONSTRUCT)
        parse_construct(parser, &level);
    else if (form == BW_DESCRIBE)
        parse_describe(parser, &level);
    else
        parse_dataset(parser);
    parse_level(parser, &level);
    if (parser->at->kind != BW_TOKEN_END)
        bw_parser_expected(parser, "the end of the query");
    parser->query->columns = level.columns;
    return level.node;
}
