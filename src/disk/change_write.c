// Turns a change's edits into chunks.
#include "base/loop.h"
#include "disk/write_items.h"

// A chunk of pairs is cut when it would exceed twice its usual size. Runs are mostly scanned, and
// the other sets probed and edited at random.
enum {
    RUN_PAIRS = BW_MOST_CHUNK_PAIRS / 2,
    SET_PAIRS = 128,
    VALUE_BYTES = 2048, // of a chunk, unless it has one value
    SETTLED_PER_RECENT = 16,
    CHUNKS_BETWEEN_RESTS = 256
};

typedef struct {
    BwWriter writer;
    BwChange *change;
    BwBuffer bytes;
    size_t chunks;
} Commit;

static void put_chunk(Commit *commit, BwRewrite *rewrite, uint64_t number, BwStr start,
                      BwStr rest) {
    bw_rewrite_put(rewrite, number, start, rest);
    if (++commit->chunks % CHUNKS_BETWEEN_RESTS == 0)
        bw_spill_rest(commit->change->spill);
}

static BwStr old_bytes(const BwRewrite *rewrite, BwChunk *chunk) {
    return chunk ? bw_chunk_bytes_once(rewrite->writer->base, rewrite->old.shelf, chunk)
                 : BW_STR("");
}

// The last number that belongs in the chunk that was just taken.
static uint64_t bound_of(const BwRewrite *rewrite, const BwChunk *chunk) {
    return !chunk || bw_rewrite_is_at_end(rewrite) ? UINT64_MAX : chunk->ref->last;
}

typedef struct {
    Commit *commit;
    BwRewrite rewrite;
    BwTable table;
    BwPairs edited; // the keys that are still to be written
    uint64_t last;  // in the chunk that is being filled
} Values;

static void end_values(Values *values, BwStr rest) {
    BwBuffer *bytes = &values->commit->bytes;
    if (bytes->size)
        put_chunk(values->commit, &values->rewrite, values->last, bw_buffer_str(bytes), rest);
    bytes->size = 0;
    values->last = 0;
}

// A NUL follows `value`.
static void add_value(Values *values, uint64_t key, BwStr value) {
    BwBuffer *bytes = &values->commit->bytes;
    if (!value.size)
        return;
    if (bytes->size + value.size > VALUE_BYTES)
        end_values(values, BW_STR(""));
    bw_pack_number(bytes, key - values->last);
    values->last = key;
    if (value.size <= VALUE_BYTES) {
        bw_pack_str(bytes, value);
        return;
    }
    bw_pack_number(bytes, value.size);
    end_values(values, (BwStr){value.data, value.size + 1});
}

// Adds the edits up to `key`, and tells whether that key was among them.
static bool add_edits(Values *values, uint64_t key) {
    bool is_edited = false;
    for (BwPairs *edited = &values->edited; edited->at != edited->end && *edited->at <= key;
         edited->at++) {
        add_value(values, *edited->at,
                  bw_change_value(values->commit->change, values->table, *edited->at));
        is_edited = *edited->at == key;
    }
    return is_edited;
}

static void edit_values(Values *values) {
    BwChunk *old = bw_rewrite_take(&values->rewrite, *values->edited.at);
    const uint64_t bound = bound_of(&values->rewrite, old);
    // A large value stands alone, and is not even read.
    const bool is_large = old && old->ref->size > (uint64_t)2 * VALUE_BYTES;
    if (is_large && !add_edits(values, old->ref->last)) {
        end_values(values, BW_STR(""));
        bw_rewrite_keep(&values->rewrite, old);
    }
    uint64_t key = 0;
    for (BwStr rest = old_bytes(&values->rewrite, is_large ? NULL : old); rest.size;) {
        const BwStr value = bw_take_value(&rest, &key);
        if (!add_edits(values, key))
            add_value(values, key, value);
    }
    add_edits(values, bound);
    end_values(values, BW_STR(""));
}

