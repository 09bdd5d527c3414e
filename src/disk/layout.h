// What a store's data file holds. docs/store-format.md has the format.
#ifndef BW_DISK_LAYOUT_H
#define BW_DISK_LAYOUT_H

#include "disk/disk.h"

#define BW_DATA_SIGNATURE "bibweave data 2\n"

typedef enum { BW_OF_VALUES = 1, BW_OF_PAIRS, BW_OF_LIST, BW_OF_RUN } BwShelfKind;

// The parts of a list. Its index is two sets of (hash, number): a commit adds to the small one, so
// that it does not rewrite a chunk for each item, and now and then moves that into the large one.
enum { BW_ITEMS, BW_SETTLED_HASHES, BW_RECENT_HASHES, BW_LIST_PARTS };
// The parts of a run are its two orders, and then a set for each bit of a count: set n has the
// pairs whose number of repeats has bit n.
enum {
    BW_FIRST_REPEAT_BIT = 2,
    BW_REPEAT_BITS = 32,
    BW_RUN_PARTS = BW_FIRST_REPEAT_BIT + BW_REPEAT_BITS
};

enum { BW_TERMS = BW_TABLES, BW_LISTS }; // the dictionary is one more list

// A shelf is a row of chunks, in the order of their numbers. A chunk of values or of pairs is
// numbered by its last key or pair, and one of a list by the pair of its last and first items'
// numbers.
typedef struct {
    BwShelfKind kind;
    uint8_t part;
    uint64_t group; // a table, or a run's graph and predicate
} BwShelf;

static inline int bw_compare_shelves(BwShelf a, BwShelf b) {
    return a.kind != b.kind     ? BW_ORDER(a.kind, b.kind)
           : a.group != b.group ? BW_ORDER(a.group, b.group)
                                : BW_ORDER(a.part, b.part);
}

// Every block of the file is reached through one of these, so none is read unchecked. A shelf's
// directory is an array of them that leads to pages, and a page is one that leads to chunks.
typedef struct __attribute__((packed, may_alias)) {
    uint64_t last; // the number of the last chunk that it leads to
    uint64_t offset;
    uint64_t size;
    uint32_t check; // the low half of the block's XXH3
} BwBlockRef;

typedef struct __attribute__((packed, may_alias)) {
    uint8_t kind;
    uint8_t part;
    uint64_t group;
    uint64_t bytes; // of all its blocks
    BwBlockRef directory;
} BwShelfEntry;

static inline BwShelf bw_shelf_of(const BwShelfEntry *entry) {
    return (BwShelf){(BwShelfKind)entry->kind, entry->part, entry->group};
}

typedef struct {
    struct {
        uint32_t count;
        uint32_t settled; // the hashes of later items are among the recent ones
    } lists[BW_LISTS];
} BwHead;

// The start of a commit's last block. Its runs follow, and then its shelves' entries, both in
// order.
typedef struct {
    BwHead head;
    uint64_t run_count;
} BwRoot;

// What the file `format` says.
typedef struct {
    uint32_t version;
    uint32_t generation; // 0 before the first commit
    BwBlockRef root;     // from version 2 on
} BwMark;

#endif
