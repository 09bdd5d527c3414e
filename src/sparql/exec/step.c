#include "sparql/exec/step.h"

void *bw_step_new(BwMachine *machine, size_t size, BwRunStep *run) {
    BwStep *step = bw_arena_alloc(&machine->arena, 1, size);
    step->run = run;
    step->machine = machine;
    BW_APPEND(&machine->arena, machine->steps, step);
    return step;
}

void bw_pipeline_add(BwPipeline *pipeline, BwStep *step) {
    if (pipeline->last)
        pipeline->last->next = step;
    else
        pipeline->first = step;
    pipeline->last = step;
}

void bw_step_adopt(BwStep *owner, BwPipeline pipeline, BwRunStep *arrive) {
    BwStep *end = bw_step_new(owner->machine, sizeof *end, arrive);
    end->owner = owner;
    bw_pipeline_add(&pipeline, end);
    BW_APPEND(&owner->machine->arena, owner->inputs, pipeline.first);
}

bool bw_pipeline_run(BwStep *first) {
    bool wanted = first->run(first);
    for (BwStep *step = first; step; step = step->next)
        if (step->flush)
            wanted = step->flush(step, wanted);
    return wanted && !first->machine->context.stop;
}

void bw_machine_free(BwMachine *machine) {
    BW_EACH (step, machine->steps)
        if ((*step)->release)
            (*step)->release(*step);
    if (machine->evaluator)
        bw_evaluator_free(machine->evaluator);
    bw_context_free(&machine->context);
    bw_arena_free(&machine->arena);
}
