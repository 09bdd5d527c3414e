// The inside of a state: how it finds a shelf's chunks, and what it has made of them.
#ifndef BW_DISK_STATE_H
#define BW_DISK_STATE_H

#include "base/threads.h"
#include "disk/format1.h"
#include "disk/items.h"
#include "disk/pairs.h"

#include <stdatomic.h>

typedef struct {
    const BwBlockRef *ref;
    BwStr bytes;  // decoded, once it is ready; empty if it is damaged
    BwStr *terms; // those of its coded terms that have been asked for
    bool is_ready;
    _Atomic(const BwStr *) ahead; // what another thread has decoded; see ahead.c
} BwChunk;

typedef struct {
    const BwBlockRef *refs;
    size_t count;
    BwChunk chunks[];
} BwRefPage;

// A shelf that is being read. Zeroed, it is not open yet.
typedef struct {
    BwShelf shelf;
    const BwShelfEntry *entry; // NULL if the shelf is empty, or in format 1
    const BwBlockRef *refs;
    size_t count;
    BwRefPage **pages;    // each NULL until it is read
    BwChunk *recent;      // the last that was found
    uint64_t recent_from; // the least number that finds it
} BwDirectory;

// What has been read. All of it lies in the state's arena.
typedef struct {
    BwDirectory values[BW_TABLES];
    BwDirectory pairs[BW_TABLES];
    BwDirectory lists[BW_LISTS][BW_LIST_PARTS];
    BwDirectory **runs; // by twice a run's index, plus a BwOrder; each NULL until it is read
} BwShelves;

struct BwState {
    BwGraph graph;
    const char *name;
    BwMark mark;
    BwStr file; // mapped, up to the end of its commit
    BwFormat1 *format1;
    uint64_t serial;
    uint64_t bytes;
    atomic_bool damaged; // a thread that writes the answer may ask
    BwHead head;
    BwRun *runs;
    const BwShelfEntry *entries;
    size_t entry_count;
    BwArena arena;
    BwShelves read;
    BwChunk **hints[BW_LISTS]; // for each group of items, the chunk that was last used
    ZSTD_DCtx *zstd;
    BwConveyor *ahead; // while other threads decode
    atomic_bool is_ahead_stopping;
    BwArena decoded_ahead;
    BwArena decoded_once;
};

static inline BwStr bw_note_damage(BwState *state) { // gives no bytes
    state->damaged = true;
    return BW_STR("");
}

// Opens the data file that `mark` names. Free the state after a failure too.
int bw_state_open(BwState *state, const char *path, BwMark mark);

// A block's bytes as they are stored. Empty, and noted as damage, if they fail their check.
BwStr bw_state_block(BwState *state, const BwBlockRef *ref);
// Opens `directory` if it is not yet, and gives it.
BwDirectory *bw_state_directory(BwState *state, BwShelf shelf, BwDirectory *directory);
BwRefPage *bw_directory_page(BwState *state, BwDirectory *directory, size_t index);
// The first chunk with a number at or after `from`, made ready; NULL if there is none.
BwChunk *bw_directory_search(BwState *state, BwDirectory *directory, uint64_t from);
static inline BwChunk *bw_directory_find(BwState *state, BwDirectory *directory, uint64_t from) {
    BwChunk *recent = directory->recent;
    return recent && directory->recent_from <= from && from <= recent->ref->last
               ? recent
               : bw_directory_search(state, directory, from);
}
BwStr bw_chunk_bytes(BwState *state, BwShelf shelf, BwChunk *chunk); // makes it ready
// The same bytes for a chunk that is read once. They last until the next call.
BwStr bw_chunk_bytes_once(BwState *state, BwShelf shelf, BwChunk *chunk);
// Empty if it is damaged. It changes nothing of the state, so any thread may call it.
BwStr bw_decode_chunk(const BwState *state, BwShelf shelf, const BwChunk *chunk, BwArena *arena,
                      ZSTD_DCtx **zstd);

#endif
