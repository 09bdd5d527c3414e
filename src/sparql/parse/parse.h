// The front end: from the text of a query to its algebra.
#ifndef BW_SPARQL_PARSE_PARSE_H
#define BW_SPARQL_PARSE_PARSE_H

#include "base/diag.h"
#include "sparql/common/algebra.h"

// The arena owns the result. False after an error that points into the user's text.
bool bw_parse_query(BwWorld *world, BwArena *arena, const BwQuerySource *source,
                    BwParsedQuery *query, BwDiag *diag);

#endif
