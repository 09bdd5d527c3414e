// Property paths, walked from whichever end is known.
#include "sparql/exec/step.h"

typedef struct Walk Walk;
struct Walk {
    BwPathKind kind;
    BwId predicate;
    BW_VEC(Walk *) parts;
    BwCursor cursors[2]; // of a link, by BwOrder
    BwRowSet seen;       // of a closure
    size_t given;        // how many of `seen` have been put out
    BwRows between[2];
};

typedef struct {
    BwStep step;
    BwOperand ends[2];
    Walk *walk;
    BwRowSet starts;
    // The last walk, which is kept because rows often ask for the same one.
    BwRows reached;
    bool unfinished; // a closure goes only as far as it is asked to
    bool sorted;
    bool searched; // for one goal; for a second it is finished and sorted
    BwId from;
    BwId graph;
    BwOrder order;
} Path;

static void put_id(BwMachine *machine, BwRows *out, BwId id) {
    BwId *cell = bw_tick(&machine->context) ? bw_rows_add(out, &machine->context) : NULL;
    if (cell)
        *cell = id;
}

static void follow(BwMachine *machine, BwCursor *cursor, BwId from, BwRows *out) {
    for (bool more = bw_cursor_seek(cursor, bw_pair(from, 0));
         more && bw_first(*cursor->at) == from && !machine->context.stop;
         more = bw_cursor_next(cursor))
        put_id(machine, out, bw_second(*cursor->at));
}

static bool takes(const Walk *walk, BwId predicate) {
    BW_EACH (part, walk->parts)
        if ((*part)->predicate == predicate)
            return false;
    return true;
}

static void walk_links(BwMachine *machine, Walk *walk, BwOrder order, BwId from, BwRows *out) {
    BwCursor *cursor = &walk->cursors[order];
    if (walk->predicate && cursor->run && cursor->run->graph == machine->graph) {
        follow(machine, cursor, from, out);
        return;
    }
    const BwRun *runs = NULL;
    const size_t count =
        bw_graph_runs(machine->context.graph, machine->graph, walk->predicate, &runs);
    for (size_t i = 0; i < count; i++) {
        *cursor = bw_cursor(machine->context.graph, &runs[i], order);
        if (takes(walk, runs[i].predicate))
            follow(machine, cursor, from, out);
    }
}

static void walk_from(BwMachine *machine, Walk *walk, BwOrder order, BwId from, BwRows *out);

static void walk_sequence(BwMachine *machine, Walk *walk, BwOrder order, BwId from, BwRows *out) {
    const size_t count = walk->parts.count;
    walk->between[0].count = 0;
    put_id(machine, &walk->between[0], from);
    for (size_t i = 0; i < count; i++) {
        const BwRows *here = &walk->between[i % 2];
        BwRows *there = &walk->between[(i + 1) % 2];
        there->count = 0;
        for (size_t j = 0; j < here->count && bw_tick(&machine->context); j++)
            walk_from(machine, walk->parts.at[order == BW_BY_SUBJECT ? i : count - 1 - i], order,
                      here->cells[j], i + 1 == count ? out : there);
    }
}

static void expand(BwMachine *machine, Walk *walk, BwOrder order, BwId from) {
    BwRows *found = &walk->between[0];
    found->count = 0;
    walk_from(machine, walk->parts.at[0], order, from, found);
    for (size_t i = 0; i < found->count; i++)
        bw_row_set_number(&walk->seen, &machine->context, &found->cells[i]);
}

static void start_closure(BwMachine *machine, Walk *walk, BwOrder order, BwId from) {
    bw_row_set_clear(&walk->seen, &machine->context);
    walk->given = 0;
    if (walk->kind != BW_PATH_ONE_OR_MORE)
        bw_row_set_number(&walk->seen, &machine->context, &from);
    expand(machine, walk, order, from);
}

// Puts out one more node. False if there is none.
static bool continue_closure(BwMachine *machine, Walk *walk, BwOrder order, BwId from,
                             BwRows *out) {
    if (walk->given == walk->seen.rows.count || machine->context.stop)
        return false;
    const BwId id = walk->seen.rows.cells[walk->given++];
    put_id(machine, out, id);
    if (walk->kind != BW_PATH_ZERO_OR_ONE && id != from)
        expand(machine, walk, order, id);
    return !machine->context.stop;
}

