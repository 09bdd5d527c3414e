// The text that rasqal is given: prefixes expanded, parameters filled in, and about one token to a
// line. rasqal reports only the line of an error, and this way a line names the user's token.
#ifndef BW_SPARQL_RASQAL_REWRITE_H
#define BW_SPARQL_RASQAL_REWRITE_H

#include "sparql/parse/parameters.h"

typedef struct {
    const char *text;
    const char *probe; // for a SELECT that groups or aggregates, an ASK of its pattern; else NULL
    BW_VEC(const BwToken *) lines; // the token that starts each; the last is the end
} BwRewritten;

// The outline's arena owns the result.
BwRewritten bw_rewrite_query(const BwOutline *outline, const BwParameters *parameters);

#endif
