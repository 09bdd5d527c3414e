// Hashing, hash tables, sorting and disjoint sets. Zeroed tables are empty.
#ifndef BW_BASE_TABLE_H
#define BW_BASE_TABLE_H

#include "base/str.h"

// These values are part of minted IRIs and of stores, so they never change. A small seed does not
// keep short texts apart: "pal" with one hashes as "pan" with another. bw_combine does.
uint64_t bw_hash(BwStr bytes, uint64_t seed);
static inline uint64_t bw_hash_text(const char *text, uint64_t seed) {
    return bw_hash(bw_str(text), seed);
}
static inline uint64_t bw_mix(uint64_t value) {
    value = (value ^ (value >> 32)) * 0x9E3779B97F4A7C15U;
    value = (value ^ (value >> 29)) * 0xBF58476D1CE4E5B9U;
    return value ^ (value >> 32);
}
static inline uint64_t bw_combine(uint64_t a, uint64_t b) {
    return bw_mix(bw_mix(a + 1) + b);
}

// Two numbers in one, which sorts by the first and then by the second.
static inline uint64_t bw_pair(uint32_t first, uint32_t second) {
    return (uint64_t)first << 32 | second;
}
static inline uint32_t bw_first(uint64_t pair) {
    return (uint32_t)(pair >> 32);
}
static inline uint32_t bw_second(uint64_t pair) {
    return (uint32_t)pair;
}

typedef struct {
    uint64_t key;
    uint64_t value;
} BwEntry;
typedef BW_VEC(BwEntry) BwEntries;

// Numbers to numbers. A missing key has the value 0.
typedef struct {
    BwEntry *slots;
    size_t count;
    size_t capacity;
    uint64_t value_of_zero;
    BwBacking *backing; // it is set while the map is empty, and outlasts freeing
} BwMap;

uint64_t bw_map_get(const BwMap *map, uint64_t key);
uint64_t *bw_map_at(BwMap *map, uint64_t key); // adds the key; valid until the next addition
static inline bool bw_map_first_visit(BwMap *map, uint64_t key) {
    return (*bw_map_at(map, key))++ == 0;
}
void bw_map_free(BwMap *map);

// Byte strings to dense numbers from 1. It keeps a copy of each, with a NUL after it.
typedef struct {
    BwArena arena;
    BW_VEC(const char *) strings;
    uint64_t *slots;
    size_t capacity;
    // Backs `slots`, as the arena's backing does `strings`. Both are set while it is empty, and
    // outlast freeing.
    BwBacking *tables;
} BwInterner;

// A slot that is in use is the pair of this and the string's number.
static inline uint32_t bw_interner_hash(BwStr bytes) {
    return (uint32_t)bw_hash(bytes, 0);
}
uint32_t bw_intern(BwInterner *interner, BwStr bytes);
// The same with its bw_interner_hash, which another thread may have worked out.
uint32_t bw_intern_hashed(BwInterner *interner, BwStr bytes, uint32_t hash);
// For a loop that will soon intern a string with this hash.
static inline void bw_interner_expect(const BwInterner *interner, uint32_t hash) {
    if (interner->capacity)
        __builtin_prefetch(&interner->slots[hash & (interner->capacity - 1)]);
}
uint32_t bw_interner_find(const BwInterner *interner, BwStr bytes); // 0 if absent
static inline size_t bw_interner_count(const BwInterner *interner) {
    return interner->strings.count;
}
static inline BwStr bw_interned(const char *data) { // one of an interner's `strings`
    uint32_t size = 0;
    memcpy(&size, data - sizeof size, sizeof size);
    return (BwStr){data, size};
}
static inline BwStr bw_interner_get(const BwInterner *interner, uint32_t number) {
    return bw_interned(interner->strings.at[number - 1]);
}
void bw_interner_close(BwInterner *interner); // it keeps its strings, but finds and interns no more
void bw_interner_append(BwInterner *closed, BwStr bytes); // even if it has them already
void bw_interner_free(BwInterner *interner);

void bw_sort_keys(uint64_t *keys, size_t count);
void bw_keys_drop_repeats(BwKeys *sorted);
void bw_keys_sort_unique(BwKeys *keys);
// The numbers from 1 to `last` that are marked. The caller frees them.
BwKeys bw_keys_of_marks(const bool *marks, size_t last);
size_t bw_keys_lower_bound(const BwKeys *sorted, uint64_t key); // how many are less than it
static inline bool bw_keys_contain(const BwKeys *sorted, uint64_t key) {
    const size_t place = bw_keys_lower_bound(sorted, key);
    return place < sorted->count && sorted->at[place] == key;
}
void bw_sort_entries(BwEntries *entries); // by key; stable
// The end of the run of equal keys that starts at `start`.
size_t bw_entries_run_end(const BwEntries *entries, size_t start);

// Disjoint sets over 0..count-1. The smallest member leads its set. The caller frees the array.
uint32_t *bw_sets_new(size_t count);
uint32_t bw_sets_find(uint32_t *sets, uint32_t member);
uint32_t bw_sets_join(uint32_t *sets, uint32_t a, uint32_t b); // returns the leader

#endif
