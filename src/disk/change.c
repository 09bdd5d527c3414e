#include "disk/change_parts.h"

#include "base/loop.h"

BwChange *bw_change_new(BwState *base) {
    BwChange *change = bw_alloc(1, sizeof *change);
    if (base && base->serial) {
        change->base = base;
        change->head = base->head;
    }
    return change;
}

void bw_change_use_spill(BwChange *change, BwSpill *spill) {
    change->spill = spill;
    change->arena.backing = bw_spill_backing(spill, BW_FOR_TEXTS);
    for (size_t i = 0; i < BW_TABLES; i++)
        bw_spill_back_interner(spill, &change->values[i].keys);
    for (size_t i = 0; i < BW_LISTS; i++) {
        bw_spill_back_interner(spill, &change->lists[i].interned);
        change->lists[i].arena.backing = change->arena.backing;
    }
}

void bw_set_edit_free(BwSetEdit *edit, BwSpill *spill) {
    bw_sorter_free(&edit->put, spill);
    free(edit->dropped.at);
    *edit = (BwSetEdit){0};
}

void bw_list_edit_free(BwListEdit *edit, BwSpill *spill) {
    bw_set_edit_free(&edit->hashes, spill);
    bw_interner_free(&edit->interned);
    bw_arena_free(&edit->arena);
    *edit = (BwListEdit){0};
}

void bw_change_free(BwChange *change) {
    if (!change)
        return;
    for (size_t i = 0; i < BW_TABLES; i++) {
        bw_interner_free(&change->values[i].keys);
        bw_set_edit_free(&change->pairs[i], change->spill);
    }
    for (size_t i = 0; i < BW_LISTS; i++)
        bw_list_edit_free(&change->lists[i], change->spill);
    BW_EACH (run, change->run_edits)
        bw_set_edit_free(&run->edit, change->spill);
    free(change->run_edits.at);
    free(change->runs.at);
    bw_arena_free(&change->arena);
    free(change);
}

void bw_change_set(BwChange *change, BwTable table, uint64_t key, BwStr value) {
    BwValueEdits *edits = &change->values[table];
    const uint32_t number = bw_intern(&edits->keys, (BwStr){(const char *)&key, sizeof key});
    if (number > edits->values.count)
        BW_APPEND(&change->arena, edits->values, BW_STR(""));
    edits->values.at[number - 1] = (BwStr){bw_arena_str(&change->arena, value), value.size};
}

BwStr bw_change_value(BwChange *change, BwTable table, uint64_t key) {
    const BwValueEdits *edits = &change->values[table];
    const uint32_t number = bw_interner_find(&edits->keys, (BwStr){(const char *)&key, sizeof key});
    if (number)
        return edits->values.at[number - 1];
    return change->base ? bw_state_value(change->base, table, key) : BW_STR("");
}

static void spill_edit(BwSetEdit *edit, BwSpill *spill) {
    bw_sorter_spill(&edit->put, spill);
    edit->unsorted = edit->unsorted || edit->put.runs.count;
}

void bw_change_hold(BwChange *change, size_t count) {
    enum { FEW = 512 };
    change->held += count;
    if (change->held < FEW ||
        change->held * sizeof(uint64_t) < bw_spill_share(change->spill, BW_FOR_SORTING))
        return;
    change->held = 0;
    for (size_t i = 0; i < BW_TABLES; i++)
        spill_edit(&change->pairs[i], change->spill);
    for (size_t i = 0; i < BW_LISTS; i++)
        spill_edit(&change->lists[i].hashes, change->spill);
    BW_EACH (run, change->run_edits)
        spill_edit(&run->edit, change->spill);
}

void bw_change_put(BwChange *change, BwTable table, uint64_t pair) {
    bw_sorter_hold(&change->pairs[table].put, change->spill, pair);
    change->pairs[table].unsorted = true;
    bw_change_hold(change, 1);
}

void bw_change_drop(BwChange *change, BwTable table, uint64_t pair) {
    if (!change->base)
        return;
    BW_PUSH(change->pairs[table].dropped, pair);
    change->pairs[table].unsorted = true;
}

void bw_set_edit_sort(BwSetEdit *edit, BwSpill *spill) {
    if (!edit->unsorted)
        return;
    bw_sorter_finish(&edit->put, spill);
    bw_keys_drop_repeats(&edit->put.keys);
    bw_keys_sort_unique(&edit->dropped);
    edit->unsorted = false;
}

