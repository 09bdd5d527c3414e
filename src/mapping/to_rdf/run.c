// A batch is mapped into a part of the sink. Whether a shared statement is made depends on all the
// works before, so those are held as they are, and put to the caller's mapper in their turn.
#include "mapping/to_rdf/run.h"

#include "base/threads.h"

enum { BATCH_WEIGHT = 1 << 15, MOST_REMEMBERED = 1 << 14 };

typedef enum { OWN, SHARED, EDITOR, OF_EDITOR } HeldKind;

typedef struct {
    HeldKind kind;
    BwNesting nesting;
    size_t offset; // of the part's bytes that come after it
    uint64_t key;  // of an EDITOR, which has no terms
    const raptor_term *subject;
    const raptor_term *predicate;
    const raptor_term *object;
} Held;

typedef struct {
    const BwMapRun *run;
    BwArena arena;
    BW_VEC(const void *) items;
    size_t weight;
    BwMapper mapper;
    BwSink part; // zeroed if the sink has none, and all statements are held
    BwOutput bytes;
    BW_VEC(Held) held;
    BwNodes nodes;
    BwMap seen; // what this batch has held before, in its earlier uses too
} Batch;

struct BwMapRun {
    BwMapper *mapper;
    BwMapper settings; // a copy that no thread changes
    BwMapItem map;
    const void *context;
    BwConveyor *conveyor; // NULL if the mapper does all itself
    BwArena arena;        // then the items'
};

static void hold(Batch *batch, Held held) {
    // A key alone seldom makes a statement, and its place among the bytes does not matter.
    if (batch->part.add && held.kind != EDITOR)
        batch->run->settings.sink.parts->cut(batch->part.context);
    held.offset = batch->bytes.buffer.size;
    BW_PUSH(batch->held, held);
}

static bool note_editor(void *context, uint64_t key) {
    Batch *batch = context;
    const bool is_new = bw_map_first_visit(&batch->seen, key);
    if (is_new || batch->run->settings.wants_editor)
        hold(batch, (Held){EDITOR, .key = key});
    return is_new;
}

static void add_statement(void *context, const raptor_statement *statement, BwNesting nesting) {
    Batch *batch = context;
    const BwMapper *mapper = &batch->mapper;
    const bool is_shared = mapper->is_sharing && !batch->run->settings.wants_editor;
    const HeldKind kind = mapper->is_at_editor ? OF_EDITOR : is_shared ? SHARED : OWN;
    if (kind == OWN && batch->part.add) {
        batch->part.add(batch->part.context, statement, nesting);
        return;
    }
    const BwTermId predicate = bw_term_id(batch->nodes.world, statement->predicate);
    if (kind == SHARED &&
        !bw_map_first_visit(&batch->seen,
                            bw_statement_hash(statement->subject, predicate, statement->object)))
        return;
    hold(batch, (Held){kind, nesting, .subject = bw_node_copy(&batch->nodes, statement->subject),
                       .predicate = bw_node_copy(&batch->nodes, statement->predicate),
                       .object = bw_node_copy(&batch->nodes, statement->object)});
}

static void map_batch(void *context, void *filled) {
    const BwMapRun *run = context;
    Batch *batch = filled;
    if (batch->seen.count > MOST_REMEMBERED)
        bw_map_free(&batch->seen);
    bw_nodes_clear(&batch->nodes);
    BW_EACH (item, batch->items)
        run->map(run->context, &batch->mapper, *item);
    if (batch->part.add)
        run->settings.sink.parts->cut(batch->part.context);
}

static void join_up_to(const Batch *batch, size_t *joined, size_t offset) {
    const BwSink sink = batch->run->settings.sink;
    if (offset > *joined)
        sink.parts->join(sink.context,
                         (BwStr){batch->bytes.buffer.data + *joined, offset - *joined});
    *joined = offset;
}

static void take_batch(void *context, void *mapped) {
    BwMapper *mapper = ((const BwMapRun *)context)->mapper;
    Batch *batch = mapped;
    size_t joined = 0;
    bool wants_editor = false;
    mapper->is_sharing = true;
    BW_EACH (held, batch->held) {
        if (held->kind == EDITOR) {
            wants_editor = bw_mapper_wants_editor(mapper, held->key);
            continue;
        }
        join_up_to(batch, &joined, held->offset);
        if (held->kind == OWN)
            bw_sink_add(mapper->sink, held->subject, held->predicate, held->object, NULL,
                        held->nesting);
        else if (held->kind == SHARED || wants_editor)
            bw_mapper_add(mapper, held->subject, bw_term_id(batch->nodes.world, held->predicate),
                          held->object);
    }
    mapper->is_sharing = false;
    join_up_to(batch, &joined, batch->bytes.buffer.size);
    batch->items.count = batch->held.count = batch->weight = batch->bytes.buffer.size = 0;
    bw_arena_clear(&batch->arena);
}

static void free_batch(void *context, void *ended) {
    const BwMapRun *run = context;
    Batch *batch = ended;
    if (batch->part.add)
        run->settings.sink.parts->close(batch->part.context);
    bw_arena_free(&batch->arena);
    bw_mapper_free(&batch->mapper);
    bw_nodes_free(&batch->nodes);
    bw_map_free(&batch->seen);
    free((void *)batch->items.at);
    free(batch->bytes.buffer.data);
    free(batch->held.at);
}

static Batch *next_batch(BwMapRun *run) {
    Batch *batch = bw_conveyor_batch(run->conveyor);
    if (batch->run)
        return batch;
    const BwMapper *settings = &run->settings;
    batch->run = run;
    batch->nodes.world = settings->nodes.world;
    batch->mapper = (BwMapper){.sink = {add_statement, batch, NULL},
                               .vocabulary = settings->vocabulary,
                               .base = settings->base,
                               .wants_editor = note_editor,
                               .context = batch,
                               .nodes.world = settings->nodes.world};
    if (settings->sink.parts)
        batch->part = settings->sink.parts->open(settings->sink.context, &batch->bytes);
    return batch;
}

BwMapRun *bw_map_run_begin(BwMapper *mapper, BwMapItem map, const void *context) {
    BwMapRun *run = bw_alloc(1, sizeof *run);
    *run = (BwMapRun){mapper, *mapper, map, .context = context};
    // `more` steers the mapper as it goes.
    if (!mapper->more && (mapper->sink.parts || bw_job_count() > 1))
        run->conveyor =
            bw_conveyor_new((BwSteps){sizeof(Batch), map_batch, take_batch, free_batch, run});
    return run;
}

BwArena *bw_map_run_arena(BwMapRun *run) {
    return run->conveyor ? &next_batch(run)->arena : &run->arena;
}

void bw_map_run_add(BwMapRun *run, const void *item, size_t weight) {
    if (!run->conveyor) {
        run->map(run->context, run->mapper, item);
        bw_arena_clear(&run->arena);
        return;
    }
    Batch *batch = next_batch(run);
    BW_PUSH(batch->items, item);
    batch->weight += weight;
    if (batch->weight >= BATCH_WEIGHT)
        bw_conveyor_pass(run->conveyor);
}

void bw_map_run_end(BwMapRun *run) {
    if (run->conveyor) {
        next_batch(run);
        bw_conveyor_pass(run->conveyor);
        bw_conveyor_free(run->conveyor);
    }
    bw_arena_free(&run->arena);
    free(run);
}

void bw_map_record_item(const void *context, BwMapper *mapper, const void *item) {
    (void)context;
    bw_map_record(mapper, item);
}

void bw_map_entity_item(const void *context, BwMapper *mapper, const void *item) {
    (void)context;
    bw_map_entity(mapper, item);
}
