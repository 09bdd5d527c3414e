// Triple patterns on the indexes, and the batches that put their probes in order.
#include "sparql/exec/step.h"

typedef struct {
    BwStep step;
    BwOperand ends[2]; // subject and object
    BwOperand predicate;
    BwScanning how;
    BwId graph; // that of `runs`
    const BwRun *runs;
    size_t run_count;
    BW_VEC(BwCursor) cursors; // two for each run, by BwOrder
} Scan;

// Passes the row on once, in place of `count` of them.
static inline bool pass_for(Scan *scan, uint64_t count) {
    BwMachine *machine = scan->step.machine;
    if (count == 1 || scan->how.repeats == BW_REPEATS_DROPPED)
        return bw_pass(&scan->step);
    const uint64_t weight = machine->weight;
    const bool wanted =
        bw_count_fits(machine, __builtin_mul_overflow(weight, count, &machine->weight)) &&
        bw_pass(&scan->step);
    machine->weight = weight;
    return wanted;
}

// Now and then sees whether the later steps read the terms of `passed`. If so they will want those
// of the next pairs too.
static inline void read_ahead(Scan *scan, const BwCursor *cursor, uint64_t passed) {
    if (scan->step.rows % BW_READ_AHEAD || !scan->step.rows)
        return;
    BwContext *context = &scan->step.machine->context;
    const size_t count =
        BW_MIN((size_t)(cursor->stretch.end - cursor->at), (size_t)BW_READ_AHEAD + 1);
    for (int shift = 0; shift <= 32; shift += 32) {
        BwId last = (BwId)(passed >> shift);
        if (!last || !bw_context_has_read(context, last))
            continue;
        for (size_t i = 0; i < count; i++) {
            const BwId id = (BwId)(cursor->at[i] >> shift);
            if (id != last)
                bw_context_expect(context, id);
            last = id;
        }
    }
}

static bool scan_firsts(Scan *scan, BwCursor *cursor) {
    BwMachine *machine = scan->step.machine;
    BwId *first = &machine->row[scan->ends[scan->how.order].variable];
    bool wanted = true;
    bw_cursor_seek(cursor, 0);
    while (wanted && cursor->at != cursor->stretch.end) {
        *first = bw_first(*cursor->at);
        wanted = bw_tick(&machine->context) && pass_for(scan, bw_cursor_skip(cursor));
        read_ahead(scan, cursor, bw_pair(*first, 0));
    }
    *first = 0;
    return wanted;
}

static bool scan_whole(Scan *scan, BwCursor *cursor) {
    const BwOrder order = scan->how.order;
    if (scan->how.idle[!order])
        return scan->how.idle[order] ? pass_for(scan, cursor->run->count)
                                     : scan_firsts(scan, cursor);
    BwMachine *machine = scan->step.machine;
    BwId *first = &machine->row[scan->ends[order].variable];
    BwId *second = &machine->row[scan->ends[!order].variable];
    bool wanted = true;
    for (bool more = bw_cursor_seek(cursor, 0); more && wanted; more = bw_cursor_next(cursor)) {
        const uint64_t pair = *cursor->at;
        *first = bw_first(pair);
        *second = bw_second(pair);
        // In `?x :p ?x` both are one cell, and the second value has replaced the first.
        const bool ends_agree = *first == bw_first(pair);
        wanted = bw_tick(&machine->context) && (!ends_agree || bw_pass(&scan->step));
        read_ahead(scan, cursor, pair);
    }
    *first = *second = 0;
    return wanted;
}

static bool scan_run(Scan *scan, BwCursor cursors[2]) {
    BwMachine *machine = scan->step.machine;
    const BwId ids[2] = {bw_operand_value(machine, scan->ends[0]),
                         bw_operand_value(machine, scan->ends[1])};
    if (!bw_tick(&machine->context))
        return false;
    if (!ids[0] && !ids[1])
        return scan_whole(scan, &cursors[scan->how.order]);
    const BwOrder order = !ids[0] || scan->ends[1].id ? BW_BY_OBJECT : BW_BY_SUBJECT;
    BwCursor *cursor = &cursors[order];
    const uint64_t from = bw_pair(ids[order], ids[!order]);
    bool more = bw_cursor_seek(cursor, from);
    if (ids[!order])
        return !more || *cursor->at != from || bw_pass(&scan->step);
    if (!more || bw_first(*cursor->at) != ids[order])
        return true;
    if (scan->how.idle[!order])
        return pass_for(scan, scan->how.repeats == BW_REPEATS_DROPPED ? 1 : bw_cursor_skip(cursor));
    BwId *other = &machine->row[scan->ends[!order].variable];
    bool wanted = true;
    for (; more && wanted && bw_first(*cursor->at) == ids[order]; more = bw_cursor_next(cursor)) {
        *other = bw_second(*cursor->at);
        wanted = bw_tick(&machine->context) && bw_pass(&scan->step);
    }
    *other = 0;
    return wanted;
}

