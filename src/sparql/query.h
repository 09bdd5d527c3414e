// Preparing and running a SPARQL query.
#ifndef BW_SPARQL_QUERY_H
#define BW_SPARQL_QUERY_H

#include "graph/graph.h"
#include "sparql/common/query_source.h"
#include "sparql/results/results.h"

typedef struct BwQuery BwQuery;

// NULL after an error was reported. It needs no graph, so that a bad query fails before inputs are
// read. The source is copied; the world must outlive the query.
BwQuery *bw_query_prepare(BwWorld *world, const BwQuerySource *source, BwDiag *diag);
BwQueryForm bw_query_form(const BwQuery *query);
// A query that meets a limit or its watch is an error with the code `query-stopped`.
bool bw_query_run(BwQuery *query, BwGraph *graph, const BwAnswer *answer, BwDiag *diag);
void bw_query_free(BwQuery *query);

#endif
