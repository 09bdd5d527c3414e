// Refuses what rasqal 0.9.33 lacks, answers wrongly or crashes on. docs/queries.md lists it all.
#ifndef BW_SPARQL_GUARD_H
#define BW_SPARQL_GUARD_H

#include "sparql/outline.h"

// False after it has reported the first such construct.
bool bw_guard_query(const BwOutline *outline);

#endif
