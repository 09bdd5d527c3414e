#include "disk/change_parts.h"

BwChange *bw_change_new(BwState *base) {
    BwChange *change = bw_alloc(1, sizeof *change);
    if (base && base->serial) {
        change->base = base;
        change->head = base->head;
    }
    return change;
}

void bw_set_edit_free(BwSetEdit *edit) {
    free(edit->put.at);
    free(edit->dropped.at);
    *edit = (BwSetEdit){0};
}

void bw_list_edit_free(BwListEdit *edit) {
    bw_interner_free(&edit->interned);
    bw_arena_free(&edit->arena);
    free(edit->appended.at);
    *edit = (BwListEdit){0};
}

void bw_change_free(BwChange *change) {
    if (!change)
        return;
    for (size_t i = 0; i < BW_TABLES; i++) {
        bw_map_free(&change->values[i].index_of);
        free(change->values[i].edits.at);
        bw_set_edit_free(&change->pairs[i]);
    }
    for (size_t i = 0; i < BW_LISTS; i++)
        bw_list_edit_free(&change->lists[i]);
    BW_EACH (run, change->run_edits)
        bw_set_edit_free(&run->edit);
    free(change->run_edits.at);
    free(change->runs.at);
    bw_arena_free(&change->arena);
    free(change);
}

void bw_change_set(BwChange *change, BwTable table, uint64_t key, BwStr value) {
    BwValueEdits *values = &change->values[table];
    uint64_t *number = bw_map_at(&values->index_of, key);
    if (!*number) {
        BW_PUSH(values->edits, (struct BwValueEdit){.key = key});
        *number = values->edits.count;
    }
    values->edits.at[*number - 1].value = (BwStr){bw_arena_str(&change->arena, value), value.size};
}

BwStr bw_change_value(BwChange *change, BwTable table, uint64_t key) {
    const BwValueEdits *values = &change->values[table];
    const uint64_t number = bw_map_get(&values->index_of, key);
    if (number)
        return values->edits.at[number - 1].value;
    return change->base ? bw_state_value(change->base, table, key) : BW_STR("");
}

void bw_change_put(BwChange *change, BwTable table, uint64_t pair) {
    BW_PUSH(change->pairs[table].put, pair);
    change->pairs[table].unsorted = true;
}

void bw_change_drop(BwChange *change, BwTable table, uint64_t pair) {
    if (!change->base)
        return;
    BW_PUSH(change->pairs[table].dropped, pair);
    change->pairs[table].unsorted = true;
}

void bw_set_edit_sort(BwSetEdit *edit) {
    if (!edit->unsorted)
        return;
    bw_keys_sort_unique(&edit->put);
    bw_keys_sort_unique(&edit->dropped);
    edit->unsorted = false;
}

void bw_set_edit_apply(const BwSetEdit *edit, BwPairs base, uint64_t first, uint64_t last,
                       BwKeys *out) {
    BwPairs put = bw_pairs_between(bw_pairs_in(&edit->put), first, last);
    BwPairs dropped = bw_pairs_between(bw_pairs_in(&edit->dropped), first, last);
    for (; base.at != base.end; base.at++) {
        const uint64_t pair = *base.at;
        for (; put.at != put.end && *put.at < pair; put.at++)
            BW_PUSH(*out, *put.at);
        while (dropped.at != dropped.end && *dropped.at < pair)
            dropped.at++;
        if ((put.at == put.end || *put.at != pair) &&
            (dropped.at == dropped.end || *dropped.at != pair))
            BW_PUSH(*out, pair);
    }
    for (; put.at != put.end; put.at++)
        BW_PUSH(*out, *put.at);
}

void bw_change_pairs(BwChange *change, BwTable table, uint64_t first, uint64_t last,
                     BwKeys *pairs) {
    BwSetEdit *edit = &change->pairs[table];
    const bool is_edited = edit->put.count || edit->dropped.count;
    BwKeys base = {0};
    if (change->base)
        bw_state_pairs(change->base, table, first, last, is_edited ? &base : pairs);
    if (is_edited) {
        bw_set_edit_sort(edit);
        bw_set_edit_apply(edit, bw_pairs_in(&base), first, last, pairs);
    }
    free(base.at);
}

uint32_t bw_change_intern(BwChange *change, BwTable table, BwStr item) {
    const uint32_t before = change->head.lists[table].count;
    const uint32_t old = before ? bw_state_find(change->base, table, item) : 0;
    return old ? old : before + bw_intern(&change->lists[table].interned, item);
}

uint32_t bw_change_append(BwChange *change, BwTable table, BwStr item) {
    BwListEdit *list = &change->lists[table];
    BW_PUSH(list->appended, (BwStr){bw_arena_str(&list->arena, item), item.size});
    return bw_change_item_count(change, table);
}

BwStr bw_change_item(BwChange *change, BwTable table, uint32_t number) {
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
