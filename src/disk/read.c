#include "disk/layout.h"

enum { DIRECTORY_STEP = 16, PAGE_ITEMS = 256 };

// Where the items with PAGE_ITEMS consecutive numbers are.
struct BwItemPage {
    uint8_t chunk_of[PAGE_ITEMS];
    BwShelved chunks[];
};

int bw_shelf_get(MDB_cursor *cursor, BwShelf shelf, uint64_t from, MDB_cursor_op step,
                 BwShelved *found) {
    BwKey wanted = bw_key(shelf, from);
    MDB_val key = {wanted.size, wanted.bytes};
    MDB_val data = {0};
    const int error = mdb_cursor_get(cursor, &key, &data, step);
    if (error)
        return error;
    const size_t prefix = wanted.size - sizeof found->number;
    if (key.mv_size != wanted.size || memcmp(key.mv_data, wanted.bytes, prefix))
        return MDB_NOTFOUND;
    memcpy(&found->number, (const char *)key.mv_data + prefix, sizeof found->number);
    *found = (BwShelved){be64toh(found->number), {data.mv_data, data.mv_size}};
    return found->number < from || !data.mv_size ? MDB_CORRUPTED : 0;
}

static bool get(BwState *state, BwShelf shelf, uint64_t from, MDB_cursor_op step,
                BwShelved *found) {
    const int error =
        state->cursor ? bw_shelf_get(state->cursor, shelf, from, step, found) : MDB_NOTFOUND;
    const bool ok = !error && found->bytes.size < state->bytes;
    state->damaged |= !ok && error != MDB_NOTFOUND;
    return ok;
}

static BwStr get_exactly(BwState *state, BwShelf shelf, uint64_t number) {
    BwShelved found;
    return get(state, shelf, number, MDB_SET_KEY, &found) ? found.bytes : BW_STR("");
}

static BwStr damaged(BwState *state) {
    state->damaged = true;
    return BW_STR("");
}

BwStr bw_state_value(BwState *state, BwTable table, uint64_t key) {
    const BwStr bytes = get_exactly(state, (BwShelf){BW_OF_VALUES, 0, table}, key);
    if (!bytes.size)
        return bytes;
    return bytes.data[bytes.size - 1] ? damaged(state) : (BwStr){bytes.data, bytes.size - 1};
}

// Readers rely on the order to end their loops, and on a run's ids to be those of terms.
static bool check_chunk(BwState *state, BwShelf set, BwPairs pairs, uint64_t bound) {
    bool ok = pairs.at != pairs.end && (pairs.end[-1] == bound || bound == UINT64_MAX);
    if (ok) {
        BwId highest = bw_second(*pairs.at) - 1;
        for (const BwStoredPair *at = pairs.at + 1; at < pairs.end; at++) {
            ok &= at[-1] < *at;
            highest = BW_MAX(highest, bw_second(*at) - 1);
        }
        const BwId last = state->graph.last_id;
        ok &= set.kind != BW_OF_RUN || (highest < last && bw_first(pairs.end[-1]) <= last);
    }
    state->damaged |= !ok;
    return ok;
}

static void extend_directory(BwState *state, BwShelf set, BwDirectory *directory) {
    for (size_t i = 0; i < DIRECTORY_STEP && !directory->complete; i++) {
        const uint64_t from = directory->bounds.count ? BW_LAST(directory->bounds) + 1 : 0;
        BwShelved found;
        if (!get(state, set, from, i ? MDB_NEXT : MDB_SET_RANGE, &found)) {
            directory->complete = true;
            return;
        }
        const BwPairs pairs = bw_pairs_of(found.bytes);
        BW_APPEND(&state->arena, directory->bounds, found.number);
        BW_APPEND(&state->arena, directory->chunks,
                  (struct BwKnownChunk){pairs.at, (uint32_t)(pairs.end - pairs.at), false});
        directory->complete = found.number == UINT64_MAX;
    }
}