static void enter_graph(Scan *scan) {
    BwGraph *graph = scan->step.machine->context.graph;
    scan->graph = scan->step.machine->graph;
    scan->run_count = bw_graph_runs(graph, scan->graph, scan->predicate.id, &scan->runs);
    scan->cursors.count = 0;
    for (size_t i = 0; i < scan->run_count; i++) {
        BW_PUSH(scan->cursors, bw_cursor(graph, &scan->runs[i], BW_BY_SUBJECT));
        BW_PUSH(scan->cursors, bw_cursor(graph, &scan->runs[i], BW_BY_OBJECT));
    }
}

static bool run_scan(BwStep *step) {
    Scan *scan = (Scan *)step;
    BwMachine *machine = step->machine;
    if (scan->graph != machine->graph)
        enter_graph(scan);
    if (!scan->run_count)
        return true;
    if (scan->predicate.id)
        return scan_run(scan, scan->cursors.at);
    BwId *predicate = &machine->row[scan->predicate.variable];
    if (*predicate) {
        const BwRun *run = NULL;
        return !bw_graph_runs(machine->context.graph, scan->graph, *predicate, &run) ||
               scan_run(scan, &scan->cursors.at[2 * (run - scan->runs)]);
    }
    bool wanted = true;
    for (size_t i = 0; i < scan->run_count && wanted; i++) {
        *predicate = scan->runs[i].predicate;
        wanted = scan_run(scan, &scan->cursors.at[2 * i]);
    }
    *predicate = 0;
    return wanted;
}

static void release_scan(BwStep *step) {
    free(((Scan *)step)->cursors.at);
}

BwStep *bw_scan_step(BwMachine *machine, const BwPattern *pattern, BwScanning how) {
    Scan *scan = bw_step_new(machine, sizeof *scan, run_scan);
    scan->step.release = release_scan;
    scan->ends[0] = bw_operand(machine, pattern->subject);
    scan->ends[1] = bw_operand(machine, pattern->object);
    scan->predicate = bw_operand(machine, pattern->predicate);
    scan->how = how;
    scan->graph = UINT32_MAX;
    return &scan->step;
}

// Batches start small, so that an early LIMIT stays early.
enum { FIRST_BATCH = 64, LARGEST_BATCH = 1 << 15 };

typedef struct {
    BwStep step;
    BwVars variables;
    BwVar key;
    BwRows rows;
    BwKeys order;   // key and row number
    BwKeys weights; // by row number
    BwId *saved;
    size_t size;
    size_t descents;
} Batch;

static bool flush_batch(BwStep *step, bool wanted) {
    Batch *batch = (Batch *)step;
    BwId *row = step->machine->row;
    const uint64_t weight = step->machine->weight;
    // Rows that are nearly in order merge well as they are.
    if (wanted && batch->descents > batch->order.count / 16)
        bw_sort_keys(batch->order.at, batch->order.count);
    bw_row_gather(batch->saved, row, &batch->variables);
    for (size_t i = 0; i < batch->order.count && wanted; i++) {
        const size_t number = bw_second(batch->order.at[i]);
        bw_row_scatter(row, bw_rows_at(&batch->rows, number), &batch->variables);
        step->machine->weight = batch->weights.at[number];
        wanted = bw_pass(step);
    }
    step->machine->weight = weight;
    bw_row_scatter(row, batch->saved, &batch->variables);
    batch->rows.count = batch->order.count = batch->weights.count = batch->descents = 0;
    batch->size = BW_MIN(batch->size * 2, (size_t)LARGEST_BATCH);
    return wanted;
}

static bool run_batch(BwStep *step) {
    Batch *batch = (Batch *)step;
    const BwId *row = step->machine->row;
    BwId *cells = bw_rows_add(&batch->rows, &step->machine->context);
    if (!cells)
        return false;
    bw_row_gather(cells, row, &batch->variables);
    const uint64_t place = bw_pair(row[batch->key], (BwId)batch->order.count);
    if (batch->order.count && place < BW_LAST(batch->order))
        batch->descents++;
    BW_PUSH(batch->order, place);
    BW_PUSH(batch->weights, step->machine->weight);
    return batch->order.count < batch->size || flush_batch(step, true);
}

static void release_batch(BwStep *step) {
    free(((Batch *)step)->rows.cells);
    free(((Batch *)step)->order.at);
    free(((Batch *)step)->weights.at);
}

BwStep *bw_batch_step(BwMachine *machine, BwVars variables, BwVar key) {
    Batch *batch = bw_step_new(machine, sizeof *batch, run_batch);
    batch->step.flush = flush_batch;
    batch->step.release = release_batch;
    batch->variables = variables;
    batch->key = key;
    batch->rows.width = variables.count;
    batch->saved = bw_machine_ids(machine, variables.count);
    batch->size = FIRST_BATCH;
    return &batch->step;
}