static BwOrder reversed(BwOrder order) {
    return order == BW_BY_SUBJECT ? BW_BY_OBJECT : BW_BY_SUBJECT;
}

// Adds to `out` the other end of each path that has `from` at the end named by `order`.
static void walk_from(BwMachine *machine, Walk *walk, BwOrder order, BwId from, BwRows *out) {
    switch (walk->kind) {
    case BW_PATH_LINK:
    case BW_PATH_NEGATED:
        walk_links(machine, walk, order, from, out);
        break;
    case BW_PATH_INVERSE:
        walk_from(machine, walk->parts.at[0], reversed(order), from, out);
        break;
    case BW_PATH_SEQUENCE:
        walk_sequence(machine, walk, order, from, out);
        break;
    case BW_PATH_ALTERNATIVE:
        BW_EACH (part, walk->parts)
            walk_from(machine, *part, order, from, out);
        break;
    default:
        start_closure(machine, walk, order, from);
        while (continue_closure(machine, walk, order, from, out))
            continue;
    }
}

static void add_firsts(Path *path, BwId predicate, BwOrder order) {
    BwMachine *machine = path->step.machine;
    const BwRun *runs = NULL;
    const size_t count = bw_graph_runs(machine->context.graph, machine->graph, predicate, &runs);
    for (size_t i = 0; i < count; i++) {
        BwCursor cursor = bw_cursor(machine->context.graph, &runs[i], order);
        for (BwId id = 0;
             bw_cursor_seek(&cursor, bw_pair(id + 1, 0)) && bw_tick(&machine->context);) {
            id = bw_first(*cursor.at);
            bw_row_set_number(&path->starts, &machine->context, &id);
        }
    }
}

// Every node at which the walk can start, and perhaps more.
static void add_starts(Path *path, const Walk *walk, BwOrder order) {
    switch (walk->kind) {
    case BW_PATH_LINK:
    case BW_PATH_NEGATED:
        add_firsts(path, walk->predicate, order);
        break;
    case BW_PATH_INVERSE:
        add_starts(path, walk->parts.at[0], reversed(order));
        break;
    case BW_PATH_SEQUENCE:
    case BW_PATH_ONE_OR_MORE:
        add_starts(path, order == BW_BY_SUBJECT ? walk->parts.at[0] : BW_LAST(walk->parts), order);
        break;
    case BW_PATH_ALTERNATIVE:
        BW_EACH (part, walk->parts)
            add_starts(path, *part, order);
        break;
    default:
        add_firsts(path, 0, BW_BY_SUBJECT);
        add_firsts(path, 0, BW_BY_OBJECT);
    }
}

static bool is_node(const BwMachine *machine, BwId id) {
    BwGraph *graph = machine->context.graph;
    BwMatch from = bw_match(graph, (BwQuad){.subject = id, .graph = machine->graph}, false);
    BwMatch to = bw_match(graph, (BwQuad){.object = id, .graph = machine->graph}, false);
    return bw_match_next(&from) || bw_match_next(&to);
}

// Walks on until `count` nodes are reached. False if there are fewer.
static bool has_reached(Path *path, size_t count) {
    while (path->reached.count < count && path->unfinished)
        path->unfinished = continue_closure(path->step.machine, path->walk, path->order, path->from,
                                            &path->reached);
    return path->reached.count >= count;
}

static void reach(Path *path, BwOrder order, BwId from) {
    BwMachine *machine = path->step.machine;
    if (path->from == from && path->order == order && path->graph == machine->graph)
        return;
    path->from = from;
    path->order = order;
    path->graph = machine->graph;
    path->sorted = false;
    path->reached.count = 0;
    path->searched = false;
    path->unfinished =
        path->walk->kind == BW_PATH_ONE_OR_MORE || path->walk->kind == BW_PATH_ZERO_OR_MORE;
    if (path->unfinished)
        start_closure(machine, path->walk, order, from);
    else
        walk_from(machine, path->walk, order, from, &path->reached);
    has_reached(path, 2);
}

static int compare_ids(const void *a, const void *b) {
    return BW_ORDER(*(const BwId *)a, *(const BwId *)b);
}

