// Which variables and expressions of a query may have no value, as far as its text shows.
#ifndef BW_SPARQL_RASQAL_UNBOUND_H
#define BW_SPARQL_RASQAL_UNBOUND_H

#include "sparql/parse/parameters.h"

typedef struct {
    const BwToken *first; // of the query
    bool *is_bound;       // by token: a variable that has a value in every row that gets there
} BwBindings;

// The outline's arena owns the result. The query need not be valid.
BwBindings bw_find_bindings(const BwOutline *outline, const BwParameters *parameters);
// Whether an unbound variable can leave the expression from `first` up to `end` without a value.
bool bw_may_be_unbound(const BwBindings *bindings, const BwToken *first, const BwToken *end);

// The comma or closing bracket after the argument that starts at `token`.
const BwToken *bw_argument_end(const BwToken *token);
// The bracket that holds a FILTER's condition, or the arguments of its call.
const BwToken *bw_filter_condition(const BwToken *filter);

#endif
