// The rules about aggregates, GROUP BY, ORDER BY, and what reads the rows of a subselect.
#include "rdf/vocab.h"
#include "sparql/rasqal/rule.h"

#include <strings.h>

// Whether the token is part of the query or subselect that starts at `select`, and outside its
// brackets. Without a SELECT there is no such part.
static bool is_in_level(const BwToken *select, const BwToken *token) {
    return select && token->kind != BW_TOKEN_END && token->parent == select->parent;
}

// The first token of a clause of a SELECT, or NULL.
static const BwToken *find_clause(const BwToken *select, BwClause clause) {
    for (const BwToken *token = select; is_in_level(select, token); token = token->last + 1) {
        if (token->clause == clause)
            return token;
    }
    return NULL;
}

static bool selects_aggregate(const BwToken *select) {
    for (const BwToken *token = select; token && token->clause == BW_IN_PROJECTION; token++) {
        if (bw_token_is_call(token, BW_AGGREGATES))
            return true;
    }
    return false;
}

static bool has_aggregate(const BwToken *select) {
    for (const BwToken *token = select; token->kind != BW_TOKEN_END; token++) {
        if (token->select == select && bw_token_is_call(token, BW_AGGREGATES))
            return true;
    }
    return false;
}

static bool is_distinct(const BwToken *select) {
    return select && bw_token_is(select + 1, "DISTINCT REDUCED");
}

static bool is_key(const BwToken *token, BwClause clause) {
    return token->clause == clause && !bw_token_is(token, "GROUP ORDER BY") &&
           token->kind != BW_TOKEN_END && !bw_token_is(token, "}");
}

// The token after a key of GROUP BY or ORDER BY: a variable, a bracket or a call.
static const BwToken *key_end(const BwToken *key) {
    const bool is_call_name = key->kind != BW_TOKEN_VARIABLE && bw_token_is(key + 1, "(");
    return (is_call_name ? key[1].last : key->last) + 1;
}

bool bw_token_gives_number(const BwToken *first, const BwToken *end) {
    if (bw_token_is_call(first, "COUNT SUM AVG STRLEN ABS ROUND CEIL FLOOR RAND YEAR MONTH DAY "
                                "HOURS MINUTES SECONDS") ||
        bw_token_is_iri(first, BW_XSD "integer") || bw_token_is_iri(first, BW_XSD "decimal") ||
        bw_token_is_iri(first, BW_XSD "double") || bw_token_is_iri(first, BW_XSD "float"))
        return true;
    for (const BwToken *token = first; token < end; token = token->last + 1) {
        if (bw_token_is(token, "+ - * /") || bw_token_is_number(token))
            return true;
    }
    return false;
}

static bool same_token(const BwToken *a, const BwToken *b) {
    if (a->kind != BW_TOKEN_WORD)
        return bw_token_same(a, b);
    return a->text.size == b->text.size && !strncasecmp(a->text.data, b->text.data, a->text.size);
}

static bool same_call(const BwToken *a, const BwToken *b) {
    const ptrdiff_t size = a[1].last - a;
    if (b[1].last - b != size)
        return false;
    for (ptrdiff_t i = 0; i < size; i++) {
        if (!same_token(a + i, b + i))
            return false;
    }
    return true;
}

const char *bw_aggregate_rule(const BwRuleInput *input, const BwToken *token) {
    (void)input;
    if (!bw_token_is_call(token, BW_AGGREGATES))
        return NULL;
    if (token->clause == BW_IN_ORDER_BY)
        return "ORDER BY an aggregate is missing from rasqal; select it AS ?n and order by ?n";
    const bool distinct = bw_token_is(token + 2, "DISTINCT");
    // A plain COUNT of what may be unbound is refused. All others count every row, and so agree.
    const bool counts_rows = bw_token_is(token, "COUNT") && !distinct;
    bool projected = false;
    for (const BwToken *other = token->select; other && other->clause == BW_IN_PROJECTION;
         other++) {
        if (!bw_token_is_call(other, BW_AGGREGATES))
            continue;
        if (bw_token_is(other + 2, "DISTINCT") != distinct)
            return "a plain and a DISTINCT aggregate together give wrong answers in rasqal; use "
                   "two queries";
        if (same_call(token, other))
            projected = true;
        else if (same_token(token, other) && !counts_rows)
            return "one aggregate function over two arguments gives the first's value for both in "
                   "rasqal; use two queries";
    }
    if (token->clause == BW_IN_HAVING && !projected)
        return "HAVING on an aggregate that is not selected is missing from rasqal; add it to "
               "SELECT";
    return NULL;
}

