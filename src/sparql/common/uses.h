// Finds the variables that a query makes so little use of that work on them can be saved.
#ifndef BW_SPARQL_COMMON_USES_H
#define BW_SPARQL_COMMON_USES_H

#include "sparql/common/estimates.h"

typedef struct {
    BwVarSet idle;        // they stand in one place, so a scan need only count their matches
    BwVarSet apart;       // bound in one place, and then only projected, grouped by or sorted by
    const size_t *counts; // of each variable's uses; NULL if the query tells all its rows apart
} BwLittleUsed;

BwLittleUsed bw_little_used(BwAnalysis *analysis, const BwParsedQuery *query);
// Those of the variables that a node may bind which the query also uses outside it.
BwVarSet bw_used_outside(BwAnalysis *analysis, const BwLittleUsed *used, const BwAlgebra *node);
// Whether it is COUNT(*), or COUNT of a variable that every row of the group's input binds.
bool bw_counts_rows(const BwAggregate *aggregate, BwVarSet certain);

#endif
