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

struct BwThreadedSink {
    BwSink sink;
    Batch batches[BW_WORKER_BATCHES];
    BwSink *place;
    BwNodes *nodes;
    BwWorker *worker;
    size_t current;
    Statements filling; // apart from the batches, so that the threads write no cache line in common
};

static void hold(void *context, const raptor_statement *statement, BwNesting nesting) {
    BwThreadedSink *threaded = context;
    BW_PUSH(threaded->filling,
            (Held){{statement->subject, statement->predicate, statement->object, statement->graph},
                   nesting});
}

static void consume(void *context, size_t batch) {
    const BwThreadedSink *threaded = context;
    const BwSink sink = threaded->sink;
    const Statements statements = threaded->batches[batch].statements;
    BW_EACH (held, statements) {
        if (held + 8 < statements.at + statements.count)
            __builtin_prefetch(held[8].terms[2]);
        bw_sink_add(sink, held->terms[0], held->terms[1], held->terms[2], held->terms[3],
                    held->nesting);
    }
}

BwThreadedSink *bw_threaded_sink_begin(BwSink *sink, BwNodes *nodes) {
    BwThreadedSink *threaded = bw_alloc(1, sizeof *threaded);
    *threaded = (BwThreadedSink){
        .sink = *sink, .place = sink, .nodes = nodes, .worker = bw_worker_new(consume, threaded)};
    *sink = (BwSink){hold, threaded};
    nodes->is_held = true;
    return threaded;
}

static void close_batch(BwThreadedSink *threaded) {
    threaded->nodes->is_held = false;
    threaded->batches[threaded->current] = (Batch){*threaded->nodes, threaded->filling};
    *threaded->nodes = (BwNodes){.world = threaded->nodes->world};
}

void bw_threaded_sink_mark(BwThreadedSink *threaded) {
    if (!threaded || threaded->filling.count < BATCH_SIZE)
        return;
    close_batch(threaded);
    threaded->current = bw_worker_pass(threaded->worker);
    Batch *next = &threaded->batches[threaded->current];
    bw_nodes_clear(&next->nodes);
    *threaded->nodes = (BwNodes){threaded->nodes->world, next->nodes.arena, next->nodes.uris, true};
    threaded->filling = (Statements){next->statements.at, 0, next->statements.capacity};
}

void bw_threaded_sink_end(BwThreadedSink *threaded) {
    if (!threaded)
        return;
    close_batch(threaded);
    bw_worker_finish(threaded->worker);
    for (size_t i = 0; i < BW_WORKER_BATCHES; i++) {
        bw_nodes_free(&threaded->batches[i].nodes);
        free(threaded->batches[i].statements.at);
    }
    *threaded->place = threaded->sink;
    free(threaded);
}
