// Our graphs as a librdf storage module. Redland's own storages fail at 100,000 triples.
#ifndef BW_GRAPH_STORAGE_H
#define BW_GRAPH_STORAGE_H

#include "graph/memory.h"

// Each model borrows its graph. Free it with librdf_free_model. Statements cannot be removed.
librdf_model *bw_model_in_memory(BwWorld *world, BwMemoryGraph *graph);
librdf_model *bw_model_read_only(BwWorld *world, BwGraph *graph);

// Adds statements to a model in memory: through librdf, or in parts straight to its graph.
BwSink bw_model_sink(librdf_model *model);

#endif
