// Hints for dblp: and schema: terms that a query uses and the graph does not.
#ifndef BW_SPARQL_HINTS_H
#define BW_SPARQL_HINTS_H

#include "graph/graph.h"
#include "sparql/common/algebra.h"

void bw_hint_absent_terms(const BwAlgebra *root, BwGraph *graph, const char *name, BwDiag *diag);

#endif
