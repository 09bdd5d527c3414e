#include "base/loop.h"

#include "base/pool.h"

typedef struct {
    BwPiece piece;
    BwArena arena;
    _Alignas(max_align_t) char state[];
} Batch;

static void work(void *context, void *batch) {
    const BwLoop *loop = context;
    loop->work(loop->context, &((Batch *)batch)->piece);
}

static void take(void *context, void *batch) {
    const BwLoop *loop = context;
    BwPiece *piece = &((Batch *)batch)->piece;
    for (size_t i = 0; loop->found && i < piece->found.count; i++)
        BW_PUSH(*loop->found, piece->found.at[i]);
    if (loop->take)
        loop->take(loop->context, piece);
    piece->given.count = piece->found.count = 0;
    bw_arena_clear(&piece->scratch);
}

static void end(void *context, void *ended) {
    const BwLoop *loop = context;
    Batch *batch = ended;
    if (loop->end)
        loop->end(batch->state);
    if (loop->arena)
        bw_arena_adopt(loop->arena, &batch->arena);
    bw_arena_free(&batch->piece.scratch);
    free(batch->piece.given.at);
    free(batch->piece.found.at);
}

void bw_loop(BwLoop loop) {
    if (!loop.count)
        return;
    const bool is_shared = !loop.is_serial && loop.count > loop.grain && bw_job_count() > 1;
    const BwSteps steps = {sizeof(Batch) + loop.state_size, work, take, end, &loop};
    BwPipeline *pipeline = is_shared ? bw_pipeline_new(steps) : NULL;
    Batch *only = is_shared ? NULL : bw_alloc(1, steps.size);
    for (size_t start = 0; start < loop.count; start += loop.grain) {
        Batch *batch = is_shared ? bw_pipeline_batch(pipeline) : only;
        batch->piece.start = start;
        batch->piece.end = BW_MIN(start + loop.grain, loop.count);
        batch->piece.arena = is_shared ? &batch->arena : loop.arena;
        batch->piece.state = batch->state;
        if (loop.give)
            loop.give(loop.context, &batch->piece);
        if (is_shared)
            bw_pipeline_pass(pipeline);
        else {
            work(&loop, batch);
            take(&loop, batch);
        }
    }
    if (is_shared)
        bw_pipeline_free(pipeline);
    else
        end(&loop, only);
    free(only);
}

void bw_free_buffer_state(void *state) {
    free(((BwBuffer *)state)->data);
}

void bw_piece_intern(BwPiece *piece, const char *bytes, BwInterner *interner) {
    enum { AHEAD = 8 };
    for (size_t i = 0; i < piece->found.count; i++) {
        BwEntry *found = &piece->found.at[i];
        const BwStr string = {bytes, found->value};
        if (i + AHEAD < piece->found.count)
            bw_interner_expect(interner, (uint32_t)found[AHEAD].key);
        found->value = string.size ? bw_intern_hashed(interner, string, (uint32_t)found->key) : 0;
        bytes += string.size;
    }
}
