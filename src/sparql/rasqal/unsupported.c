#include "sparql/rasqal/unsupported.h"

#include "base/limits.h"

#include "rdf/vocab.h"

#include <strings.h>

// How a variable is used anywhere in the query.
enum { HOLDS_YEAR = 1, IN_OPTIONAL = 2, OUTSIDE_OPTIONAL = 4 };

typedef struct {
    const BwOutline *outline;
    BwMap uses;
} Guard;

// A rule gives its reason to refuse the construct that starts at a token, or NULL.
typedef const char *Rule(const Guard *guard, const BwToken *token);

static uint64_t uses_of(const Guard *guard, const BwToken *token) {
    return token->kind == BW_TOKEN_VARIABLE ? bw_map_get(&guard->uses, bw_hash(token->value, 0))
                                            : 0;
}

static bool is_call(const BwToken *token, const char *names) {
    return bw_token_is(token, names) && bw_token_is(token + 1, "(");
}

static bool is_inside(const BwToken *token, const char *keywords) {
    for (const BwToken *open = token->parent; open; open = open->parent) {
        if (bw_token_is(open - 1, keywords))
            return true;
    }
    return false;
}

static bool is_in_triple(const BwToken *token) {
    return token->clause == BW_IN_PATTERN && !token->in_expression;
}

static void note_uses(Guard *guard) {
    for (const BwToken *token = guard->outline->form; token->kind != BW_TOKEN_END; token++) {
        if (token->kind != BW_TOKEN_VARIABLE)
            continue;
        uint64_t uses = 0;
        if (is_in_triple(token) || (token->clause == BW_IN_PATTERN && bw_token_is(token - 1, "AS")))
            uses |= is_inside(token, "OPTIONAL") ? IN_OPTIONAL : OUTSIDE_OPTIONAL;
        if (bw_token_is_iri(token - 1, "https://dblp.org/rdf/schema#yearOfPublication") &&
            is_in_triple(token))
            uses |= HOLDS_YEAR;
        if (bw_token_is(token - 1, "AS") && bw_token_is(token - 3, "("))
            uses |= uses_of(guard, token - 2) & HOLDS_YEAR;
        *bw_map_at(&guard->uses, bw_hash(token->value, 0)) |= uses;
    }
}

static const char *keyword_rule(const Guard *guard, const BwToken *token) {
    static const char *const REFUSED[][2] = {
        {"SERVICE", BW_NO_SERVICE},
        {"FROM", "FROM is not supported: give the files as inputs"},
        {"DESCRIBE", "DESCRIBE is missing from rasqal; use CONSTRUCT"},
        {"EXISTS",
         "EXISTS and NOT EXISTS are missing from rasqal; use OPTIONAL with FILTER(!BOUND(?x))"},
        {"MINUS", "MINUS is missing from rasqal; use OPTIONAL with FILTER(!BOUND(?x))"},
        {"SEPARATOR", "GROUP_CONCAT with a SEPARATOR gives wrong answers in rasqal"},
        {"STRUUID UUID", "STRUUID and UUID give one value for all rows in rasqal"},
        {"BNODE", "BNODE gives one value for all rows in rasqal"},
    };
    (void)guard;
    for (size_t i = 0; token->kind == BW_TOKEN_WORD && i < BW_COUNT(REFUSED); i++) {
        if (bw_token_is(token, REFUSED[i][0]))
            return REFUSED[i][1];
    }
    return NULL;
}

static const char *pattern_rule(const Guard *guard, const BwToken *token) {
    (void)guard;
    if (is_in_triple(token) && bw_token_is(token, "/ | ^ * + ? !"))
        return "property paths are missing from rasqal; write one triple pattern for each step";
    if (bw_token_is(token, "VALUES") && token[1].kind == BW_TOKEN_VARIABLE)
        return "the short form of VALUES can crash rasqal; write VALUES (?x) { (a) (b) }";
    if (!bw_token_is(token, "SELECT"))
        return NULL;
    for (const BwToken *open = token->parent; open && open->parent; open = open->parent) {
        const BwToken *after = open->last + 1 + bw_token_is(open->last + 1, ".");
        if (open - 1 != open->parent || after != open->parent->last)
            return "a join with a subselect gives wrong answers in rasqal";
        if (!bw_token_is(open->parent - 1, "{"))
            break;
    }
    return NULL;
}

static bool group_binds(const BwToken *open, const BwToken *variable) {
    for (const BwToken *token = open; token < open->last; token++) {
        if (bw_token_same(token, variable) && (is_in_triple(token) || bw_token_is(token - 1, "AS")))
            return true;
    }
    return false;
}