static void write_values(Commit *commit, BwTable table) {
    BwChange *change = commit->change;
    BwSorter keys = {0};
    BW_EACH (bytes, change->values[table].keys.strings) {
        uint64_t key = 0;
        memcpy(&key, *bytes, sizeof key);
        bw_sorter_add(&keys, change->spill, key);
    }
    if (bw_sorter_is_empty(&keys))
        return;
    bw_sorter_finish(&keys, change->spill);
    Values values = {commit, bw_rewrite(&commit->writer, (BwShelf){BW_OF_VALUES, 0, table}), table,
                     bw_pairs_in(&keys.keys), 0};
    commit->bytes.size = 0;
    while (values.edited.at != values.edited.end)
        edit_values(&values);
    bw_rewrite_finish(&values.rewrite);
    bw_sorter_free(&keys, change->spill);
}

// Each chunk has the usual number of pairs, but the last takes all that are left.
typedef struct {
    Commit *commit;
    BwRewrite *rewrite;
    BwPairs pairs;
    size_t usual;
    size_t count;
} Chunks;

// It finds each chunk's last pair and its size.
static void encode_chunks(void *context, BwSlice *slice) {
    const Chunks *chunks = context;
    BwBuffer *bytes = slice->state;
    bytes->size = 0;
    for (size_t i = slice->start; i < slice->end; i++) {
        const uint64_t *first = chunks->pairs.at + i * chunks->usual;
        const BwPairs chunk = {first,
                               i + 1 < chunks->count ? first + chunks->usual : chunks->pairs.end};
        const size_t start = bytes->size;
        bw_encode_pairs(bytes, chunk);
        BW_PUSH(slice->found, (BwEntry){chunk.end[-1], bytes->size - start});
    }
}

static void put_chunks(void *context, BwSlice *slice) {
    const Chunks *chunks = context;
    const char *bytes = ((const BwBuffer *)slice->state)->data;
    BW_EACH (chunk, slice->found) {
        put_chunk(chunks->commit, chunks->rewrite, chunk->key, (BwStr){bytes, chunk->value},
                  BW_STR(""));
        bytes += chunk->value;
    }
}

static void put_pairs(Commit *commit, BwRewrite *rewrite, BwPairs pairs) {
    enum { PIECE_PAIRS = 1 << 14 };
    const size_t usual = rewrite->old.shelf.kind == BW_OF_RUN ? RUN_PAIRS : SET_PAIRS;
    const size_t total = (size_t)(pairs.end - pairs.at);
    Chunks chunks = {commit, rewrite, pairs, usual,
                     total > 2 * usual ? (total - 1) / usual : total > 0};
    bw_loop((BwLoop){chunks.count, PIECE_PAIRS / usual, encode_chunks, &chunks, put_chunks,
                     .state_size = sizeof(BwBuffer), .end = bw_free_buffer_state});
}

// Applies the edit to the chunk that `from` belongs in. Gives the last pair that this covered.
static uint64_t edit_pairs(Commit *commit, BwRewrite *rewrite, const BwSetEdit *edit, uint64_t from,
                           BwKeys *merged) {
    BwChunk *old = bw_rewrite_take(rewrite, from);
    const uint64_t bound = bound_of(rewrite, old);
    if (!old) {
        put_pairs(commit, rewrite, bw_pairs_between(bw_pairs_in(&edit->put.keys), from, bound));
        return bound;
    }
    const BwStr bytes = old_bytes(rewrite, old);
    merged->count = 0;
    bw_set_edit_apply(edit, bw_pairs_of(bytes), from, bound, merged);
    if (bw_str_equal((BwStr){(const char *)merged->at, merged->count * sizeof *merged->at}, bytes))
        bw_rewrite_keep(rewrite, old);
    else
        put_pairs(commit, rewrite, bw_pairs_in(merged));
    return bound;
}

