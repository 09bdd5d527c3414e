// Finds the variables whose values nothing looks at, so that a scan need only count their matches.
#ifndef BW_SPARQL_USES_H
#define BW_SPARQL_USES_H

#include "sparql/facts.h"

// Those that stand in one place of the query and nowhere else.
BwVarSet bw_idle_variables(BwAnalysis *analysis, const BwParsedQuery *query);
// Whether it is COUNT(*), or COUNT of a variable that every row of the group's input binds.
bool bw_counts_rows(const BwAggregate *aggregate, BwVarSet certain);

#endif
