// Opens a data file, and follows its references down to the chunks.
#include "disk/state.h"

#include "disk/errors.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FEW_DECODED_BYTES = 1 << 17 };

static bool is_sound(BwStr file, const BwBlockRef *ref) {
    return ref->size && ref->offset <= file.size && ref->size <= file.size - ref->offset &&
           (uint32_t)bw_hash((BwStr){file.data + ref->offset, ref->size}, 0) == ref->check;
}

// Blocks come before the root, so reading a little beyond one stays in the file.
static BwStr sound_block(const BwState *state, const BwBlockRef *ref) {
    return is_sound((BwStr){state->file.data, state->mark.root.offset}, ref)
               ? (BwStr){state->file.data + ref->offset, ref->size}
               : BW_STR("");
}

BwStr bw_state_block(BwState *state, const BwBlockRef *ref) {
    const BwStr block = sound_block(state, ref);
    return block.size ? block : bw_note_damage(state);
}

static int map_file(BwState *state, const char *path) {
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return errno;
    const uint64_t size = state->mark.root.offset + state->mark.root.size;
    struct stat status;
    int error = fstat(descriptor, &status) != 0   ? errno
                : (uint64_t)status.st_size < size ? BW_FILE_TRUNCATED
                                                  : 0;
    const char *map = error ? MAP_FAILED : mmap(NULL, size, PROT_READ, MAP_SHARED, descriptor, 0);
    if (map != MAP_FAILED)
        state->file = (BwStr){map, size};
    else if (!error)
        error = errno;
    close(descriptor);
    return error;
}

static void take_runs(BwState *state, const char *runs, size_t count) {
    state->runs = bw_alloc(count, sizeof(BwRun));
    memcpy(state->runs, runs, count * sizeof(BwRun));
    state->graph.run_count = count;
}

// Readers size tables and loops by these counts. Each chunk takes at least its reference.
static bool has_room_for_lists(const BwHead *head, size_t file_size) {
    const size_t most =
        file_size / sizeof(BwBlockRef) * (BW_CHUNK_BYTES / bw_item_size(BW_STR("")));
    for (size_t i = 0; i < BW_LISTS; i++) {
        if (head->lists[i].count > most)
            return false;
    }
    return true;
}

static int open_file(BwState *state, const char *path) {
    const BwBlockRef *ref = &state->mark.root;
    const int error = map_file(state, path);
    if (error)
        return error;
    BwRoot root;
    if (!bw_str_starts(state->file, BW_DATA_SIGNATURE) || !is_sound(state->file, ref) ||
        ref->size < sizeof root)
        return BW_FILE_DAMAGED;
    memcpy(&root, state->file.data + ref->offset, sizeof root);
    BwStr rest = bw_str_from(state->file, ref->offset + sizeof root);
    if (root.run_count > rest.size / sizeof(BwRun) ||
        !has_room_for_lists(&root.head, state->file.size))
        return BW_FILE_DAMAGED;
    take_runs(state, rest.data, root.run_count);
    rest = bw_str_from(rest, root.run_count * sizeof(BwRun));
    state->entries = (const BwShelfEntry *)rest.data;
    state->entry_count = rest.size / sizeof *state->entries;
    state->head = root.head;
    state->bytes = state->file.size;
    state->serial = bw_combine(bw_pair(state->mark.generation, ref->check), ref->offset);
    return 0;
}

static int open_format1(BwState *state, const char *path) {
    BwFormat1Root root;
    const int error = bw_format1_open(&state->format1, path, &root);
    if (error || root.head.size != sizeof state->head || root.runs.size % sizeof(BwRun))
        return error ? error : BW_FILE_DAMAGED;
    memcpy(&state->head, root.head.data, root.head.size);
    take_runs(state, root.runs.data, root.runs.size / sizeof(BwRun));
    state->bytes = root.bytes;
    state->serial = root.serial;
    return 0;
}

int bw_state_open(BwState *state, const char *path, BwMark mark) {
    state->mark = mark;
    if (!mark.generation)
        return 0;
    const int error = (mark.version == 1 ? open_format1 : open_file)(state, path);
    state->serial = state->serial >> 2 | 1;
    return error;
}

void bw_state_stop_ahead(BwState *state) {
    if (!state->ahead)
        return;
    atomic_store(&state->is_ahead_stopping, true);
    bw_conveyor_free(state->ahead);
    state->ahead = NULL;
    atomic_store(&state->is_ahead_stopping, false);
}