static bool covers(const BwDirectory *directory, uint64_t pair) {
    return directory->complete || (directory->bounds.count && pair <= BW_LAST(directory->bounds));
}

BwPairs bw_state_stretch(BwState *state, BwShelf set, BwDirectory *directory, uint64_t from) {
    if (directory && !covers(directory, from))
        extend_directory(state, set, directory);
    BwPairs pairs = {0};
    if (directory && covers(directory, from)) {
        const BwPairs bounds = bw_pairs_in(&directory->bounds);
        const BwStoredPair *bound = bw_pairs_from(bounds, from);
        if (bound == bounds.end)
            return pairs;
        struct BwKnownChunk *chunk = &directory->chunks.at[bound - bounds.at];
        pairs = (BwPairs){chunk->at, chunk->at + chunk->count};
        chunk->checked = chunk->checked || check_chunk(state, set, pairs, *bound);
        return chunk->checked && (*bound != UINT64_MAX || pairs.end[-1] >= from) ? pairs
                                                                                 : (BwPairs){0};
    }
    BwShelved found;
    if (!get(state, set, from, MDB_SET_RANGE, &found))
        return pairs;
    pairs = bw_pairs_of(found.bytes);
    return check_chunk(state, set, pairs, found.number) && pairs.end[-1] >= from ? pairs
                                                                                 : (BwPairs){0};
}

// Gives the pairs of a range one by one.
typedef struct {
    BwShelf set;
    BwDirectory *directory;
    uint64_t from;
    uint64_t last;
    BwPairs left;
    bool done;
} Walk;

static inline bool walk_on(BwState *state, Walk *walk, uint64_t *pair) {
    if (walk->done)
        return false;
    if (walk->left.at == walk->left.end) {
        walk->left = bw_state_stretch(state, walk->set, walk->directory, walk->from);
        walk->left.at = bw_pairs_from(walk->left, walk->from);
    }
    if (walk->left.at == walk->left.end || *walk->left.at > walk->last)
        return false;
    *pair = *walk->left.at++;
    walk->from = *pair + 1;
    walk->done = *pair == walk->last;
    return true;
}

void bw_state_pairs(BwState *state, BwTable table, uint64_t first, uint64_t last, BwKeys *pairs) {
    Walk walk = {{BW_OF_PAIRS, 0, table}, &state->pairs[table], .from = first, .last = last};
    for (uint64_t pair = 0; walk_on(state, &walk, &pair);)
        BW_PUSH(*pairs, pair);
}

// NULL if the list's chunks do not hold all of the page's items.
static BwItemPage *read_page(BwState *state, BwTable list, uint32_t index) {
    const uint64_t first = (uint64_t)index * PAGE_ITEMS + 1;
    const uint64_t last = BW_MIN(first + PAGE_ITEMS - 1, state->head.lists[list].count);
    BwShelved chunks[PAGE_ITEMS];
    uint8_t chunk_of[PAGE_ITEMS] = {0};
    size_t count = 0;
    for (uint64_t number = first; number <= last; count++) {
        BwShelved *chunk = &chunks[count];
        if (!get(state, (BwShelf){BW_OF_LIST, BW_ITEMS, list}, bw_pair((BwId)number, 0),
                 count ? MDB_NEXT : MDB_SET_RANGE, chunk) ||
            bw_second(chunk->number) > number)
            return NULL;
        const uint64_t end = BW_MIN(last, bw_first(chunk->number)) + 1;
        memset(chunk_of + (number - first), (int)count, end - number);
        number = end;
    }
    BwItemPage *page = bw_arena_alloc(&state->arena, 1, sizeof *page + count * sizeof *chunks);
    memcpy(page->chunk_of, chunk_of, sizeof chunk_of);
    memcpy(page->chunks, chunks, count * sizeof *chunks);
    return page;
}

