// Refuses what rasqal 0.9.33 lacks, answers wrongly or crashes on. docs/queries.md lists it all.
#ifndef BW_SPARQL_RASQAL_UNSUPPORTED_H
#define BW_SPARQL_RASQAL_UNSUPPORTED_H

#include "sparql/parse/parameters.h"

// False after it has reported the first such construct.
bool bw_rasqal_supports(const BwOutline *outline, const BwParameters *parameters);
#endif
