// What the parts of one running query share: its terms, and its limits.
#ifndef BW_SPARQL_COMMON_CONTEXT_H
#define BW_SPARQL_COMMON_CONTEXT_H

#include "base/clock.h"
#include "base/table.h"
#include "graph/graph.h"
#include "sparql/common/query_source.h"

enum { BW_READ_AHEAD = 32 };

typedef struct {
    BwGraph *graph;
    BwInterner local;   // terms that the graph lacks; their ids follow its last
    BwInterner apart;   // see bw_context_set_apart; their ids count down from the highest
    size_t apart_bytes; // charged for those
    BwBuffer scratch;
    double deadline; // by bw_seconds; 0 for none
    size_t memory_limit;
    size_t memory; // charged so far
    BwWatch watch;
    BwId recently_read[BW_READ_AHEAD]; // by the id's last bits
    unsigned ticks;
    const char *stop; // why the query must end as an error, or NULL
} BwContext;

// Equal terms have equal ids. Terms stay valid as long as the context.
BwId bw_context_id(BwContext *context, BwStr encoded);
BwId bw_context_intern(BwContext *context, BwTerm term);
// Saves the search of the graph, for ids that will be compared only with others from this function.
BwId bw_context_set_apart(BwContext *context, BwTerm term);
void bw_context_forget_apart(BwContext *context); // their ids will be given to other terms
static inline BwStr bw_context_encoded(BwContext *context, BwId id) {
    context->recently_read[id % BW_READ_AHEAD] = id;
    if (id <= context->graph->last_id)
        return id ? context->graph->term(context->graph, id) : BW_STR("");
    const uint32_t number = id - context->graph->last_id;
    return number <= bw_interner_count(&context->local)
               ? bw_interner_get(&context->local, number)
               : bw_interner_get(&context->apart, UINT32_MAX - id);
}
static inline BwTerm bw_context_term(BwContext *context, BwId id) {
    return bw_term_decode(bw_context_encoded(context, id));
}

static inline bool bw_context_has_read(const BwContext *context, BwId id) {
    return context->recently_read[id % BW_READ_AHEAD] == id;
}
// Reading a term misses the processor's cache several times. In a tight loop of this, over about
// BW_READ_AHEAD ids that will soon be read, the misses overlap.
static inline void bw_context_expect(BwContext *context, BwId id) {
    if (id && id <= context->graph->last_id)
        __builtin_prefetch(context->graph->term(context->graph, id).data);
}

size_t bw_half_of_memory(void); // of the machine
bool bw_context_check(BwContext *context);
// Every loop calls this. False once the query must stop.
static inline bool bw_tick(BwContext *context) {
    enum { TICKS_PER_CHECK = 1024 };
    context->ticks++;
    return context->ticks % TICKS_PER_CHECK ? !context->stop : bw_context_check(context);
}
// Counts memory that is about to be taken. False, with `stop` set, if that passes the limit.
bool bw_charge(BwContext *context, size_t bytes);
void bw_context_free(BwContext *context);

#endif
