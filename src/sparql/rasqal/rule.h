// What the rules that refuse a query share.
#ifndef BW_SPARQL_RASQAL_RULE_H
#define BW_SPARQL_RASQAL_RULE_H

#include "sparql/rasqal/unbound.h"

// What a variable is seen to hold, anywhere in the query.
enum { BW_HOLDS_YEAR = 1, BW_HOLDS_NODE = 2, BW_HOLDS_NUMBER = 4 };

typedef struct {
    const BwParameters *parameters;
    BwBindings bindings;
    BwMap holds; // by the hash of a variable's name
} BwRuleInput;

// A rule gives its reason to refuse the construct that starts at a token, or NULL.
typedef const char *BwRasqalRule(const BwRuleInput *input, const BwToken *token);

// modifier_rules.c
BwRasqalRule bw_aggregate_rule, bw_aggregate_argument_rule, bw_group_by_rule, bw_grouping_rule,
    bw_group_key_rule, bw_order_by_rule, bw_subselect_rule;

static inline uint64_t bw_variable_holds(const BwRuleInput *input, const BwToken *token) {
    return token->kind == BW_TOKEN_VARIABLE ? bw_map_get(&input->holds, bw_hash(token->value, 0))
                                            : 0;
}
static inline bool bw_token_is_call(const BwToken *token, const char *names) {
    return bw_token_is(token, names) && bw_token_is(token + 1, "(");
}
// Whether the expression from `first` up to `end` is arithmetic, or a call that gives a number.
bool bw_token_gives_number(const BwToken *first, const BwToken *end);

#endif
