#include "base/loop.h"

#include "base/threads.h"

typedef struct {
    BwSlice slice;
    BwArena arena;
    _Alignas(max_align_t) char state[];
} Batch;

static void work(void *context, void *batch) {
    const BwLoop *loop = context;
    loop->work(loop->context, &((Batch *)batch)->slice);
}

static void take(void *context, void *batch) {
    const BwLoop *loop = context;
    BwSlice *slice = &((Batch *)batch)->slice;
    for (size_t i = 0; loop->found && i < slice->found.count; i++)
        BW_PUSH(*loop->found, slice->found.at[i]);
    if (loop->take)
        loop->take(loop->context, slice);
    slice->given.count = slice->found.count = 0;
    bw_arena_clear(&slice->scratch);
}

static void end(void *context, void *ended) {
    const BwLoop *loop = context;
    Batch *batch = ended;
    if (loop->end)
        loop->end(batch->state);
    if (loop->arena)
        bw_arena_adopt(loop->arena, &batch->arena);
    bw_arena_free(&batch->slice.scratch);
    free(batch->slice.given.at);
    free(batch->slice.found.at);
}

void bw_loop(BwLoop loop) {
    if (!loop.count)
        return;
    const bool is_shared = !loop.is_serial && loop.count > loop.grain && bw_job_count() > 1;
    const BwSteps steps = {sizeof(Batch) + loop.state_size, work, take, end, &loop};
    BwConveyor *conveyor = is_shared ? bw_conveyor_new(steps) : NULL;
    Batch *only = is_shared ? NULL : bw_alloc(1, steps.size);
    for (size_t start = 0; start < loop.count; start += loop.grain) {
        Batch *batch = is_shared ? bw_conveyor_batch(conveyor) : only;
        batch->slice.start = start;
        batch->slice.end = BW_MIN(start + loop.grain, loop.count);
        batch->slice.arena = is_shared ? &batch->arena : loop.arena;
        batch->slice.state = batch->state;
        if (loop.give)
            loop.give(loop.context, &batch->slice);
        if (is_shared)
            bw_conveyor_pass(conveyor);
        else {
            work(&loop, batch);
            take(&loop, batch);
        }
    }
    if (is_shared)
        bw_conveyor_free(conveyor);
    else
        end(&loop, only);
    free(only);
}

void bw_free_buffer_state(void *state) {
    free(((BwBuffer *)state)->data);
}

void bw_slice_intern(BwSlice *slice, const char *bytes, BwInterner *interner) {
    enum { AHEAD = 8 };
    for (size_t i = 0; i < slice->found.count; i++) {
        BwEntry *found = &slice->found.at[i];
        const BwStr string = {bytes, found->value};
        if (i + AHEAD < slice->found.count)
            bw_interner_expect(interner, (uint32_t)found[AHEAD].key);
        found->value = string.size ? bw_intern_hashed(interner, string, (uint32_t)found->key) : 0;
        bytes += string.size;
    }
}
