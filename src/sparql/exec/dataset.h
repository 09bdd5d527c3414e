// The dataset that FROM and FROM NAMED choose, as a graph of its own. Nothing is fetched.
#ifndef BW_SPARQL_EXEC_DATASET_H
#define BW_SPARQL_EXEC_DATASET_H

#include "sparql/common/algebra.h"
#include "sparql/common/context.h"

// The arena owns it. It has the terms of the context's graph.
BwGraph *bw_dataset(BwArena *arena, BwContext *context, const BwParsedQuery *query);

#endif
