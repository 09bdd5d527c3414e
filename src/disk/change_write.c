// Writes a change's records. They are written in the order of their keys, so that a new file is
// only ever appended to.
#include "disk/change_parts.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum {
    FILLED_PAIRS = BW_CHUNK_PAIRS - 10, // leaves room for later commits
    FEW_PAIRS = BW_CHUNK_PAIRS / 4,     // a chunk with fewer is joined to the next
    PIECE_BYTES = 4 << 20,              // of a new file, held in memory at a time
    LARGEST_PAGE = 32768,
    SETTLED_PER_RECENT = 16
};

// After its first error it does nothing.
typedef struct {
    BwDataFile *file;
    bool is_new;
    MDB_txn *txn;
    MDB_cursor *cursor;
    int error;
    uint64_t bytes; // put in this transaction
    uint64_t edits; // records put or removed in it
} Writer;

static void finish(Writer *writer) {
    if (writer->txn && writer->error)
        mdb_txn_abort(writer->txn);
    else if (writer->txn)
        writer->error = mdb_txn_commit(writer->txn);
    writer->txn = NULL;
    writer->bytes = writer->edits = 0;
}

// No one sees a new file until it is whole, so it is committed in pieces, between which its map may
// move. The disk works on each piece while the next is made.
static void start_piece(Writer *writer, size_t first_size) {
    BwDataFile *file = writer->file;
    finish(writer);
    MDB_envinfo info;
    MDB_stat tree;
    if (writer->error || mdb_env_info(file->env, &info) || mdb_env_stat(file->env, &tree))
        return;
    sync_file_range(file->descriptor, 0, 0, SYNC_FILE_RANGE_WRITE);
    const uint64_t needed =
        ((info.me_last_pgno * tree.ms_psize + first_size) / PIECE_BYTES + 5) * PIECE_BYTES;
    if (needed > file->map_size) {
        file->map_size = needed;
        writer->error = mdb_env_set_mapsize(file->env, needed);
    }
    if (!writer->error)
        writer->error = bw_file_begin(file, 0, &writer->txn, &writer->cursor);
}

// The room for a record's bytes, to be filled at once; NULL after an error.
static char *reserve(Writer *writer, BwShelf shelf, uint64_t number, size_t size) {
    BwKey key = bw_key(shelf, number);
    if (writer->is_new && (!writer->txn || writer->bytes + size > PIECE_BYTES))
        start_piece(writer, size);
    if (writer->error)
        return NULL;
    MDB_val data = {size, NULL};
    writer->error = mdb_cursor_put(writer->cursor, &(MDB_val){key.size, key.bytes}, &data,
                                   MDB_RESERVE | (writer->is_new ? MDB_APPEND : 0));
    writer->bytes += size + sizeof key;
    writer->edits++;
    return writer->error ? NULL : data.mv_data;
}

static void put(Writer *writer, BwShelf shelf, uint64_t number, const void *bytes, size_t size) {
    char *room = reserve(writer, shelf, number, size);
    if (room)
        memcpy(room, bytes, size);
}

static bool get(Writer *writer, BwShelf shelf, uint64_t from, MDB_cursor_op step,
                BwShelved *found) {
    if (writer->error || writer->is_new)
        return false;
    const int error = bw_shelf_get(writer->cursor, shelf, from, step, found);
    writer->error = error == MDB_NOTFOUND ? 0 : error;
    return !error;
}

static void erase(Writer *writer, BwShelf shelf, uint64_t number) {
    if (!get(writer, shelf, number, MDB_SET_KEY, &(BwShelved){0}))
        return;
    writer->error = mdb_cursor_del(writer->cursor, 0);
    writer->edits++;
}

static void write_values(Writer *writer, BwTable table, const BwValueEdits *values) {
    const BwShelf shelf = {BW_OF_VALUES, 0, table};
    BwEntries order = {0};
    for (size_t i = 0; i < values->edits.count; i++)
        BW_PUSH(order, (BwEntry){values->edits.at[i].key, i});
    bw_sort_entries(&order);
    BW_EACH (entry, order) {
        const BwStr value = values->edits.at[entry->value].value;
        if (value.size)
            put(writer, shelf, entry->key, value.data, value.size + 1);
        else
            erase(writer, shelf, entry->key);
    }
    free(order.at);
}

