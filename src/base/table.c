#include "base/table.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t bw_hash(BwStr bytes, uint64_t seed) {
    return XXH3_64bits_withSeed(bytes.data, bytes.size, seed);
}

static void *new_slots(BwBacking *backing, size_t count, size_t size) {
    enum { MOST_AT_ONCE = 1 << 25 }; // a larger table may lie in a file
    void *slots = bw_backed_alloc(backing, count, size);
    if (!backing || count * size <= MOST_AT_ONCE)
        bw_expect_writes(slots, count * size);
    return slots;
}

static BwEntry *map_slot(const BwMap *map, uint64_t key) {
    size_t i = bw_mix(key) & (map->capacity - 1);
    while (map->slots[i].key && map->slots[i].key != key)
        i = (i + 1) & (map->capacity - 1);
    return &map->slots[i];
}

uint64_t bw_map_get(const BwMap *map, uint64_t key) {
    if (!key)
        return map->value_of_zero;
    return map->capacity ? map_slot(map, key)->value : 0;
}

uint64_t *bw_map_at(BwMap *map, uint64_t key) {
    if (!key)
        return &map->value_of_zero;
    if (map->count * 3 >= map->capacity * 2) {
        const BwMap old = *map;
        map->capacity = old.capacity ? old.capacity * 2 : 16;
        map->slots = new_slots(map->backing, map->capacity, sizeof *map->slots);
        for (size_t i = 0; i < old.capacity; i++) {
            if (old.slots[i].key)
                *map_slot(map, old.slots[i].key) = old.slots[i];
        }
        bw_backed_free(old.backing, old.slots, old.capacity, sizeof *old.slots);
    }
    BwEntry *slot = map_slot(map, key);
    map->count += !slot->key;
    slot->key = key;
    return &slot->value;
}

void bw_map_free(BwMap *map) {
    bw_backed_free(map->backing, map->slots, map->capacity, sizeof *map->slots);
    *map = (BwMap){.backing = map->backing};
}

// A slot holds 32 bits of the hash above the string's number, so growing reads no string.
static uint64_t *interner_slot(const BwInterner *interner, BwStr bytes, uint32_t hash) {
    for (size_t i = hash;; i++) {
        uint64_t *slot = &interner->slots[i & (interner->capacity - 1)];
        if (!*slot || (*slot >> 32 == hash &&
                       bw_str_equal(bw_interner_get(interner, (uint32_t)*slot), bytes)))
            return slot;
    }
}

static void grow_strings(BwInterner *interner, size_t capacity) {
    const size_t width = sizeof *interner->strings.at;
    const char **old = interner->strings.at;
    BwBacking *backing = interner->arena.backing;
    if (backing) {
        interner->strings.at = bw_backed_alloc(backing, capacity, width);
        if (old)
            memcpy((void *)interner->strings.at, (const void *)old,
                   interner->strings.count * width);
        bw_backed_free(backing, (void *)old, interner->strings.capacity, width);
    } else
        interner->strings.at = bw_resize((void *)old, capacity, width);
    interner->strings.capacity = capacity;
}

static void interner_grow(BwInterner *interner) {
    const size_t capacity = interner->capacity ? interner->capacity * 2 : 64;
    uint64_t *slots = new_slots(interner->tables, capacity, sizeof *slots);
    for (size_t i = 0; i < interner->capacity; i++) {
        if (!interner->slots[i])
            continue;
        size_t to = interner->slots[i] >> 32;
        while (slots[to & (capacity - 1)])
            to++;
        slots[to & (capacity - 1)] = interner->slots[i];
    }
    bw_backed_free(interner->tables, interner->slots, interner->capacity, sizeof *slots);
    interner->slots = slots;
    interner->capacity = capacity;
    grow_strings(interner, capacity / 3 * 2);
}

