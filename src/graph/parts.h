// Statements that another thread has made ready for a graph in memory: each term is encoded and
// hashed, and its repeats are found.
#ifndef BW_GRAPH_PARTS_H
#define BW_GRAPH_PARTS_H

#include "graph/memory.h"

// The four steps of a BwSinkParts.
BwSink bw_graph_part_open(const BwWorld *world, BwOutput *bytes);
void bw_graph_part_cut(void *part);
void bw_graph_part_close(void *part);
void bw_memory_graph_join(BwMemoryGraph *graph, BwStr bytes);

#endif