// The end of a set is cut into full chunks, since it tends to grow there; the middle evenly.
static void put_chunks(Writer *writer, BwShelf set, const BwKeys *pairs, bool is_final) {
    const size_t even = pairs->count / (pairs->count / FILLED_PAIRS + 1) + 1;
    for (size_t start = 0, count = 0; start < pairs->count; start += count) {
        const size_t left = pairs->count - start;
        count = left <= BW_CHUNK_PAIRS ? left : is_final ? FILLED_PAIRS : even;
        put(writer, set, is_final && count == left ? UINT64_MAX : pairs->at[start + count - 1],
            pairs->at + start, count * sizeof *pairs->at);
    }
}

// Applies the edit to the chunk that `from` belongs in. Gives the last pair that this covered.
static uint64_t edit_chunk(Writer *writer, BwShelf set, const BwSetEdit *edit, uint64_t from,
                           BwKeys *merged) {
    merged->count = 0;
    for (bool joining = false;; joining = true) {
        BwShelved old;
        if (!get(writer, set, from, MDB_SET_RANGE, &old))
            old = (BwShelved){UINT64_MAX, BW_STR("")};
        bw_set_edit_apply(edit, bw_pairs_of(old.bytes), from, old.number, merged);
        const BwStr bytes = {(const char *)merged->at, merged->count * sizeof *merged->at};
        if (!joining && bw_str_equal(bytes, old.bytes))
            return old.number;
        const bool is_final = old.number == UINT64_MAX;
        const bool is_done = is_final || !merged->count || merged->count >= FEW_PAIRS;
        if (!is_done || !merged->count || (!is_final && BW_LAST(*merged) != old.number))
            erase(writer, set, old.number);
        if (is_done) {
            put_chunks(writer, set, merged, is_final);
            return old.number;
        }
        from = old.number + 1;
    }
}

static void write_set(Writer *writer, BwShelf set, BwSetEdit *edit) {
    bw_set_edit_sort(edit);
    if (writer->is_new) {
        put_chunks(writer, set, &edit->put, true);
        bw_set_edit_free(edit);
        return;
    }
    BwPairs added = bw_pairs_in(&edit->put);
    BwPairs dropped = bw_pairs_in(&edit->dropped);
    BwKeys merged = {0};
    while (added.at != added.end || dropped.at != dropped.end) {
        const uint64_t done = edit_chunk(writer, set, edit, bw_least_of(added, dropped), &merged);
        if (done == UINT64_MAX)
            break;
        added.at = bw_pairs_from(added, done + 1);
        dropped.at = bw_pairs_from(dropped, done + 1);
    }
    free(merged.at);
}

// The items of the chunk that is being filled.
typedef struct {
    BwShelf shelf;
    uint32_t first;
    BW_VEC(BwStr) items;
    size_t size;
} ItemChunk;

static size_t stored_size(BwStr item) {
    return sizeof(BwItemOffset) + item.size + 1;
}

static void put_items(Writer *writer, ItemChunk *chunk) {
    const uint32_t count = (uint32_t)chunk->items.count;
    char *room =
        reserve(writer, chunk->shelf, bw_pair(chunk->first + count - 1, chunk->first), chunk->size);
    size_t offset = count * sizeof(BwItemOffset);
    for (size_t i = 0; room && i < count; i++) {
        const BwStr item = chunk->items.at[i];
        ((BwItemOffset *)room)[i] = (uint16_t)offset;
        memcpy(room + offset, item.data, item.size + 1);
        offset += item.size + 1;
    }
    chunk->first += count;
    chunk->items.count = chunk->size = 0;
}

static void add_item(Writer *writer, ItemChunk *chunk, BwStr item) {
    if (chunk->size && chunk->size + stored_size(item) > BW_CHUNK_BYTES)
        put_items(writer, chunk);
    BW_PUSH(chunk->items, item);
    chunk->size += stored_size(item);
}

// Takes the list's last chunk out of the file and into `chunk`, if `next` fits in it.
static void reopen_chunk(Writer *writer, ItemChunk *chunk, BwStr next, BwArena *arena) {
    const uint32_t last = chunk->first - 1;
    BwShelved old;
    if (!get(writer, chunk->shelf, bw_pair(last, 0), MDB_SET_RANGE, &old) ||
        old.bytes.size + stored_size(next) > BW_CHUNK_BYTES)
        return;
    old.bytes.data = bw_arena_str(arena, old.bytes);
    erase(writer, chunk->shelf, old.number);
    chunk->first = bw_second(old.number);
    for (uint32_t number = chunk->first; number <= last && !writer->error; number++) {
        const BwStr item = bw_chunk_item(&old, number);
        if (item.data)
            add_item(writer, chunk, item);
        else
            writer->error = MDB_CORRUPTED;
    }
}