BwStr bw_state_item(BwState *state, BwTable table, uint32_t number) {
    const uint32_t count = state->head.lists[table].count;
    const uint32_t index = number - 1;
    if (index >= count)
        return number ? damaged(state) : BW_STR("");
    if (!state->pages[table])
        state->pages[table] = bw_alloc(count / PAGE_ITEMS + 1, sizeof(BwItemPage *));
    BwItemPage **page = &state->pages[table][index / PAGE_ITEMS];
    if (!*page)
        *page = read_page(state, table, index / PAGE_ITEMS);
    if (!*page)
        return damaged(state);
    const BwStr item =
        bw_chunk_item(&(*page)->chunks[(*page)->chunk_of[index % PAGE_ITEMS]], number);
    return item.data ? item : damaged(state);
}

uint32_t bw_state_item_count(BwState *state, BwTable table) {
    return state->head.lists[table].count;
}

uint32_t bw_state_find(BwState *state, BwTable list, BwStr item) {
    const uint32_t hash = (uint32_t)bw_hash(item, 0);
    for (uint8_t i = 0; i < 2; i++) {
        Walk walk = {{BW_OF_LIST, (uint8_t)(BW_SETTLED_HASHES + i), list},
                     &state->hashes[list][i],
                     .from = bw_pair(hash, 0),
                     .last = bw_pair(hash, UINT32_MAX)};
        for (uint64_t pair = 0; walk_on(state, &walk, &pair);) {
            if (bw_str_equal(bw_state_item(state, list, bw_second(pair)), item))
                return bw_second(pair);
        }
    }
    return 0;
}

static BwId find(BwGraph *graph, BwStr term) {
    return bw_state_find((BwState *)graph, BW_TERMS, term);
}

static BwStr term(BwGraph *graph, BwId id) {
    return bw_state_item((BwState *)graph, BW_TERMS, id);
}

static BwPairs stretch(BwGraph *graph, const BwRun *run, BwOrder order, uint64_t from) {
    BwState *state = (BwState *)graph;
    const uint64_t key = bw_pair(run->graph, run->predicate);
    uint64_t number = bw_map_get(&state->run_directories, key);
    if (!number) {
        BW_APPEND(&state->arena, state->directories,
                  bw_arena_alloc(&state->arena, 2, sizeof(BwDirectory)));
        number = *bw_map_at(&state->run_directories, key) = state->directories.count;
    }
    BwDirectory *directory = &state->directories.at[number - 1][order];
    const BwPairs pairs =
        bw_state_stretch(state, (BwShelf){BW_OF_RUN, (uint8_t)order, key}, directory, from);
    state->damaged |= !directory->bounds.count; // no run is empty
    return pairs;
}

void bw_state_start(BwState *state) {
    state->graph = (BwGraph){.find = find, .term = term, .stretch = stretch};
    if (!state->cursor)
        return;
    const BwShelf own = {BW_OF_STORE, 0, 0};
    const BwStr head = get_exactly(state, own, BW_HEAD);
    BwStr runs = get_exactly(state, own, BW_RUN_LIST);
    if (head.size != sizeof state->head || runs.size % sizeof(BwRun)) {
        state->damaged = true;
        return;
    }
    memcpy(&state->head, head.data, head.size);
    // A long list has pages of its own, and is aligned.
    if ((uintptr_t)runs.data % _Alignof(BwRun))
        runs.data = memcpy(bw_arena_alloc(&state->arena, 1, runs.size), runs.data, runs.size);
    state->graph.runs = runs.size ? (const BwRun *)runs.data : NULL;
    state->graph.run_count = runs.size / sizeof(BwRun);
    state->graph.last_id = state->head.lists[BW_TERMS].count;
}

void bw_state_stop(BwState *state) {
    for (size_t i = 0; i < BW_LISTS; i++)
        free((void *)state->pages[i]);
    bw_map_free(&state->run_directories);
    bw_arena_free(&state->arena);
}

BwGraph *bw_state_graph(BwState *state) {
    return &state->graph;
}
