#ifndef BW_SPARQL_COMMON_RASQAL_WORLD_H
#define BW_SPARQL_COMMON_RASQAL_WORLD_H

#include "rdf/world.h"

#include <rasqal.h>

// The rasqal world inside librdf's, with its messages sent to the world's `log`. Call it again
// after librdf has made a query, which sets a handler of its own.
rasqal_world *bw_claim_rasqal(BwWorld *world);

#endif