static inline void add_string(BwInterner *interner, BwStr bytes) {
    const uint32_t size = (uint32_t)bytes.size;
    char *copy = bw_arena_alloc(&interner->arena, 1, sizeof size + size + 1);
    memcpy(copy, &size, sizeof size);
    if (size)
        memcpy(copy + sizeof size, bytes.data, size);
    interner->strings.at[interner->strings.count++] = copy + sizeof size;
}

void bw_interner_append(BwInterner *closed, BwStr bytes) {
    if (closed->strings.count == closed->strings.capacity)
        grow_strings(closed, 2 * closed->strings.count + 1);
    add_string(closed, bytes);
}

uint32_t bw_intern(BwInterner *interner, BwStr bytes) {
    return bw_intern_hashed(interner, bytes, bw_interner_hash(bytes));
}

uint32_t bw_intern_hashed(BwInterner *interner, BwStr bytes, uint32_t hash) {
    if (interner->strings.count == interner->strings.capacity)
        interner_grow(interner);
    uint64_t *slot = interner_slot(interner, bytes, hash);
    if (!*slot) {
        add_string(interner, bytes);
        *slot = (uint64_t)hash << 32 | interner->strings.count;
    }
    return (uint32_t)*slot;
}

uint32_t bw_interner_find(const BwInterner *interner, BwStr bytes) {
    return interner->capacity ? (uint32_t)*interner_slot(interner, bytes, bw_interner_hash(bytes))
                              : 0;
}

void bw_interner_close(BwInterner *interner) {
    bw_backed_free(interner->tables, interner->slots, interner->capacity, sizeof *interner->slots);
    interner->slots = NULL;
    interner->capacity = 0;
}

void bw_interner_free(BwInterner *interner) {
    bw_interner_close(interner);
    bw_arena_free(&interner->arena);
    bw_backed_free(interner->arena.backing, (void *)interner->strings.at,
                   interner->strings.capacity, sizeof *interner->strings.at);
    *interner = (BwInterner){.arena = interner->arena, .tables = interner->tables};
}

// Items are `width` words long, and the first word is the key.
static inline void insertion_sort(uint64_t *items, size_t count, size_t width) {
    for (size_t i = 1; i < count; i++) {
        uint64_t item[2];
        memcpy(item, items + i * width, width * sizeof *items);
        size_t j = i;
        for (; j > 0 && items[(j - 1) * width] > item[0]; j--)
            memcpy(items + j * width, items + (j - 1) * width, width * sizeof *items);
        memcpy(items + j * width, item, width * sizeof *items);
    }
}

enum { DIGIT_BITS = 11, DIGIT_VALUES = 1 << DIGIT_BITS };

// Sorts by the bits that are set in `varying`.
BW_ALWAYS_INLINE void sort_by_digits(uint64_t *items, size_t count, size_t width,
                                     uint64_t varying) {
    uint64_t *spare = bw_resize(NULL, count, width * sizeof *spare);
    uint64_t *from = items;
    uint64_t *to = spare;
    while (varying) {
        const int shift = __builtin_ctzll(varying);
        varying &= ~((uint64_t)(DIGIT_VALUES - 1) << shift);
        size_t starts[DIGIT_VALUES + 1] = {0};
        for (size_t i = 0; i < count; i++)
            starts[(from[i * width] >> shift & (DIGIT_VALUES - 1)) + 1]++;
        for (size_t i = 1; i < DIGIT_VALUES; i++)
            starts[i] += starts[i - 1];
        for (size_t i = 0; i < count; i++)
            memcpy(to + starts[from[i * width] >> shift & (DIGIT_VALUES - 1)]++ * width,
                   from + i * width, width * sizeof *to);
        uint64_t *filled = to;
        to = from;
        from = filled;
    }
    if (from != items)
        memcpy(items, from, count * width * sizeof *items);
    free(spare);
}