void bw_state_forget(BwState *state) {
    bw_state_stop_ahead(state);
    bw_arena_free(&state->decoded_ahead);
    for (size_t i = 0; i < BW_LISTS; i++) {
        free((void *)state->hints[i]);
        state->hints[i] = NULL;
    }
    memset(&state->read, 0, sizeof state->read);
    bw_arena_clear(&state->arena);
    if (state->file.size)
        madvise((void *)state->file.data, state->file.size, MADV_DONTNEED);
}

void bw_state_trim(BwState *state) {
    enum { MOST_KEPT = 1 << 25 };
    if (state->arena.total + state->decoded_ahead.total > MOST_KEPT)
        bw_state_forget(state);
}

void bw_state_free(BwState *state) {
    if (!state)
        return;
    bw_state_stop_ahead(state);
    if (state->file.size)
        munmap((void *)state->file.data, state->file.size);
    state->file = (BwStr){0};
    bw_state_forget(state);
    bw_format1_close(state->format1);
    ZSTD_freeDCtx(state->zstd);
    bw_arena_free(&state->arena);
    bw_arena_free(&state->decoded_once);
    free(state->runs);
    free(state);
}

static BwRefPage *new_page(BwState *state, const BwBlockRef *refs, size_t count) {
    BwRefPage *page = bw_arena_alloc(&state->arena, 1, sizeof *page + count * sizeof *page->chunks);
    page->refs = refs;
    page->count = count;
    for (size_t i = 0; i < count; i++)
        page->chunks[i].ref = &refs[i];
    return page;
}

// There all of a shelf's records make one page, whose chunks have their bytes before they are
// ready.
static void open_format1_directory(BwState *state, BwDirectory *directory) {
    BwFormat1Records records = {0};
    if (!bw_format1_list(state->format1, directory->shelf, &records))
        bw_note_damage(state);
    if (!records.count)
        return;
    BwBlockRef *refs = bw_arena_alloc(&state->arena, records.count, sizeof *refs);
    BwRefPage *page = new_page(state, refs, records.count);
    for (size_t i = 0; i < records.count; i++) {
        refs[i].last = records.at[i].number;
        page->chunks[i].bytes = records.at[i].bytes;
    }
    directory->refs = &refs[records.count - 1];
    directory->count = 1;
    directory->pages = bw_arena_alloc(&state->arena, 1, sizeof(BwRefPage *));
    directory->pages[0] = page;
    free(records.at);
}

static int compare_with_entry(const void *shelf, const void *entry) {
    return bw_compare_shelves(*(const BwShelf *)shelf, bw_shelf_of(entry));
}

BwDirectory *bw_state_directory(BwState *state, BwShelf shelf, BwDirectory *directory) {
    if (directory->shelf.kind)
        return directory;
    directory->shelf = shelf;
    if (state->format1)
        open_format1_directory(state, directory);
    if (state->entry_count)
        directory->entry = bsearch(&shelf, state->entries, state->entry_count,
                                   sizeof *state->entries, compare_with_entry);
    if (directory->entry) {
        const BwStr bytes = bw_state_block(state, &directory->entry->directory);
        directory->refs = (const BwBlockRef *)bytes.data;
        directory->count = bytes.size / sizeof *directory->refs;
        directory->pages = bw_arena_alloc(&state->arena, directory->count, sizeof(BwRefPage *));
    }
    return directory;
}

BwRefPage *bw_directory_page(BwState *state, BwDirectory *directory, size_t index) {
    if (!directory->pages[index]) {
        const BwStr bytes = bw_state_block(state, &directory->refs[index]);
        directory->pages[index] =
            new_page(state, (const BwBlockRef *)bytes.data, bytes.size / sizeof(BwBlockRef));
    }
    return directory->pages[index];
}

// Readers rely on the order to end their loops, and on a run's ids to be those of terms.
static bool are_in_order(const BwState *state, BwShelf set, BwPairs pairs, uint64_t bound) {
    if (pairs.at == pairs.end || (pairs.end[-1] != bound && bound != UINT64_MAX))
        return false;
    bool ok = true;
    BwId highest = bw_second(*pairs.at) - 1;
    for (const BwStoredPair *at = pairs.at + 1; at < pairs.end; at++) {
        ok &= at[-1] < *at;
        highest = BW_MAX(highest, bw_second(*at) - 1);
    }
    const BwId last = state->graph.last_id;
    return ok && (set.kind != BW_OF_RUN || (highest < last && bw_first(pairs.end[-1]) <= last));
}