const char *bw_aggregate_argument_rule(const BwRuleInput *input, const BwToken *token) {
    if (!bw_token_is_call(token, BW_AGGREGATES))
        return NULL;
    const bool distinct = bw_token_is(token + 2, "DISTINCT");
    const BwToken *argument = distinct ? token + 3 : token + 2;
    const BwToken *end = token[1].last;
    const bool may_be_unbound = bw_may_be_unbound(&input->bindings, argument, end);
    if (may_be_unbound && bw_token_is(token, "COUNT"))
        return "COUNT over OPTIONAL, or of whatever may be unbound, gives 1 for 0 in rasqal; use "
               "SUM(IF(BOUND(?x), 1, 0))";
    if (may_be_unbound && bw_token_is(token, "SUM AVG GROUP_CONCAT"))
        return "SUM, AVG and GROUP_CONCAT of what may be unbound give wrong answers in rasqal; "
               "use COALESCE";
    if (argument + 1 != end)
        return NULL;
    if (distinct && bw_token_is(token, "COUNT GROUP_CONCAT"))
        return "DISTINCT in an aggregate lets IRIs through twice in rasqal; write DISTINCT STR(?x)";
    if (bw_token_is(token, "MIN MAX") && bw_variable_holds(input, argument) & BW_HOLDS_NODE)
        return "MIN and MAX of IRIs give no value in rasqal; use STR(?x)";
    return NULL;
}

static bool groups_by(const BwToken *select, const BwToken *variable) {
    for (const BwToken *key = find_clause(select, BW_IN_GROUP_BY);
         key && key->clause == BW_IN_GROUP_BY; key++) {
        if (bw_token_same(key, variable))
            return true;
    }
    return false;
}

// The subselect that is the whole pattern of a SELECT, or NULL.
static const BwToken *subselect_of(const BwToken *select) {
    const BwToken *token = find_clause(select, BW_IN_PATTERN);
    while (bw_token_is(token, "WHERE {"))
        token++;
    return bw_token_is(token, "SELECT") ? token : NULL;
}

static bool selects(const BwToken *select, const BwToken *variable) {
    for (const BwToken *item = select; item->clause == BW_IN_PROJECTION; item = item->last + 1) {
        if (bw_token_same(item, variable))
            return true;
    }
    return false;
}

// Whether each group is one row, because the keys include all those of a subselect.
static bool has_nothing_to_merge(const BwToken *select) {
    const BwToken *inner = subselect_of(select);
    const BwToken *group = find_clause(inner, BW_IN_GROUP_BY);
    for (const BwToken *key = group; key && key->clause == BW_IN_GROUP_BY; key++) {
        if (is_key(key, BW_IN_GROUP_BY) && !(selects(inner, key) && groups_by(select, key)))
            return false;
    }
    return group != NULL;
}

const char *bw_group_by_rule(const BwRuleInput *input, const BwToken *token) {
    if (bw_token_is(token, "VALUES") && is_in_level(token->select, token) &&
        selects_aggregate(token->select))
        return "VALUES after aggregates gives wrong answers in rasqal; move it into the pattern";
    if (token->clause != BW_IN_GROUP_BY)
        return NULL;
    if (bw_token_is(token, "GROUP") && token->select && !has_aggregate(token->select) &&
        !has_nothing_to_merge(token->select))
        return "GROUP BY without an aggregate merges no rows in rasqal; use SELECT DISTINCT";
    if (bw_token_is(token, "("))
        return "GROUP BY an expression gives wrong answers in rasqal; BIND it to a variable and "
               "group by that";
    if (bw_may_be_unbound(&input->bindings, token, token + 1) && is_key(token + 1, BW_IN_GROUP_BY))
        return "rasqal ignores the keys of GROUP BY after one that is unbound; put this one last, "
               "or BIND it with COALESCE";
    return NULL;
}

// rasqal would show the value of an arbitrary row.
const char *bw_grouping_rule(const BwRuleInput *input, const BwToken *token) {
    (void)input;
    if (token->kind != BW_TOKEN_VARIABLE || token->clause != BW_IN_PROJECTION ||
        token->in_expression || groups_by(token->select, token))
        return NULL;
    if (selects_aggregate(token->select) || find_clause(token->select, BW_IN_GROUP_BY))
        return "this variable is selected beside aggregates, but is not in GROUP BY";
    return NULL;
}

