// Puts a query's modifiers into a cheaper order that gives the same rows. Each function returns
// the node itself where it does not apply.
#ifndef BW_SPARQL_PLAN_REORDER_H
#define BW_SPARQL_PLAN_REORDER_H

#include "sparql/common/estimates.h"

// Where the keys of ORDER BY are all projected, DISTINCT goes first: less is sorted, and a LIMIT
// reaches the sort.
const BwAlgebra *bw_sort_after_distinct(BwAnalysis *analysis, const BwAlgebra *node);
// In `... OPTIONAL { ?key :name ?label } } GROUP BY ?key ?label ORDER BY ... ?key LIMIT n`, the
// labels decide nothing, so they are looked up for the first n keys only.
const BwAlgebra *bw_label_after_limit(BwAnalysis *analysis, const BwAlgebra *node);

#endif