// A filter in a branch of a UNION or in a GRAPH is safe while it keeps to that group's own
// variables.
static const char *filter_rule(const Guard *guard, const BwToken *token) {
    static const char WHY[] =
        "a FILTER in a nested group gives wrong answers in rasqal; move it to the outer group";
    (void)guard;
    const BwToken *open = token->parent;
    if (!bw_token_is(token, "FILTER") || !open || !open->parent ||
        bw_token_is(open - 1, "OPTIONAL WHERE") || open[-1].clause == BW_IN_PROJECTION)
        return NULL;
    if (!bw_token_is(open - 1, "UNION") && !bw_token_is(open->last + 1, "UNION") &&
        !bw_token_is(open - 2, "GRAPH"))
        return WHY;
    const BwToken *condition = token + (bw_token_is(token + 1, "(") ? 1 : 2);
    for (const BwToken *inner = condition; inner < condition->last; inner++) {
        if (inner->kind == BW_TOKEN_VARIABLE && !group_binds(open, inner))
            return WHY;
    }
    return NULL;
}

static bool same_call(const BwToken *a, const BwToken *b) {
    const ptrdiff_t size = a[1].last - a;
    if (b[1].last - b != size)
        return false;
    for (ptrdiff_t i = 0; i < size; i++) {
        const bool same_word = a[i].kind == BW_TOKEN_WORD && a[i].text.size == b[i].text.size &&
                               !strncasecmp(a[i].text.data, b[i].text.data, a[i].text.size);
        if (!same_word && !bw_token_same(a + i, b + i))
            return false;
    }
    return true;
}

static const char *aggregate_rule(const Guard *guard, const BwToken *token) {
    if (token->clause == BW_IN_GROUP_BY && bw_token_is(token, "("))
        return "GROUP BY an expression gives wrong answers in rasqal; BIND it to a variable and "
               "group by that";
    if (!is_call(token, BW_AGGREGATES))
        return NULL;
    if (token->clause == BW_IN_ORDER_BY)
        return "ORDER BY an aggregate is missing from rasqal; select it AS ?n and order by ?n";
    const bool distinct = bw_token_is(token + 2, "DISTINCT");
    if (bw_token_is(token, "COUNT") &&
        (uses_of(guard, token + 2 + distinct) & (IN_OPTIONAL | OUTSIDE_OPTIONAL)) == IN_OPTIONAL)
        return "COUNT over OPTIONAL gives 1 for 0 in rasqal; use SUM(IF(BOUND(?x), 1, 0))";
    bool projected = false;
    for (const BwToken *other = token->select; other && other->clause == BW_IN_PROJECTION;
         other++) {
        if (!is_call(other, BW_AGGREGATES))
            continue;
        if (bw_token_is(other + 2, "DISTINCT") != distinct)
            return "a plain and a DISTINCT aggregate together give wrong answers in rasqal; use "
                   "two queries";
        projected = projected || same_call(token, other);
    }
    return token->clause == BW_IN_HAVING && !projected
               ? "HAVING on an aggregate that is not selected is missing from rasqal; add it to "
                 "SELECT"
               : NULL;
}

// rasqal would show the value of an arbitrary row.
static const char *grouping_rule(const Guard *guard, const BwToken *token) {
    (void)guard;
    if (token->kind != BW_TOKEN_VARIABLE || token->clause != BW_IN_PROJECTION ||
        token->in_expression)
        return NULL;
    bool grouped = false;
    for (const BwToken *other = token->select;
         other && other->kind != BW_TOKEN_END && other->parent == token->parent;
         other = other->last + 1) {
        if (other->clause == BW_IN_GROUP_BY &&
            (bw_token_same(other, token) || bw_token_is(other, "(")))
            return NULL;
        grouped = grouped || other->clause == BW_IN_GROUP_BY ||
                  (other->clause == BW_IN_PROJECTION && is_call(other + 1, BW_AGGREGATES));
    }
    return grouped ? "this variable is selected beside aggregates, but is not in GROUP BY" : NULL;
}

static bool is_beyond_ascii(const BwToken *token) {
    return token->kind == BW_TOKEN_STRING && bw_utf8_length(token->value) != token->value.size;
}

// The first token of an argument, counted from 0; or the closing bracket.
static const BwToken *argument(const BwToken *call, size_t index) {
    const BwToken *token = call + 2;
    for (; index && token < call[1].last; token = token->last + 1)
        index -= bw_token_is(token, ",");
    return token;
}

static bool is_beyond_posix(BwStr pattern) {
    for (size_t i = 0; i + 1 < pattern.size; i++) {
        const char c = pattern.data[i];
        if (c == '\\' && bw_is_one_of(pattern.data[++i], "dDpPiIcCnrt"))
            return true;
        if (bw_is_one_of(c, "(*+") && pattern.data[i + 1] == '?')
            return true;
    }
    return false;
}

