// A view of a graph in which the IRIs minted under the default base are under another.
#ifndef BW_GRAPH_REBASED_H
#define BW_GRAPH_REBASED_H

#include "graph/graph.h"

BwGraph *bw_rebased_graph_new(BwGraph *graph,
                              const char *base); // borrows both; for one thread at a time
void bw_rebased_graph_free(BwGraph *rebased);    // takes NULL

#endif