// The highest bits of hashes tell nearly all of them apart. This gives how many lower bits are
// better left for the few that remain, or 0 if the keys do not look like hashes.
static int bits_for_later(uint64_t varying, size_t count) {
    enum { BITS = 64, LEAST_GAIN = 2 * DIGIT_BITS };
    int low = BITS - DIGIT_BITS;
    while (low > 0 && count >> (BITS - low))
        low -= DIGIT_BITS;
    const bool are_hashes = low > 0 && !(~varying >> low);
    return are_hashes && __builtin_popcountll(varying) - (BITS - low) >= LEAST_GAIN ? low : 0;
}

static void sort_items(uint64_t *items, size_t count, size_t width);

BW_ALWAYS_INLINE void radix_sort(uint64_t *items, size_t count, size_t width) {
    enum { FEW = 128 };
    uint64_t varying = 0;
    bool sorted = true;
    for (size_t i = 1; i < count; i++) {
        varying |= items[i * width] ^ items[0];
        sorted &= items[(i - 1) * width] <= items[i * width];
    }
    if (sorted)
        return;
    if (count < FEW) {
        insertion_sort(items, count, width);
        return;
    }
    const int low = bits_for_later(varying, count);
    sort_by_digits(items, count, width, varying >> low << low);
    for (size_t start = 0, end = 1; low && start < count; start = end++) {
        while (end < count && (items[end * width] ^ items[start * width]) >> low == 0)
            end++;
        if (end > start + 1)
            sort_items(items + start * width, end - start, width);
    }
}

static void sort_items(uint64_t *items, size_t count, size_t width) {
    if (width == 1)
        radix_sort(items, count, 1);
    else
        radix_sort(items, count, 2);
}

void bw_sort_keys(uint64_t *keys, size_t count) {
    sort_items(keys, count, 1);
}

void bw_sort_entries(BwEntries *entries) {
    sort_items((uint64_t *)entries->at, entries->count, 2);
}

void bw_keys_drop_repeats(BwKeys *sorted) {
    size_t kept = 0;
    // Nothing is written before the first repeat, since the keys may be mapped from a file.
    while (kept < sorted->count && (!kept || sorted->at[kept - 1] != sorted->at[kept]))
        kept++;
    for (size_t i = kept; i < sorted->count; i++) {
        if (sorted->at[kept - 1] != sorted->at[i])
            sorted->at[kept++] = sorted->at[i];
    }
    sorted->count = kept;
}

void bw_keys_sort_unique(BwKeys *keys) {
    bw_sort_keys(keys->at, keys->count);
    bw_keys_drop_repeats(keys);
}

BwKeys bw_keys_of_marks(const bool *marks, size_t last) {
    BwKeys keys = {0};
    for (size_t number = 1; number <= last; number++)
        keys.capacity += marks[number];
    keys.at = bw_resize(NULL, keys.capacity, sizeof *keys.at);
    for (size_t number = 1; number <= last; number++) {
        if (marks[number])
            keys.at[keys.count++] = number;
    }
    return keys;
}

size_t bw_keys_lower_bound(const BwKeys *sorted, uint64_t key) {
    size_t low = 0;
    for (size_t high = sorted->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (sorted->at[middle] < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

size_t bw_entries_run_end(const BwEntries *entries, size_t start) {
    size_t end = start + 1;
    while (end < entries->count && entries->at[end].key == entries->at[start].key)
        end++;
    return end;
}

uint32_t *bw_sets_new(size_t count) {
    uint32_t *sets = bw_alloc(count, sizeof *sets);
    for (size_t i = 0; i < count; i++)
        sets[i] = (uint32_t)i;
    return sets;
}

uint32_t bw_sets_find(uint32_t *sets, uint32_t member) {
    while (sets[member] != member) {
        sets[member] = sets[sets[member]];
        member = sets[member];
    }
    return member;
}

uint32_t bw_sets_join(uint32_t *sets, uint32_t a, uint32_t b) {
    a = bw_sets_find(sets, a);
    b = bw_sets_find(sets, b);
    sets[BW_MAX(a, b)] = BW_MIN(a, b);
    return BW_MIN(a, b);
}
