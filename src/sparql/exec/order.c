// ORDER BY. Each distinct term is ranked once, and rows are sorted by their ranks. Under a LIMIT
// only the best rows are kept.
#include "sparql/exec/step.h"

#include <endian.h>

enum { FEWEST_TO_TRIM = 256, SORTING_BYTES_PER_ROW = 80 };

typedef struct {
    BwProgram *program;
    bool descending;
    BwId worst; // in the last row that is still wanted
    BwSortKey worst_key;
} Key;

typedef struct {
    BwStep step;
    BW_VEC(Key) keys;
    BwVars columns;
    uint64_t wanted;
    bool trimmed;
    BwRows rows; // the keys, then the columns
    BwId *saved;
} Order;

typedef struct {
    BwSortKey key;
    size_t first; // in the entries by id
} Ranked;

typedef struct {
    const Ranked *terms;
    BwContext *context;
} Ranking;

static int compare_ranked(const void *a, const void *b, void *argument) {
    const Ranking *ranking = argument;
    return bw_tick(ranking->context)
               ? bw_sort_key_compare(&ranking->terms[((const BwEntry *)a)->value].key,
                                     &ranking->terms[((const BwEntry *)b)->value].key)
               : 0;
}

static uint64_t bytes_at(BwStr text, size_t offset) {
    uint64_t word = 0;
    if (offset + sizeof word <= text.size)
        memcpy(&word, text.data + offset, sizeof word);
    else if (offset < text.size)
        memcpy(&word, text.data + offset, text.size - offset);
    return be64toh(word);
}

// Sorts entries whose values are places in `terms`. Texts, which must agree up to `offset`, are
// parted eight bytes at a time, since IRIs share long beginnings.
static void sort_terms(Ranking *ranking, BwEntries part, size_t offset) {
    enum { FEW = 8, DEEPEST = 256 };
    bool has_bytes = part.count > FEW && offset < DEEPEST && bw_tick(ranking->context);
    if (has_bytes) {
        has_bytes = false;
        BW_EACH (entry, part) {
            entry->key = bytes_at(ranking->terms[entry->value].key.term.text, offset);
            has_bytes |= entry->key != 0;
        }
    }
    if (!has_bytes) {
        qsort_r(part.at, part.count, sizeof *part.at, compare_ranked, ranking);
        return;
    }
    bw_sort_entries(&part);
    for (size_t i = 0, end = 0; i < part.count; i = end) {
        end = bw_entries_run_end(&part, i);
        if (end - i > 1)
            sort_terms(ranking, (BwEntries){part.at + i, end - i, 0}, offset + sizeof(uint64_t));
    }
}

// The places of the terms in their order, as the entries' values.
static BwEntries rank_terms(Ranking ranking, size_t count) {
    BwEntries places = {0};
    for (size_t i = 0; i < count; i++)
        BW_PUSH(places, (BwEntry){(uint64_t)ranking.terms[i].key.rank, i});
    bw_sort_entries(&places);
    for (size_t i = 0, end = 0; i < count; i = end) {
        end = bw_entries_run_end(&places, i);
        const BwTermKind kind = ranking.terms[places.at[i].value].key.term.kind;
        sort_terms(&ranking, (BwEntries){places.at + i, end - i, 0},
                   kind == BW_TYPED ? SIZE_MAX : 0);
    }
    return places;
}

// Sorts the entries, whose values are row numbers, by one key. Rows that tie keep their order.
static void sort_by_key(Order *order, size_t column, BwEntries *sorted) {
    BwMachine *machine = order->step.machine;
    BwEntries by_id = {0};
    BW_VEC(Ranked) terms = {0};
    for (size_t i = 0; i < sorted->count; i++)
        BW_PUSH(by_id, (BwEntry){bw_rows_at(&order->rows, sorted->at[i].value)[column], i});
    bw_sort_entries(&by_id);
    for (size_t i = 0; i < by_id.count; i = bw_entries_run_end(&by_id, i))
        BW_PUSH(terms, (Ranked){.first = i});
    for (size_t start = 0; start < terms.count; start += BW_READ_AHEAD) {
        const size_t end = BW_MIN(start + BW_READ_AHEAD, terms.count);
        for (size_t i = start; i < end; i++)
            bw_context_expect(&machine->context, (BwId)by_id.at[terms.at[i].first].key);
        for (size_t i = start; i < end; i++)
            terms.at[i].key =
                bw_sort_key(machine->evaluator, (BwId)by_id.at[terms.at[i].first].key);
    }
    const BwEntries places = rank_terms((Ranking){terms.at, &machine->context}, terms.count);
    size_t rank = 0;
    BW_EACH (place, places) {
        const Ranked *term = &terms.at[place->value];
        if (place > places.at &&
            bw_sort_key_compare(&terms.at[place[-1].value].key, &term->key) != 0)
            rank++;
        for (size_t i = term->first, end = bw_entries_run_end(&by_id, i); i < end; i++)
            sorted->at[by_id.at[i].value].key =
                order->keys.at[column].descending ? terms.count - rank : rank;
    }
    bw_sort_entries(sorted);
    free(places.at);
    free(terms.at);
    free(by_id.at);
}