void bw_set_edit_apply(const BwSetEdit *edit, BwPairs base, uint64_t first, uint64_t last,
                       BwKeys *out) {
    BwPairs put = bw_pairs_between(bw_pairs_in(&edit->put.keys), first, last);
    BwPairs dropped = bw_pairs_between(bw_pairs_in(&edit->dropped), first, last);
    const size_t most = out->count + (size_t)(base.end - base.at) + (size_t)(put.end - put.at);
    if (most > out->capacity) {
        out->capacity = BW_MAX(most, 2 * out->count);
        out->at = bw_resize(out->at, out->capacity, sizeof *out->at);
    }
    size_t count = out->count;
    while (put.at != put.end || dropped.at != dropped.end) {
        const uint64_t edited = bw_least_of(put, dropped);
        for (; base.at != base.end && *base.at < edited; base.at++)
            out->at[count++] = *base.at;
        if (base.at != base.end && *base.at == edited)
            base.at++;
        if (dropped.at != dropped.end && *dropped.at == edited)
            dropped.at++;
        if (put.at != put.end && *put.at == edited)
            out->at[count++] = *put.at++;
    }
    if (base.at != base.end)
        memcpy(out->at + count, base.at, (size_t)(base.end - base.at) * sizeof *base.at);
    out->count = count + (size_t)(base.end - base.at);
}

void bw_change_pairs(BwChange *change, BwTable table, uint64_t first, uint64_t last,
                     BwKeys *pairs) {
    BwSetEdit *edit = &change->pairs[table];
    const bool is_edited = !bw_sorter_is_empty(&edit->put) || edit->dropped.count;
    BwKeys base = {0};
    if (change->base)
        bw_state_pairs(change->base, table, first, last, is_edited ? &base : pairs);
    if (is_edited) {
        bw_set_edit_sort(edit, change->spill);
        bw_set_edit_apply(edit, bw_pairs_in(&base), first, last, pairs);
    }
    free(base.at);
}

uint32_t bw_change_intern(BwChange *change, BwTable table, BwStr item) {
    const uint32_t before = change->head.lists[table].count;
    const uint32_t old = before ? bw_state_find(change->base, table, item) : 0;
    return old ? old : before + bw_intern(&change->lists[table].interned, item);
}

typedef struct {
    BwChange *change;
    BwTable table;
    void (*pack)(const void *context, size_t index, BwBuffer *out);
    const void *context;
    BwKeys numbers;
} Interning;

static void pack_items(void *context, BwSlice *slice) {
    const Interning *interning = context;
    BwBuffer *bytes = slice->state;
    bytes->size = 0;
    for (size_t i = slice->start; i < slice->end; i++) {
        const size_t start = bytes->size;
        interning->pack(interning->context, i, bytes);
        bw_slice_add_string(slice, bytes, start);
    }
}

static void intern_items(void *context, BwSlice *slice) {
    Interning *interning = context;
    BwChange *change = interning->change;
    const char *bytes = ((const BwBuffer *)slice->state)->data;
    const bool has_old = change->head.lists[interning->table].count > 0;
    if (!has_old)
        bw_slice_intern(slice, bytes, &change->lists[interning->table].interned);
    for (size_t i = 0, start = 0; i < slice->found.count; i++) {
        uint64_t number = slice->found.at[i].value;
        if (has_old) {
            const BwStr item = {bytes + start, slice->found.at[i].value};
            start += item.size;
            number = bw_change_intern(change, interning->table, item);
        }
        BW_PUSH(interning->numbers, number);
    }
}

BwKeys bw_change_intern_all(BwChange *change, BwTable table, size_t count,
                            void (*pack)(const void *context, size_t index, BwBuffer *out),
                            const void *context) {
    enum { GRAIN = 1024 };
    Interning interning = {change, table, pack, context, {0}};
    bw_loop((BwLoop){count, GRAIN, pack_items, &interning, intern_items,
                     .state_size = sizeof(BwBuffer), .end = bw_free_buffer_state});
    return interning.numbers;
}

uint32_t bw_change_append(BwChange *change, BwTable table, BwStr item) {
    BwListEdit *list = &change->lists[table];
    BW_APPEND(&list->arena, list->appended, (BwStr){bw_arena_str(&list->arena, item), item.size});
    return bw_change_item_count(change, table);
}

void bw_change_close_list(BwChange *change, BwTable table) {
    BwListEdit *list = &change->lists[table];
    bw_sorter_add_hashes(&list->hashes.put, change->spill, &list->interned,
                         change->head.lists[table].count);
    list->hashes.unsorted = true;
    bw_interner_close(&list->interned);
    bw_change_hold(change, list->hashes.put.keys.count);
}

BwStr bw_change_item(BwChange *change, BwTable table, uint32_t number) {
    bw_spill_tick(change->spill, ++change->reads);
    const BwListEdit *list = &change->lists[table];
    const uint32_t before = change->head.lists[table].count;
    if (number <= before || number > bw_change_item_count(change, table))
        return change->base ? bw_state_item(change->base, table, number) : BW_STR("");
    return list->appended.count ? list->appended.at[number - before - 1]
                                : bw_interner_get(&list->interned, number - before);
}

uint32_t bw_change_item_count(BwChange *change, BwTable table) {
    const BwListEdit *list = &change->lists[table];
    return change->head.lists[table].count +
           (uint32_t)(list->appended.count + bw_interner_count(&list->interned));
}