static void write_items(Writer *writer, BwChange *change, BwTable list) {
    const uint32_t last = bw_change_item_count(change, list);
    const uint32_t first = change->head.lists[list].count + 1;
    ItemChunk chunk = {{BW_OF_LIST, BW_ITEMS, list}, .first = first};
    BwArena arena = {0};
    reopen_chunk(writer, &chunk, bw_change_item(change, list, first), &arena);
    for (uint32_t number = first; number <= last; number++)
        add_item(writer, &chunk, bw_change_item(change, list, number));
    put_items(writer, &chunk);
    free(chunk.items.at);
    bw_arena_free(&arena);
}

// Moves a whole set out of the file.
static void take_set(Writer *writer, BwShelf set, BwKeys *pairs) {
    for (BwShelved chunk; get(writer, set, 0, MDB_SET_RANGE, &chunk);) {
        for (BwPairs old = bw_pairs_of(chunk.bytes); old.at != old.end; old.at++)
            BW_PUSH(*pairs, *old.at);
        erase(writer, set, chunk.number);
    }
}

static void write_list(Writer *writer, BwChange *change, BwTable list, BwHead *head) {
    const uint32_t before = head->lists[list].count;
    const uint32_t count = head->lists[list].count = bw_change_item_count(change, list);
    if (count == before)
        return;
    write_items(writer, change, list);
    // An interner's slots are pairs of the same hash and a number.
    const BwInterner *interned = &change->lists[list].interned;
    BwSetEdit hashes = {.unsorted = true};
    for (size_t i = 0; i < interned->capacity; i++) {
        if (interned->slots[i])
            BW_PUSH(hashes.put, interned->slots[i] + before);
    }
    if (writer->is_new)
        bw_list_edit_free(&change->lists[list]);
    BwShelf set = {BW_OF_LIST, BW_RECENT_HASHES, list};
    uint32_t *settled = &head->lists[list].settled;
    if (hashes.put.count && count - *settled > *settled / SETTLED_PER_RECENT) {
        take_set(writer, set, &hashes.put);
        set.part = BW_SETTLED_HASHES;
        *settled = count;
    }
    write_set(writer, set, &hashes);
    bw_set_edit_free(&hashes);
}

static void write_all(Writer *writer, BwChange *change) {
    for (BwTable table = 0; table < (BwTable)BW_TABLES; table++)
        write_values(writer, table, &change->values[table]);
    if (writer->is_new)
        bw_arena_free(&change->arena);
    for (BwTable table = 0; table < (BwTable)BW_TABLES; table++)
        write_set(writer, (BwShelf){BW_OF_PAIRS, 0, table}, &change->pairs[table]);
    BwHead head = change->head;
    for (BwTable list = 0; list < (BwTable)BW_LISTS; list++)
        write_list(writer, change, list, &head);
    BW_EACH (run, change->run_edits)
        write_set(writer, run->set, &run->edit);
    const BwShelf own = {BW_OF_STORE, 0, 0};
    put(writer, own, BW_HEAD, &head, sizeof head);
    if (change->run_edits.count && change->runs.count)
        put(writer, own, BW_RUN_LIST, change->runs.at, change->runs.count * sizeof(BwRun));
    else if (change->run_edits.count)
        erase(writer, own, BW_RUN_LIST);
}

int bw_change_write(BwChange *change, BwDataFile *file) {
    Writer writer = {.file = file, .is_new = !change->base};
    if (!writer.is_new)
        writer.error = bw_file_begin(file, 0, &writer.txn, &writer.cursor);
    write_all(&writer, change);
    // An edit takes at most a page beyond its bytes, a copy of its leaf, and a neighbour of that.
    if (!writer.is_new && !writer.error) {
        const uint64_t page = BW_MIN((uint64_t)sysconf(_SC_PAGESIZE), LARGEST_PAGE);
        writer.error = bw_file_extend(file, writer.bytes + writer.edits * 4 * page);
    }
    finish(&writer);
    const int error = bw_file_write_error(file, writer.error);
    const int trimming = bw_file_trim(file);
    if (error || !writer.is_new)
        return error;
    return trimming ? trimming : fsync(file->descriptor) == 0 ? 0 : errno;
}
