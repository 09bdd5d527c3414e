// A graph in memory. Triples are appended, and sorted when the graph is next read.
#ifndef BW_GRAPH_MEMORY_H
#define BW_GRAPH_MEMORY_H

#include "base/spilled_strings.h"
#include "graph/graph.h"

typedef struct {
    BwId graph;
    BwId predicate;
    BwKeys pairs[2]; // by BwOrder; until it is indexed, those by subject are in the order added
    BW_VEC(BwExtent) spilled; // earlier pairs by subject, likewise
    bool indexed;
} BwMemoryRun;

typedef struct {
    BwGraph view;
    const BwWorld *world;
    BwInterner terms; // a term's id is its number here, after those that have spilled
    BwSpilledStrings spilled_terms;
    BW_VEC(BwMemoryRun) runs;
    BwMap run_of; // graph and predicate to index + 1
    BW_VEC(BwRun) listed;
    BwId vocabulary[BW_TERM_COUNT];
    BwId recent[2];
    BwBuffer scratch;
    bool changed;
    // If it is set, statements that outgrow their memory go there. A graph that `has_spilled`
    // cannot be viewed, and may have several ids for one term.
    BwSpill *spill;
    // With a spill, by an id - 1: a number for the predicate whose object it first was, or 0.
    BW_VEC(uint8_t) roles;
    size_t held; // the triples that were added since it last spilled
    bool has_spilled;
} BwMemoryGraph;

BwMemoryGraph *bw_memory_graph_new(const BwWorld *world);
void bw_memory_graph_free(BwMemoryGraph *graph);
static inline size_t bw_memory_graph_last_id(const BwMemoryGraph *graph) {
    return bw_interner_count(&graph->spilled_terms.strings) + bw_interner_count(&graph->terms);
}
BwId bw_memory_graph_intern(BwMemoryGraph *graph, const raptor_term *node); // 0 for NULL
// Of an encoded term, with its bw_interner_hash.
BwId bw_memory_graph_intern_hashed(BwMemoryGraph *graph, BwStr term, uint32_t hash);
void bw_memory_graph_add(BwMemoryGraph *graph, BwQuad quad);
// The same for a graph that may have a spill. The quad's terms are the last that were interned.
void bw_memory_graph_add_spilling(BwMemoryGraph *graph, BwQuad quad);
void bw_memory_graph_add_statement(BwMemoryGraph *graph, const raptor_statement *statement);
// Indexes what was added. Reading the result changes nothing, so threads may share it.
BwGraph *bw_memory_graph_view(BwMemoryGraph *graph);

#endif