BwStr bw_decode_chunk(const BwState *state, BwShelf shelf, const BwChunk *chunk, BwArena *arena,
                      ZSTD_DCtx **zstd) {
    const BwStr stored = state->format1 ? chunk->bytes : sound_block(state, chunk->ref);
    const bool has_items = shelf.kind == BW_OF_LIST && shelf.part == BW_ITEMS;
    if (!stored.size || shelf.kind == BW_OF_VALUES ||
        (has_items && (state->format1 || shelf.group == BW_TERMS)))
        return stored;
    if (has_items) {
        if (!*zstd)
            *zstd = bw_must(ZSTD_createDCtx());
        return bw_decompress_chunk(arena, *zstd, stored);
    }
    // Fresh memory costs more than decoding does, unless it comes in large pages.
    if (arena->total > FEW_DECODED_BYTES)
        bw_arena_expect_much(arena);
    const BwPairs pairs = state->format1 ? bw_pairs_of(stored) : bw_decode_pairs(arena, stored);
    return are_in_order(state, shelf, pairs, chunk->ref->last)
               ? (BwStr){(const char *)pairs.at, (size_t)(pairs.end - pairs.at) * sizeof *pairs.at}
               : BW_STR("");
}

BwStr bw_chunk_bytes(BwState *state, BwShelf shelf, BwChunk *chunk) {
    if (!chunk->is_ready) {
        static const BwStr TAKEN;
        const BwStr *ahead = atomic_exchange(&chunk->ahead, &TAKEN);
        chunk->bytes =
            ahead ? *ahead : bw_decode_chunk(state, shelf, chunk, &state->arena, &state->zstd);
        chunk->is_ready = true;
        if (!chunk->bytes.size)
            bw_note_damage(state);
    }
    return chunk->bytes;
}

BwStr bw_chunk_bytes_once(BwState *state, BwShelf shelf, BwChunk *chunk) {
    if (chunk->is_ready || atomic_load(&chunk->ahead))
        return bw_chunk_bytes(state, shelf, chunk);
    bw_arena_clear(&state->decoded_once);
    const BwStr bytes = bw_decode_chunk(state, shelf, chunk, &state->decoded_once, &state->zstd);
    return bytes.size ? bytes : bw_note_damage(state);
}

// How many of the references end before `number`.
static size_t count_before(const BwBlockRef *refs, size_t count, uint64_t number) {
    const BwBlockRef *at = refs;
    for (; count > 1; count -= count / 2)
        at += at[count / 2 - 1].last < number ? count / 2 : 0;
    return count ? (size_t)(at - refs) + (at->last < number) : 0;
}

BwChunk *bw_directory_search(BwState *state, BwDirectory *directory, uint64_t from) {
    if (!directory->count || from > directory->refs[directory->count - 1].last)
        return NULL;
    const size_t index = count_before(directory->refs, directory->count, from);
    BwRefPage *page = bw_directory_page(state, directory, index);
    const size_t place = count_before(page->refs, page->count, from);
    if (place == page->count) {
        bw_note_damage(state);
        return NULL;
    }
    bw_chunk_bytes(state, directory->shelf, &page->chunks[place]);
    directory->recent_from = place   ? page->refs[place - 1].last + 1
                             : index ? directory->refs[index - 1].last + 1
                                     : 0;
    return directory->recent = &page->chunks[place];
}

uint32_t bw_state_format(const BwState *state) {
    return state->mark.generation ? state->mark.version : BW_STORE_FORMAT;
}

uint64_t bw_state_serial(const BwState *state) {
    return state->serial;
}

bool bw_state_blocks_writers(const BwState *state) {
    return state->format1;
}

uint64_t bw_state_bytes(const BwState *state) {
    return state->bytes;
}

uint64_t bw_state_value_bytes(BwState *state, BwTable table) {
    const BwShelfEntry *entry =
        bw_state_directory(state, (BwShelf){BW_OF_VALUES, 0, table}, &state->read.values[table])
            ->entry;
    return entry ? entry->bytes : 0;
}

void bw_state_use_backing(BwState *state, BwBacking *backing) {
    state->arena.backing = backing;
}

bool bw_state_check(const BwState *state, BwDiag *diag) {
    return !state->damaged || bw_disk_fail(diag, state->name, false, BW_FILE_DAMAGED);
}

void bw_state_note_damage(BwState *state) {
    bw_note_damage(state);
}
