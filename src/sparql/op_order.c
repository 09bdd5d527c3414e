// ORDER BY. Each distinct term is ranked once, and rows are sorted by their ranks. Under a LIMIT
// only the best rows are kept.
#include "sparql/step.h"

enum { FEWEST_TO_TRIM = 256, SORTING_BYTES_PER_ROW = 48 };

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

static int compare_ranked(const void *a, const void *b, void *context) {
    return bw_tick(context)
               ? bw_sort_key_compare(&((const Ranked *)a)->key, &((const Ranked *)b)->key)
               : 0;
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
        BW_PUSH(terms, (Ranked){bw_sort_key(machine->evaluator, (BwId)by_id.at[i].key), i});
    if (terms.count > 1)
        qsort_r(terms.at, terms.count, sizeof *terms.at, compare_ranked, &machine->context);
    size_t rank = 0;
    BW_EACH (term, terms) {
        rank += term > terms.at && bw_sort_key_compare(&term[-1].key, &term->key);
        for (size_t i = term->first, end = bw_entries_run_end(&by_id, i); i < end; i++)
            sorted->at[by_id.at[i].value].key =
                order->keys.at[column].descending ? terms.count - rank : rank;
    }
    bw_sort_entries(sorted);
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
        cells[i] = bw_evaluate(key->program, machine->row);
        if (!against_worst && cells[i] != key->worst) {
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
    step->columns = columns;
    step->wanted = BW_MAX(wanted, (uint64_t)1);
    step->rows.width = order->keys.count + columns.count;
    step->saved = bw_machine_ids(machine, columns.count);
    return &step->step;
}
