// Runs a query through librdf and rasqal's own executor, for cross-checks.
// The functions behave as their namesakes in sparql/query.h.
#ifndef BW_SPARQL_RASQAL_ENGINE_H
#define BW_SPARQL_RASQAL_ENGINE_H

#include "graph/graph.h"
#include "sparql/common/query_source.h"
#include "sparql/results/results.h"

typedef struct BwRasqalQuery BwRasqalQuery;

BwRasqalQuery *bw_rasqal_prepare(BwWorld *world, const BwQuerySource *source, BwQueryForm *form,
                                 BwDiag *diag);
bool bw_rasqal_run(BwRasqalQuery *query, BwGraph *graph, const BwAnswer *answer, BwDiag *diag);
void bw_rasqal_free(BwRasqalQuery *query);

#endif
