// Decodes chunks on other threads before a state's reader asks for them. The reader never waits: it
// decodes for itself what is not there yet, and only it notes damage.
#include "disk/state.h"

enum { MOST_DECODERS = 4 };

typedef struct {
    BwState *state;
    BW_VEC(struct Wanted {
        BwChunk *chunk;
        BwShelf shelf;
    })
    wanted;
    atomic_size_t next;
    size_t most_chunks; // of one shelf
    size_t bytes_left;
} Ahead;

typedef struct {
    BwArena arena;
    ZSTD_DCtx *zstd;
} Decoder;

static void want_shelf(Ahead *ahead, BwShelf shelf, BwDirectory *directory) {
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
            BW_APPEND(&state->arena, ahead->wanted, (struct Wanted){&page->chunks[place], shelf});
    }
    ahead->bytes_left -= (ahead->wanted.count - before) * BW_CHUNK_BYTES;
}

static void decode_wanted(void *context, void *batch) {
    Ahead *ahead = context;
    Decoder *decoder = batch;
    bw_arena_expect_much(&decoder->arena);
    for (size_t i; !atomic_load(&ahead->state->is_ahead_stopping) &&
                   (i = atomic_fetch_add(&ahead->next, 1)) < ahead->wanted.count;) {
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
    const Ahead *ahead = context;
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
    Ahead *ahead = bw_arena_alloc(&state->arena, 1, sizeof *ahead);
    *ahead = (Ahead){state, .most_chunks = reads, .bytes_left = most_bytes};
    for (size_t i = 0; i < count; i++) {
        const BwTable table = tables[i].table;
        if (!tables[i].is_list)
            want_shelf(ahead, (BwShelf){BW_OF_PAIRS, 0, table}, &state->read.pairs[table]);
        for (uint8_t part = 0; tables[i].is_list && part < (uint8_t)BW_LIST_PARTS; part++)
            want_shelf(ahead, (BwShelf){BW_OF_LIST, part, table}, &state->read.lists[table][part]);
    }
    state->ahead = bw_conveyor_new(
        (BwSteps){sizeof(Decoder), decode_wanted, keep_decoded, end_decoder, ahead});
    for (size_t i = 0; ahead->wanted.count && i < BW_MIN(bw_job_count(), (size_t)MOST_DECODERS);
         i++)
        bw_conveyor_pass(state->ahead);
}
