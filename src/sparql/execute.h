// Plans a parsed query for a graph, runs it, and sends what it gives to the answer.
#ifndef BW_SPARQL_EXECUTE_H
#define BW_SPARQL_EXECUTE_H

#include "graph/graph.h"
#include "sparql/common/algebra.h"
#include "sparql/results/results.h"

// Of `source` it reads the name and the limits. A query that is stopped is an error.
bool bw_execute(BwWorld *world, const BwParsedQuery *query, const BwQuerySource *source,
                BwGraph *graph, const BwAnswer *answer, BwDiag *diag);

#endif