static bool pass_those_at(Path *path, BwId goal) {
    const BwRows *reached = &path->reached;
    if (path->unfinished && !path->searched) {
        path->searched = true;
        for (size_t i = 0; has_reached(path, i + 1); i++)
            if (reached->cells[i] == goal)
                return bw_pass(&path->step);
        return !path->step.machine->context.stop;
    }
    has_reached(path, SIZE_MAX);
    if (!path->sorted && reached->count > 1)
        qsort(reached->cells, reached->count, sizeof(BwId), compare_ids);
    path->sorted = true;
    size_t low = 0;
    for (size_t high = reached->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (reached->cells[middle] < goal)
            low = middle + 1;
        else
            high = middle;
    }
    bool wanted = true;
    for (; low < reached->count && reached->cells[low] == goal && wanted; low++)
        wanted = bw_pass(&path->step);
    return wanted;
}

static bool pass_reached(Path *path) {
    BwMachine *machine = path->step.machine;
    const BwOperand end = path->ends[reversed(path->order)];
    if (!bw_tick(&machine->context))
        return false;
    if (bw_operand_value(machine, end))
        return pass_those_at(path, bw_operand_value(machine, end));
    bool wanted = true;
    for (size_t i = 0; wanted && has_reached(path, i + 1); i++) {
        machine->row[end.variable] = path->reached.cells[i];
        wanted = bw_tick(&machine->context) && bw_pass(&path->step);
    }
    machine->row[end.variable] = 0;
    return wanted;
}

static bool run_unbound(Path *path) {
    BwMachine *machine = path->step.machine;
    BwId *subject = &machine->row[path->ends[0].variable];
    bw_row_set_clear(&path->starts, &machine->context);
    add_starts(path, path->walk, BW_BY_SUBJECT);
    bool wanted = true;
    for (size_t i = 0; i < path->starts.rows.count && wanted; i++) {
        *subject = path->starts.rows.cells[i];
        reach(path, BW_BY_SUBJECT, *subject);
        wanted = pass_reached(path);
    }
    *subject = 0;
    return wanted;
}

static bool run_path(BwStep *step) {
    Path *path = (Path *)step;
    const BwId ids[2] = {bw_operand_value(step->machine, path->ends[0]),
                         bw_operand_value(step->machine, path->ends[1])};
    if (!ids[0] && !ids[1])
        return run_unbound(path);
    const BwOrder order =
        !ids[0] || (path->ends[1].id && !path->ends[0].id) ? BW_BY_OBJECT : BW_BY_SUBJECT;
    reach(path, order, ids[order]);
    // Between two variables, even a path of no links needs a node of the graph.
    if (!path->ends[0].id && !path->ends[1].id && path->reached.count &&
        path->reached.cells[0] == path->from &&
        path->reached.cells[path->reached.count - 1] == path->from &&
        !is_node(step->machine, path->from))
        return true;
    return pass_reached(path);
}

static Walk *new_walk(BwMachine *machine, const BwPath *path) {
    Walk *walk = bw_arena_alloc(&machine->arena, 1, sizeof *walk);
    walk->kind = path->kind;
    walk->seen.rows.width = walk->between[0].width = walk->between[1].width = 1;
    if (path->kind == BW_PATH_LINK)
        walk->predicate = bw_context_id(&machine->context, path->iri);
    BW_EACH (part, path->parts)
        BW_APPEND(&machine->arena, walk->parts, new_walk(machine, *part));
    return walk;
}

static void free_walk(Walk *walk) {
    bw_row_set_free(&walk->seen);
    free(walk->between[0].cells);
    free(walk->between[1].cells);
    BW_EACH (part, walk->parts)
        free_walk(*part);
}

static void release_path(BwStep *step) {
    Path *path = (Path *)step;
    free_walk(path->walk);
    bw_row_set_free(&path->starts);
    free(path->reached.cells);
}

BwStep *bw_path_step(BwMachine *machine, const BwPattern *pattern) {
    Path *path = bw_step_new(machine, sizeof *path, run_path);
    path->step.release = release_path;
    path->ends[0] = bw_operand(machine, pattern->subject);
    path->ends[1] = bw_operand(machine, pattern->object);
    path->walk = new_walk(machine, pattern->path);
    path->starts.rows.width = path->reached.width = 1;
    return &path->step;
}
