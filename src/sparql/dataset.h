// The dataset that FROM and FROM NAMED choose, as a graph of its own. Nothing is fetched.
#ifndef BW_SPARQL_DATASET_H
#define BW_SPARQL_DATASET_H

#include "sparql/algebra.h"
#include "sparql/context.h"

// The arena owns it. It has the terms of the context's graph.
BwGraph *bw_dataset(BwArena *arena, BwContext *context, const BwParsedQuery *query);

#endif