static bool is_in_aggregate(const BwToken *token) {
    for (const BwToken *open = token->parent; open && open->in_expression; open = open->parent) {
        if (bw_token_is(open - 1, BW_AGGREGATES))
            return true;
    }
    return false;
}

// Whether the variable is among keys that end ORDER BY, and that GROUP BY starts with.
static bool follows_group_order(const BwToken *variable) {
    const BwToken *first = find_clause(variable->select, BW_IN_GROUP_BY) + 2;
    const BwToken *key = variable;
    while (!bw_token_same(key, first) && key[-1].kind == BW_TOKEN_VARIABLE)
        key--;
    for (; is_key(key, BW_IN_ORDER_BY); key++, first++) {
        if (!is_key(first, BW_IN_GROUP_BY) || !bw_token_same(key, first))
            return false;
    }
    return true;
}

// After a group is summed up, rasqal's variables hold the keys of the next group. The groups come
// in the order of their keys and ties keep their order, so sorting by those keys last is still
// right.
const char *bw_group_key_rule(const BwRuleInput *input, const BwToken *token) {
    (void)input;
    const bool sorts = token->clause == BW_IN_ORDER_BY;
    const bool computes = token->in_expression &&
                          (token->clause == BW_IN_PROJECTION || token->clause == BW_IN_HAVING);
    if (token->kind != BW_TOKEN_VARIABLE || !(sorts || computes) || is_in_aggregate(token) ||
        !groups_by(token->select, token) || !has_aggregate(token->select))
        return NULL;
    if (sorts && !token->in_expression && follows_group_order(token))
        return NULL;
    return "a key of GROUP BY has the next group's value here in rasqal; select SAMPLE of it AS "
           "?key and use ?key";
}

static bool sorts_numbers(const BwRuleInput *input, const BwToken *first, const BwToken *end) {
    if (bw_token_is(first, "ASC DESC"))
        first++;
    while (bw_token_is(first, "(") && first->last + 1 == end) {
        first++;
        end--;
    }
    return bw_variable_holds(input, first) & BW_HOLDS_NUMBER || bw_token_gives_number(first, end);
}

const char *bw_order_by_rule(const BwRuleInput *input, const BwToken *token) {
    if (!bw_token_is(token, "ORDER") || !bw_token_is(token + 1, "BY"))
        return NULL;
    for (const BwToken *key = token + 2; is_key(key, BW_IN_ORDER_BY); key = key_end(key)) {
        const BwToken *end = key_end(key);
        const bool may_be_unbound = bw_may_be_unbound(&input->bindings, key, end);
        if (may_be_unbound && bw_token_is(key, "DESC"))
            return "unbound values sort first under DESC in rasqal; write DESC(COALESCE(?x, \"\"))";
        if (may_be_unbound && is_key(end, BW_IN_ORDER_BY))
            return "rasqal ignores the keys of ORDER BY after one that is unbound; write "
                   "COALESCE(?x, \"\")";
        if (is_distinct(token->select) && sorts_numbers(input, key, end))
            return "numbers sort as texts under DISTINCT in rasqal";
    }
    return NULL;
}

// Only grouping gives rasqal's variables the values of a row that a subselect has held back.
const char *bw_subselect_rule(const BwRuleInput *input, const BwToken *token) {
    (void)input;
    const bool is_star =
        bw_token_is(token, "*") && token->clause == BW_IN_PROJECTION && !token->in_expression;
    if (is_star && subselect_of(token->select))
        return "SELECT * of a subselect shows its hidden variables in rasqal; name the columns";
    const bool is_read = token->clause == BW_IN_ORDER_BY ||
                         (token->clause == BW_IN_PROJECTION && token->in_expression);
    if (token->kind != BW_TOKEN_VARIABLE || !is_read || selects_aggregate(token->select) ||
        find_clause(token->select, BW_IN_GROUP_BY))
        return NULL;
    for (const BwToken *inner = subselect_of(token->select); inner; inner = subselect_of(inner)) {
        if (find_clause(inner, BW_IN_ORDER_BY) || find_clause(inner, BW_IN_GROUP_BY))
            return "sorting or computing with the rows of a subselect that sorts or groups gives "
                   "wrong answers in rasqal; do it in the subselect";
    }
    return NULL;
}
