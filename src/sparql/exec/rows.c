#include "sparql/exec/rows.h"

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
    size_t count = BW_MAX(set->slot_count * 4, (size_t)FIRST_CAPACITY);
    while (count <= set->rows.count * 2)
        count *= 2;
    if (!bw_charge(context, (count - set->slot_count) * sizeof *set->slots))
        return false;
    free(set->slots);
    set->slots = bw_alloc(count, sizeof *set->slots);
    set->slot_count = count;
    for (size_t i = 0; i < set->rows.count; i++)
        set->slots[slot_of(set, bw_rows_at(&set->rows, i))] = (uint32_t)i + 1;
    return true;
}

static bool comes_last(const BwRows *rows, const BwId *cells) {
    if (!rows->count)
        return true;
    const BwId *last = bw_rows_at(rows, rows->count - 1);
    for (size_t i = 0; i < rows->width; i++)
        if (cells[i] != last[i])
            return cells[i] > last[i];
    return false;
}

static size_t append(BwRowSet *set, BwContext *context, const BwId *cells) {
    BwId *copy = bw_rows_add(&set->rows, context);
    if (!copy)
        return SIZE_MAX;
    for (size_t i = 0; i < set->rows.width; i++)
        copy[i] = cells[i];
    set->recent = set->rows.count - 1;
    return set->recent;
}

size_t bw_row_set_number(BwRowSet *set, BwContext *context, const BwId *cells) {
    BwRows *rows = &set->rows;
    if (set->recent < rows->count &&
        bw_cells_equal(bw_rows_at(rows, set->recent), cells, rows->width))
        return set->recent;
    if (!set->slot_count && comes_last(rows, cells))
        return append(set, context, cells);
    if (rows->count * 2 >= set->slot_count && !grow_slots(set, context))
        return SIZE_MAX;
    uint32_t *slot = &set->slots[slot_of(set, cells)];
    if (!*slot) {
        if (append(set, context, cells) == SIZE_MAX)
            return SIZE_MAX;
        *slot = (uint32_t)rows->count;
    }
    set->recent = *slot - 1;
    return set->recent;
}

static size_t bit_words(const BwContext *context) {
    return context->graph->last_id / 64 + 1;
}

static bool sets_bit(uint64_t *bits, BwId id) {
    const uint64_t before = bits[id / 64];
    bits[id / 64] |= (uint64_t)1 << (id % 64);
    return bits[id / 64] != before;
}

// Single ids move to a bitmap once that costs little for each of them.
static void start_bits(BwRowSet *set, BwContext *context) {
    enum { WORDS_PER_ID = 16 };
    const size_t words = bit_words(context);
    if (set->rows.count < FIRST_CAPACITY + words / WORDS_PER_ID ||
        !bw_charge(context, words * sizeof *set->bits))
        return;
    set->bits = bw_alloc(words, sizeof *set->bits);
    for (size_t i = 0; i < set->rows.count; i++)
        if (set->rows.cells[i] <= context->graph->last_id)
            sets_bit(set->bits, set->rows.cells[i]);
}

bool bw_row_set_adds(BwRowSet *set, BwContext *context, const BwId *cells) {
    if (set->rows.width == 1 && *cells <= context->graph->last_id) {
        if (!set->bits)
            start_bits(set, context);
        if (set->bits)
            return sets_bit(set->bits, *cells);
    }
    const size_t before = set->rows.count;
    return bw_row_set_number(set, context, cells) == before;
}

void bw_row_set_clear(BwRowSet *set, BwContext *context) {
    if (set->bits)
        context->memory -= bit_words(context) * sizeof *set->bits;
    free(set->bits);
    set->bits = NULL;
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
    free(set->bits);
    free(set->slots);
}
