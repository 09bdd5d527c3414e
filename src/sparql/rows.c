#include "sparql/rows.h"

enum { FIRST_CAPACITY = 64 };

bool bw_rows_grow(BwRows *rows, BwContext *context) {
    const size_t more = BW_MAX(rows->capacity, (size_t)FIRST_CAPACITY);
    const size_t row_size = BW_MAX(rows->width, (size_t)1) * sizeof(BwId);
    if (rows->capacity + more >= UINT32_MAX)
        context->stop = "it has to keep more than two billion rows";
    if (!bw_charge(context, more * row_size))
        return false;
    rows->capacity += more;
    rows->cells = bw_resize(rows->cells, rows->capacity, row_size);
    return true;
}

static size_t slot_of(const BwRowSet *set, const BwId *cells) {
    uint64_t hash = 0;
    for (size_t i = 0; i < set->rows.width; i++)
        hash = bw_mix(hash + cells[i]);
    size_t slot = hash & (set->slot_count - 1);
    while (set->slots[slot] &&
           !bw_cells_equal(bw_rows_at(&set->rows, set->slots[slot] - 1), cells, set->rows.width))
        slot = (slot + 1) & (set->slot_count - 1);
    return slot;
}

static bool grow_slots(BwRowSet *set, BwContext *context) {
    const size_t count = BW_MAX(set->slot_count * 4, (size_t)FIRST_CAPACITY);
    if (!bw_charge(context, (count - set->slot_count) * sizeof *set->slots))
        return false;
    free(set->slots);
    set->slots = bw_alloc(count, sizeof *set->slots);
    set->slot_count = count;
    for (size_t i = 0; i < set->rows.count; i++)
        set->slots[slot_of(set, bw_rows_at(&set->rows, i))] = (uint32_t)i + 1;
    return true;
}

size_t bw_row_set_number(BwRowSet *set, BwContext *context, const BwId *cells) {
    BwRows *rows = &set->rows;
    if (set->recent < rows->count &&
        bw_cells_equal(bw_rows_at(rows, set->recent), cells, rows->width))
        return set->recent;
    if (rows->count * 2 >= set->slot_count && !grow_slots(set, context))
        return SIZE_MAX;
    uint32_t *slot = &set->slots[slot_of(set, cells)];
    if (!*slot) {
        BwId *copy = bw_rows_add(rows, context);
        if (!copy)
            return SIZE_MAX;
        memcpy(copy, cells, rows->width * sizeof *copy);
        *slot = (uint32_t)rows->count;
    }
    set->recent = *slot - 1;
    return set->recent;
}

bool bw_row_set_adds(BwRowSet *set, BwContext *context, const BwId *cells) {
    const size_t before = set->rows.count;
    return bw_row_set_number(set, context, cells) == before;
}

void bw_row_set_clear(BwRowSet *set, BwContext *context) {
    set->rows.count = 0;
    if (set->slot_count == FIRST_CAPACITY) {
        memset(set->slots, 0, set->slot_count * sizeof *set->slots);
        return;
    }
    context->memory -= set->slot_count * sizeof *set->slots;
    free(set->slots);
    set->slots = NULL;
    set->slot_count = 0;
}

void bw_row_set_free(BwRowSet *set) {
    free(set->rows.cells);
    free(set->slots);
}
