// The operators that keep no rows.
#include "sparql/exec/step.h"

typedef struct {
    BwStep step;
    BwProgram *program;
    BwVar target;
} Compute;

static bool run_filter(BwStep *step) {
    return bw_holds_for(((Compute *)step)->program, step->machine->row)
               ? bw_pass(step)
               : !step->machine->context.stop;
}

BwStep *bw_filter_step(BwMachine *machine, BwProgram *condition) {
    Compute *filter = bw_step_new(machine, sizeof *filter, run_filter);
    filter->program = condition;
    return &filter->step;
}

// The target may be bound by an earlier part of a join, and must then agree.
static bool run_extend(BwStep *step) {
    const Compute *extend = (Compute *)step;
    const BwId value = bw_evaluate(extend->program, step->machine->row);
    BwId *target = &step->machine->row[extend->target];
    if (step->machine->context.stop)
        return false;
    if (*target)
        return (value && value != *target) || bw_pass(step);
    *target = value;
    const bool wanted = bw_pass(step);
    *target = 0;
    bw_leave_solution(extend->program);
    return wanted;
}

BwStep *bw_extend_step(BwMachine *machine, BwProgram *value, BwVar target) {
    Compute *extend = bw_step_new(machine, sizeof *extend, run_extend);
    extend->program = value;
    extend->target = target;
    return &extend->step;
}

static bool run_input(BwStep *step, size_t index) {
    return step->inputs.at[index]->run(step->inputs.at[index]);
}

static bool pass_for_owner(BwStep *end) {
    return bw_pass(end->owner);
}

static bool run_union(BwStep *step) {
    for (size_t i = 0; i < step->inputs.count; i++)
        if (!bw_tick(&step->machine->context) || !run_input(step, i))
            return false;
    return true;
}

BwStep *bw_union_step(BwMachine *machine, const BwPipeline *branches, size_t count) {
    BwStep *step = bw_step_new(machine, sizeof *step, run_union);
    for (size_t i = 0; i < count; i++)
        bw_step_adopt(step, branches[i], pass_for_owner);
    return step;
}

static bool run_optional(BwStep *step) {
    const uint64_t before = step->rows;
    return run_input(step, 0) && (step->rows != before || bw_pass(step));
}

BwStep *bw_optional_step(BwMachine *machine, BwPipeline right) {
    BwStep *step = bw_step_new(machine, sizeof *step, run_optional);
    bw_step_adopt(step, right, pass_for_owner);
    return step;
}

static bool one_is_enough(BwStep *end) {
    (void)end;
    return false;
}

static bool run_anti_join(BwStep *step) {
    return run_input(step, 0) ? bw_pass(step) : !step->machine->context.stop;
}

BwStep *bw_anti_join_step(BwMachine *machine, BwPipeline right) {
    BwStep *step = bw_step_new(machine, sizeof *step, run_anti_join);
    bw_step_adopt(step, right, one_is_enough);
    return step;
}

typedef struct {
    BwStep step;
    BwId *base;
} Exists;

bool bw_exists_test(BwStep *step) {
    BwMachine *machine = step->machine;
    const BwId *outer = machine->base;
    machine->base = memcpy(((Exists *)step)->base, machine->row, machine->width * sizeof(BwId));
    const bool found = !run_input(step, 0);
    machine->base = outer;
    step->rows += found;
    return found;
}

BwStep *bw_exists_step(BwMachine *machine, BwPipeline pattern) {
    Exists *exists = bw_step_new(machine, sizeof *exists, NULL);
    exists->base = bw_machine_ids(machine, machine->width);
    bw_step_adopt(&exists->step, pattern, one_is_enough);
    return &exists->step;
}

typedef struct {
    BwStep step;
    BwOperand name;
    BwId outer;
} InGraph;

static bool leave_graph(BwStep *end) {
    BwMachine *machine = end->machine;
    const BwId inner = machine->graph;
    machine->graph = ((InGraph *)end->owner)->outer;
    const bool wanted = bw_pass(end->owner);
    machine->graph = inner;
    return wanted;
}

static bool run_graph(BwStep *step) {
    InGraph *in = (InGraph *)step;
    BwMachine *machine = step->machine;
    const BwGraph *graph = machine->context.graph;
    const BwId name = bw_operand_value(machine, in->name);
    const BwRun *run = NULL;
    bool wanted = true;
    in->outer = machine->graph;
    if (name) {
        machine->graph = name;
        wanted = !bw_graph_runs(graph, name, 0, &run) || run_input(step, 0);
    } else {
        for (size_t i = bw_graph_runs(graph, 0, 0, &run); i < graph->run_count && wanted;
             i += bw_graph_runs(graph, machine->graph, 0, &run)) {
            machine->row[in->name.variable] = machine->graph = graph->runs[i].graph;
            wanted = bw_tick(&machine->context) && run_input(step, 0);
        }
        machine->row[in->name.variable] = 0;
    }
    machine->graph = in->outer;
    return wanted;
}

BwStep *bw_graph_step(BwMachine *machine, BwSlot name, BwPipeline inner) {
    InGraph *in = bw_step_new(machine, sizeof *in, run_graph);
    in->name = bw_operand(machine, name);
    bw_step_adopt(&in->step, inner, leave_graph);
    return &in->step;
}

typedef struct {
    BwStep step;
    uint64_t offset;
    uint64_t end;
    uint64_t seen;
    bool wanted;
} Slice;

static bool arrive_in_slice(BwStep *end) {
    Slice *slice = (Slice *)end->owner;
    slice->seen++;
    if (slice->seen > slice->offset)
        slice->wanted = bw_pass(&slice->step);
    return slice->wanted && slice->seen < slice->end;
}

static bool run_slice(BwStep *step) {
    Slice *slice = (Slice *)step;
    slice->seen = 0;
    slice->wanted = true;
    if (slice->end > slice->offset)
        bw_pipeline_run(step->inputs.at[0]);
    return slice->wanted && !step->machine->context.stop;
}

BwStep *bw_slice_step(BwMachine *machine, BwPipeline input, uint64_t offset, uint64_t limit) {
    Slice *slice = bw_step_new(machine, sizeof *slice, run_slice);
    slice->offset = offset;
    slice->end = offset + BW_MIN(limit, UINT64_MAX - offset);
    bw_step_adopt(&slice->step, input, arrive_in_slice);
    return &slice->step;
}
