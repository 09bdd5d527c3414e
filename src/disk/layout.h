// What a store keeps in its one LMDB tree, and how a state reads it. docs/store.md has the format.
#ifndef BW_DISK_LAYOUT_H
#define BW_DISK_LAYOUT_H

#include "disk/disk.h"

#include <endian.h>
#include <lmdb.h>

typedef enum { BW_OF_VALUES = 1, BW_OF_PAIRS, BW_OF_LIST, BW_OF_RUN, BW_OF_STORE } BwShelfKind;

// The parts of a list. Its index is two sets of (hash, number): a commit adds to the small one, so
// that it does not rewrite a page for each item, and now and then moves that into the large one.
enum { BW_ITEMS, BW_SETTLED_HASHES, BW_RECENT_HASHES };
// The parts of a run are its two orders, and then a set for each bit of a count: set n has the
// pairs whose number of repeats has bit n.
enum { BW_FIRST_REPEAT_BIT = 2, BW_REPEAT_BITS = 32 };
enum { BW_HEAD, BW_RUN_LIST }; // the store's own two records

enum { BW_TERMS = BW_TABLES, BW_LISTS }; // the dictionary is one more list

// The records whose keys differ only in their last number.
typedef struct {
    BwShelfKind kind;
    uint8_t part;
    uint64_t group; // a table, or a run's graph and predicate
} BwShelf;

typedef struct {
    uint8_t bytes[18];
    size_t size;
} BwKey;

static inline BwKey bw_key(BwShelf shelf, uint64_t number) {
    const uint64_t words[2] = {htobe64(shelf.group), htobe64(number)};
    const size_t width = shelf.kind == BW_OF_RUN ? 8 : 1;
    BwKey key = {{(uint8_t)shelf.kind}, width + 10};
    memcpy(key.bytes + 1, (const char *)words + 8 - width, width);
    key.bytes[1 + width] = shelf.part;
    memcpy(key.bytes + 2 + width, &words[1], 8);
    return key;
}

typedef struct {
    uint64_t number;
    BwStr bytes;
} BwShelved;

// The shelf's first record at or after `from`, or with MDB_NEXT the one after the cursor. Gives 0,
// MDB_NOTFOUND or an error.
int bw_shelf_get(MDB_cursor *cursor, BwShelf shelf, uint64_t from, MDB_cursor_op step,
                 BwShelved *found);

// A set's records are sorted arrays of pairs. Each is keyed by its last pair, but the set's final
// one may be keyed by UINT64_MAX. These many fill a page of 4 KiB.
enum { BW_CHUNK_PAIRS = 510 };
static inline BwPairs bw_pairs_of(BwStr bytes) {
    const BwStoredPair *at = (const BwStoredPair *)bytes.data;
    return (BwPairs){at, at + bytes.size / sizeof *at};
}

// A list's records are keyed by the pair of their last and first items' numbers. Each holds a
// 16-bit offset for every item, then the items with a NUL after each. Only an item that stands
// alone makes one larger than this, which fills four pages.
enum { BW_CHUNK_BYTES = 4 * 4096 - 16 };
typedef uint16_t BwItemOffset __attribute__((aligned(1), may_alias));

// Its data is NULL if the record is damaged.
static inline BwStr bw_chunk_item(const BwShelved *chunk, uint32_t number) {
    const BwItemOffset *offsets = (const BwItemOffset *)chunk->bytes.data;
    const size_t index = number - bw_second(chunk->number);
    const bool is_last = number == bw_first(chunk->number);
    if ((index + 2 - is_last) * sizeof *offsets > chunk->bytes.size)
        return (BwStr){0};
    const size_t start = offsets[index];
    const size_t end = is_last ? chunk->bytes.size : offsets[index + 1];
    if (start >= end || end > chunk->bytes.size || chunk->bytes.data[end - 1])
        return (BwStr){0};
    return (BwStr){chunk->bytes.data + start, end - start - 1};
}

typedef struct {
    struct {
        uint32_t count;
        uint32_t settled; // the hashes of later items are among the recent ones
    } lists[BW_LISTS];
} BwHead;

// Where the chunks of a set are. It covers the start of the set, and grows a little whenever a
// search has to ask LMDB.
typedef struct {
    BwKeys bounds;
    BW_VEC(struct BwKnownChunk {
        const BwStoredPair *at;
        uint32_t count;
        bool checked;
    })
    chunks;
    bool complete;
} BwDirectory;

typedef struct BwItemPage BwItemPage;
typedef struct BwOpenFile BwOpenFile;

struct BwState {
    BwGraph graph;
    BwDisk *disk;
    const char *name;
    BwOpenFile *file; // NULL before the first commit
    int reading_lock; // see BwDataFile.unlisted; otherwise -1
    MDB_txn *txn;
    MDB_cursor *cursor;
    uint64_t serial;
    uint64_t bytes;
    bool damaged;
    BwHead head;
    BwArena arena; // of all that follows
    BwDirectory pairs[BW_TABLES];
    BwDirectory hashes[BW_LISTS][2];
    BwMap run_directories; // a run's key to the index + 1 of its two
    BW_VEC(BwDirectory *) directories;
    BwItemPage **pages[BW_LISTS];
};

// Makes a new state readable. It is empty if it has no cursor.
void bw_state_start(BwState *state);
void bw_state_stop(BwState *state);
uint32_t bw_state_find(BwState *state, BwTable list, BwStr item); // 0 if it was never interned
// Like BwGraph.stretch, for any set. `directory` may be NULL.
BwPairs bw_state_stretch(BwState *state, BwShelf set, BwDirectory *directory, uint64_t from);

static inline BwPairs bw_pairs_in(const BwKeys *keys) {
    return keys->count ? (BwPairs){keys->at, keys->at + keys->count} : (BwPairs){0};
}
// The smaller of their first pairs. At most one of them is empty.
static inline uint64_t bw_least_of(BwPairs a, BwPairs b) {
    return a.at == a.end ? *b.at : b.at == b.end ? *a.at : BW_MIN(*a.at, *b.at);
}
// Those from `first` to `last`, both included.
static inline BwPairs bw_pairs_between(BwPairs pairs, uint64_t first, uint64_t last) {
    pairs.at = bw_pairs_from(pairs, first);
    if (last != UINT64_MAX)
        pairs.end = bw_pairs_from(pairs, last + 1);
    return pairs;
}

#endif
