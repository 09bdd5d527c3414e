// Decodes chunks on other threads before a state's reader asks for them. The reader never waits: it
// decodes for itself what is not there yet, and only it notes damage.
#include "disk/state.h"

#include "base/threads.h"

enum { MOST_DECODERS = 4 };

typedef struct BwAhead {
    BwState *state;
    BW_VEC(struct Wanted {
        BwChunk *chunk;
        BwShelf shelf;
    })
    wanted;
    atomic_size_t next;
    size_t most_chunks; // of one shelf
    size_t bytes_left;
    BwConveyor *conveyor;
} BwAhead;

typedef struct {
    BwArena arena;
    ZSTD_DCtx *zstd;
} Decoder;

static void want_shelf(BwAhead *ahead, BwShelf shelf, BwDirectory *directory) {
    BwState *state = ahead->state;
    bw_state_directory(state, shelf, directory);
    const size_t before = ahead->wanted.count;
    const size_t most = BW_MIN(ahead->most_chunks, ahead->bytes_left / BW_CHUNK_BYTES);
    for (size_t i = 0; i < directory->count; i++) {
        BwRefPage *page = bw_directory_page(state, directory, i);
        if (ahead->wanted.count - before + page->count > most) {
            ahead->wanted.count = before;
            return;
        }
        for (size_t place = 0; place < page->count; place++)
            BW_PUSH(ahead->wanted, (struct Wanted){&page->chunks[place], shelf});
    }
    ahead->bytes_left -= (ahead->wanted.count - before) * BW_CHUNK_BYTES;
}

static void decode_wanted(void *context, void *batch) {
    BwAhead *ahead = context;
    Decoder *decoder = batch;
    bw_arena_expect_much(&decoder->arena);
    for (size_t i; (i = atomic_fetch_add(&ahead->next, 1)) < ahead->wanted.count;) {
        const struct Wanted *wanted = &ahead->wanted.at[i];
        if (atomic_load(&wanted->chunk->ahead))
            continue;
        BwStr *bytes = bw_arena_take(&decoder->arena, sizeof *bytes);
        *bytes = bw_decode_chunk(ahead->state, wanted->shelf, wanted->chunk, &decoder->arena,
                                 &decoder->zstd);
        atomic_store(&wanted->chunk->ahead, bytes);
    }
}

static void keep_decoded(void *context, void *batch) {
    const BwAhead *ahead = context;
    bw_arena_adopt(&ahead->state->decoded_ahead, &((Decoder *)batch)->arena);
}

static void end_decoder(void *context, void *batch) {
    (void)context;
    ZSTD_freeDCtx(((Decoder *)batch)->zstd);
}

void bw_state_read_ahead(BwState *state, const BwExpected *tables, size_t count, size_t reads,
                         size_t most_bytes) {
    if (bw_job_count() == 1 || state->format1 || state->ahead)
        return;
    BwAhead *ahead = state->ahead = bw_alloc(1, sizeof *ahead);
    *ahead = (BwAhead){state, .most_chunks = reads, .bytes_left = most_bytes};
    for (size_t i = 0; i < count; i++) {
        const BwTable table = tables[i].table;
        if (!tables[i].is_list)
            want_shelf(ahead, (BwShelf){BW_OF_PAIRS, 0, table}, &state->read.pairs[table]);
        for (uint8_t part = 0; tables[i].is_list && part < (uint8_t)BW_LIST_PARTS; part++)
            want_shelf(ahead, (BwShelf){BW_OF_LIST, part, table}, &state->read.lists[table][part]);
    }
    ahead->conveyor = bw_conveyor_new(
        (BwSteps){sizeof(Decoder), decode_wanted, keep_decoded, end_decoder, ahead});
    for (size_t i = 0; ahead->wanted.count && i < BW_MIN(bw_job_count(), (size_t)MOST_DECODERS);
         i++)
        bw_conveyor_pass(ahead->conveyor);
}

void bw_state_stop_ahead(BwState *state) {
    BwAhead *ahead = state->ahead;
    if (!ahead)
        return;
    atomic_store(&ahead->next, ahead->wanted.count);
    bw_conveyor_free(ahead->conveyor);
    free(ahead->wanted.at);
    free(ahead);
    state->ahead = NULL;
}