static const char *regex_rule(const Guard *guard, const BwToken *token) {
    (void)guard;
    if (!is_call(token, "REGEX REPLACE"))
        return NULL;
    const bool replaces = bw_token_is(token, "REPLACE");
    const BwToken *pattern = argument(token, 1);
    const BwToken *third = argument(token, 2);
    const BwToken *flags = replaces ? argument(token, 3) : third;
    if (pattern->kind == BW_TOKEN_STRING && is_beyond_posix(pattern->value))
        return "rasqal's REGEX and REPLACE are POSIX, without \\d, \\p, (? or lazy repeats; write "
               "[0-9] for \\d";
    if (is_beyond_ascii(pattern) && flags->kind == BW_TOKEN_STRING &&
        bw_str_find(flags->value, "i"))
        return "a case-blind REGEX beyond ASCII gives wrong answers in rasqal; spell out both "
               "cases with |";
    if (replaces && third->kind == BW_TOKEN_STRING && bw_str_find(third->value, "$"))
        return "REPLACE with groups gives wrong answers in rasqal";
    return NULL;
}

static const char *case_rule(const Guard *guard, const BwToken *token) {
    (void)guard;
    if (!is_call(token, "LCASE UCASE"))
        return NULL;
    const BwToken *scope = token->in_expression ? token->parent : token + 1;
    for (const BwToken *inner = scope; inner < scope->last; inner++) {
        if (is_beyond_ascii(inner))
            return "LCASE and UCASE beyond ASCII give wrong answers in rasqal";
    }
    return NULL;
}

static bool is_wide_integer(BwStr digits) {
    while (digits.size && bw_is_one_of(digits.data[0], "+-0"))
        digits = bw_str_from(digits, 1);
    return digits.size > 10 ||
           (digits.size == 10 && bw_str_compare(digits, BW_STR("2147483647")) > 0);
}

static const char *number_rule(const Guard *guard, const BwToken *token) {
    (void)guard;
    const bool typed_integer = token->kind == BW_TOKEN_STRING && bw_token_is(token + 1, "^^") &&
                               bw_token_is_iri(token + 2, BW_XSD "integer");
    if ((token->kind == BW_TOKEN_INTEGER || typed_integer) && is_wide_integer(token->value))
        return "integers past 32 bits give wrong answers in rasqal";
    const bool is_cast = token->kind == BW_TOKEN_IRI && bw_str_starts(token->value, BW_XSD) &&
                         bw_token_is(token + 1, "(") && token[1].in_expression;
    if (is_cast && token[2].kind != BW_TOKEN_STRING &&
        !is_call(token + 2, "STR SUBSTR STRBEFORE STRAFTER REPLACE CONCAT"))
        return "casts give wrong answers in rasqal unless they start from a string; write "
               "xsd:integer(STR(?x))";
    return NULL;
}

static const char *year_rule(const Guard *guard, const BwToken *token) {
    static const char OPERATORS[] = "< > <= >= = != + - * / IN NOT";
    if (!(uses_of(guard, token) & HOLDS_YEAR) || is_in_triple(token))
        return NULL;
    const bool is_argument = bw_token_is(token - 1, "(") && bw_token_is(token + 1, ")");
    if (is_argument && bw_token_is(token - 2, "STR BOUND"))
        return NULL;
    if (token->clause == BW_IN_ORDER_BY)
        return "ORDER BY on an xsd:gYear gives a wrong order in rasqal; order by STR(?year)";
    if (!token->in_expression)
        return NULL;
    if (bw_token_is(token - 1, OPERATORS) || bw_token_is(token + 1, OPERATORS) ||
        bw_token_is_number(token + 1) ||
        (is_argument && bw_token_is(token - 2, "MIN MAX SUM AVG YEAR")))
        return "comparing or computing with an xsd:gYear gives wrong answers in rasqal; use "
               "STR(?year) or xsd:integer(STR(?year))";
    return NULL;
}

bool bw_guard_query(const BwOutline *outline) {
    static Rule *const RULES[] = {keyword_rule,   pattern_rule,  filter_rule,
                                  aggregate_rule, grouping_rule, regex_rule,
                                  case_rule,      number_rule,   year_rule};
    // rasqal recurses over chains of operators, and takes quadratic time for those of groups.
    if (outline->tokens.end - outline->form > BW_MAX_QUERY_PARTS)
        return bw_query_error(&outline->source, outline->form->offset, "query-size",
                              "rasqal takes at most %d words and signs; use the default engine",
                              BW_MAX_QUERY_PARTS);
    Guard guard = {outline, {0}};
    note_uses(&guard);
    const char *why = NULL;
    for (const BwToken *token = outline->form; !why && token->kind != BW_TOKEN_END; token++) {
        for (size_t i = 0; !why && i < BW_COUNT(RULES); i++)
            why = RULES[i](&guard, token);
        if (why)
            bw_query_error(&outline->source, token->offset, "query-unsupported", "%s", why);
    }
    bw_map_free(&guard.uses);
    return !why;
}