// Frees the edit.
static void write_set(Commit *commit, BwShelf set, BwSetEdit *edit) {
    if (bw_sorter_is_empty(&edit->put) && !edit->dropped.count)
        return;
    bw_set_edit_sort(edit, commit->change->spill);
    BwRewrite rewrite = bw_rewrite(&commit->writer, set);
    BwPairs added = bw_pairs_in(&edit->put.keys);
    BwPairs dropped = bw_pairs_in(&edit->dropped);
    BwKeys merged = {0};
    while (added.at != added.end || dropped.at != dropped.end) {
        const uint64_t done =
            edit_pairs(commit, &rewrite, edit, bw_least_of(added, dropped), &merged);
        if (done == UINT64_MAX)
            break;
        added.at = bw_pairs_from(added, done + 1);
        dropped.at = bw_pairs_from(dropped, done + 1);
    }
    free(merged.at);
    bw_rewrite_finish(&rewrite);
    bw_set_edit_free(edit, commit->change->spill);
}

// Moves a whole set out of the file.
static void take_set(Commit *commit, BwShelf set, BwSorter *pairs) {
    BwRewrite rewrite = bw_rewrite(&commit->writer, set);
    for (BwChunk *chunk; (chunk = bw_rewrite_take(&rewrite, 0));) {
        for (BwPairs old = bw_pairs_of(old_bytes(&rewrite, chunk)); old.at != old.end; old.at++)
            bw_sorter_add(pairs, commit->change->spill, *old.at);
    }
    bw_rewrite_finish(&rewrite);
}

static void write_list(Commit *commit, BwTable list, BwHead *head) {
    BwChange *change = commit->change;
    const uint32_t before = head->lists[list].count;
    const uint32_t count = head->lists[list].count = bw_change_item_count(change, list);
    if (count == before)
        return;
    bw_change_close_list(change, list);
    bw_write_items(&commit->writer, change, list);
    BwSetEdit hashes = change->lists[list].hashes;
    change->lists[list].hashes = (BwSetEdit){0};
    bw_list_edit_free(&change->lists[list], change->spill);
    BwShelf set = {BW_OF_LIST, BW_RECENT_HASHES, list};
    uint32_t *settled = &head->lists[list].settled;
    if (!bw_sorter_is_empty(&hashes.put) && count - *settled > *settled / SETTLED_PER_RECENT) {
        take_set(commit, set, &hashes.put);
        set.part = BW_SETTLED_HASHES;
        *settled = count;
    }
    write_set(commit, set, &hashes);
}

// Sorts what the sets hold in memory, which is most of what bw_set_edit_sort would do.
static void sort_held(void *context, BwSlice *slice) {
    BwChange *change = context;
    const size_t set = slice->start;
    BwSetEdit *edit = set < BW_LISTS ? &change->lists[set].hashes : &change->pairs[set - BW_LISTS];
    if (edit->unsorted && !edit->put.is_mapped)
        bw_sort_keys(edit->put.keys.at, edit->put.keys.count);
}

int bw_change_write(BwChange *change, int descriptor, bool is_new_file, BwBlockRef *root) {
    Commit commit = {bw_writer(descriptor, change->base, is_new_file), .change = change};
    const int *error = &commit.writer.error;
    BwHead head = change->head;
    bw_loop(
        (BwLoop){BW_LISTS + BW_TABLES, 1, sort_held, change, .is_serial = change->base != NULL});
    for (BwTable list = 0; list < (BwTable)BW_LISTS && !*error; list++)
        write_list(&commit, list, &head);
    for (BwTable table = 0; table < (BwTable)BW_TABLES && !*error; table++) {
        write_values(&commit, table);
        write_set(&commit, (BwShelf){BW_OF_PAIRS, 0, table}, &change->pairs[table]);
    }
    for (size_t i = 0; i < change->run_edits.count && !*error; i++)
        write_set(&commit, change->run_edits.at[i].set, &change->run_edits.at[i].edit);
    free(commit.bytes.data);
    if (!*error)
        commit.writer.error = bw_spill_error(change->spill);
    const bool keeps_runs = change->base && !change->run_edits.count;
    return bw_writer_finish(&commit.writer, &head,
                            keeps_runs ? change->base->runs : change->runs.at,
                            keeps_runs ? change->base->graph.run_count : change->runs.count, root);
}
