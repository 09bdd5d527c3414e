#include "rdf/threaded_sink.h"

#include "base/worker.h"

enum { BATCH_SIZE = 2048 };

typedef struct {
    const raptor_term *terms[4];
    BwNesting nesting;
} Held;

typedef BW_VEC(Held) Statements;

typedef struct {
    BwNodes nodes;
    Statements statements;
} Batch;

struct BwHandover {
    BwSink sink;
    Batch batches[BW_RELAY_BATCHES];
    BwSink *place;
    BwNodes *nodes;
    BwRelay *relay;
    size_t current;
    Statements filling; // apart from the batches, so that the threads write no cache line in common
};

static void hold(void *context, const raptor_statement *statement, BwNesting nesting) {
    BwHandover *handover = context;
    BW_PUSH(handover->filling,
            (Held){{statement->subject, statement->predicate, statement->object, statement->graph},
                   nesting});
}

static void consume(void *context, size_t batch) {
    const BwHandover *handover = context;
    const BwSink sink = handover->sink;
    const Statements statements = handover->batches[batch].statements;
    BW_EACH (held, statements) {
        if (held + 8 < statements.at + statements.count)
            __builtin_prefetch(held[8].terms[2]);
        bw_sink_add(sink, held->terms[0], held->terms[1], held->terms[2], held->terms[3],
                    held->nesting);
    }
}

BwHandover *bw_handover_begin(BwSink *sink, BwNodes *nodes) {
    BwHandover *handover = bw_alloc(1, sizeof *handover);
    *handover = (BwHandover){
        .sink = *sink, .place = sink, .nodes = nodes, .relay = bw_relay_new(consume, handover)};
    *sink = (BwSink){hold, handover};
    nodes->is_held = true;
    return handover;
}

static void close_batch(BwHandover *handover) {
    handover->nodes->is_held = false;
    handover->batches[handover->current] = (Batch){*handover->nodes, handover->filling};
    *handover->nodes = (BwNodes){.world = handover->nodes->world};
}

void bw_handover_mark(BwHandover *handover) {
    if (!handover || handover->filling.count < BATCH_SIZE)
        return;
    close_batch(handover);
    handover->current = bw_relay_pass(handover->relay);
    Batch *next = &handover->batches[handover->current];
    bw_nodes_clear(&next->nodes);
    *handover->nodes = (BwNodes){handover->nodes->world, next->nodes.arena, next->nodes.uris, true};
    handover->filling = (Statements){next->statements.at, 0, next->statements.capacity};
}

void bw_handover_end(BwHandover *handover) {
    if (!handover)
        return;
    close_batch(handover);
    bw_relay_finish(handover->relay);
    for (size_t i = 0; i < BW_RELAY_BATCHES; i++) {
        bw_nodes_free(&handover->batches[i].nodes);
        free(handover->batches[i].statements.at);
    }
    *handover->place = handover->sink;
    free(handover);
}