static bool sort_rows(Order *order) {
    BwContext *context = &order->step.machine->context;
    BwRows *rows = &order->rows;
    const size_t row_size = rows->width * sizeof(BwId);
    const size_t working = rows->count * (SORTING_BYTES_PER_ROW + sizeof(Ranked) + row_size);
    if (!rows->count || !bw_charge(context, working))
        return !context->stop;
    BwEntries sorted = {0};
    for (size_t i = 0; i < rows->count; i++)
        BW_PUSH(sorted, (BwEntry){0, i});
    for (size_t column = order->keys.count; column-- > 0 && bw_context_check(context);)
        sort_by_key(order, column, &sorted);
    BwId *cells = bw_resize(NULL, rows->capacity, row_size);
    rows->count = BW_MIN(sorted.count, order->wanted);
    for (size_t i = 0; i < rows->count; i++)
        memcpy(cells + i * rows->width, bw_rows_at(rows, sorted.at[i].value), row_size);
    free(rows->cells);
    rows->cells = cells;
    free(sorted.at);
    context->memory -= working;
    return !context->stop;
}

static bool trim(Order *order) {
    if (!sort_rows(order))
        return false;
    order->trimmed = true;
    for (size_t i = 0; i < order->keys.count; i++) {
        Key *key = &order->keys.at[i];
        key->worst = bw_rows_at(&order->rows, order->rows.count - 1)[i];
        key->worst_key = bw_sort_key(order->step.machine->evaluator, key->worst);
    }
    return true;
}

static bool arrive(BwStep *end) {
    Order *order = (Order *)end->owner;
    BwMachine *machine = end->machine;
    BwId *cells = bw_rows_add(&order->rows, &machine->context);
    if (!cells)
        return false;
    int against_worst = order->trimmed ? 0 : -1;
    for (size_t i = 0; i < order->keys.count && against_worst <= 0; i++) {
        const Key *key = &order->keys.at[i];
        if (against_worst) {
            cells[i] = bw_evaluate(key->program, machine->row);
        } else if (!bw_evaluate_up_to(key->program, machine->row, &key->worst_key, key->descending,
                                      &cells[i])) {
            against_worst = 1;
        } else if (cells[i] != key->worst) {
            const BwSortKey own = bw_sort_key(machine->evaluator, cells[i]);
            against_worst = key->descending ? bw_sort_key_compare(&key->worst_key, &own)
                                            : bw_sort_key_compare(&own, &key->worst_key);
        }
    }
    if (against_worst >= 0) {
        order->rows.count--;
        return !machine->context.stop;
    }
    bw_row_gather(cells + order->keys.count, machine->row, &order->columns);
    return order->rows.count < FEWEST_TO_TRIM || order->rows.count / 2 < order->wanted ||
           trim(order);
}

static bool run_order(BwStep *step) {
    Order *order = (Order *)step;
    BwId *row = step->machine->row;
    order->rows.count = 0;
    order->trimmed = false;
    bool wanted = bw_pipeline_run(step->inputs.at[0]) && sort_rows(order);
    bw_row_gather(order->saved, row, &order->columns);
    for (size_t i = 0; i < order->rows.count && wanted; i++) {
        bw_row_scatter(row, bw_rows_at(&order->rows, i) + order->keys.count, &order->columns);
        wanted = bw_tick(&step->machine->context) && bw_pass(step);
    }
    bw_row_scatter(row, order->saved, &order->columns);
    return wanted;
}

static void release_order(BwStep *step) {
    free(((Order *)step)->rows.cells);
}

BwStep *bw_order_step(BwMachine *machine, BwPipeline input, const BwAlgebra *order, BwVars columns,
                      uint64_t wanted) {
    Order *step = bw_step_new(machine, sizeof *step, run_order);
    step->step.release = release_order;
    bw_step_adopt(&step->step, input, arrive);
    BW_EACH (key, order->keys)
        BW_APPEND(&machine->arena, step->keys,
                  (Key){.program = bw_compile(machine->evaluator, key->expression),
                        .descending = key->descending});
    BW_EACH (key, step->keys)
        bw_set_apart(key->program, false);
    step->columns = columns;
    step->wanted = BW_MAX(wanted, (uint64_t)1);
    step->rows.width = order->keys.count + columns.count;
    step->saved = bw_machine_ids(machine, columns.count);
    return &step->step;
}
