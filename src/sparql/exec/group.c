// DISTINCT and GROUP BY, by hashing.
#include "sparql/common/uses.h"
#include "sparql/exec/step.h"
#include "sparql/expr/accumulator.h"

typedef struct {
    BwStep step;
    BwVars columns;
    BwRowSet seen;
    BwId *cells;
} Distinct;

static bool arrive_in_distinct(BwStep *end) {
    Distinct *distinct = (Distinct *)end->owner;
    BwContext *context = &end->machine->context;
    bw_row_gather(distinct->cells, end->machine->row, &distinct->columns);
    return bw_row_set_adds(&distinct->seen, context, distinct->cells) ? bw_pass(end->owner)
                                                                      : !context->stop;
}

static bool run_distinct(BwStep *step) {
    bw_row_set_clear(&((Distinct *)step)->seen, &step->machine->context);
    return bw_pipeline_run(step->inputs.at[0]);
}

static void release_distinct(BwStep *step) {
    bw_row_set_free(&((Distinct *)step)->seen);
}

BwStep *bw_distinct_step(BwMachine *machine, BwPipeline input, BwVars columns) {
    Distinct *distinct = bw_step_new(machine, sizeof *distinct, run_distinct);
    distinct->step.release = release_distinct;
    distinct->columns = columns;
    distinct->seen.rows.width = columns.count;
    distinct->cells = bw_machine_ids(machine, columns.count);
    bw_step_adopt(&distinct->step, input, arrive_in_distinct);
    return &distinct->step;
}

// Counting rows or a variable needs no terms, and is done here.
typedef struct {
    BwAccumulator *accumulator;
    BwVar counted; // 0 for rows
    bool distinct;
    BwVars compared;
    BwRowSet seen; // the group, if there are keys, and the compared values
    BwKeys counts;
} Tally;

enum { SMALL_COUNTS = 256 };

typedef struct {
    BwStep step;
    BwVars keys;
    BwVars outputs; // the keys, then a result for each tally
    BW_VEC(Tally) tallies;
    BwRowSet groups;
    BwId *cells;
    BwId *saved;
    BwId small_counts[SMALL_COUNTS];
} Group;

static size_t group_of_row(Group *group) {
    BwMachine *machine = group->step.machine;
    const size_t before = group->groups.rows.count;
    if (before && !group->keys.count)
        return 0;
    bw_row_gather(group->cells, machine->row, &group->keys);
    const size_t number = bw_row_set_number(&group->groups, &machine->context, group->cells);
    if (number == before)
        BW_EACH (tally, group->tallies) {
            if (number == tally->counts.capacity)
                bw_charge(&machine->context, number * sizeof(uint64_t));
            BW_PUSH(tally->counts, 0);
        }
    return number;
}

static bool is_first_in_group(Group *group, Tally *tally, size_t number) {
    BwMachine *machine = group->step.machine;
    group->cells[0] = (BwId)number;
    bw_row_gather(group->cells + 1, machine->row, &tally->compared);
    // Without keys there is one group, whose number is left out.
    const BwId *cells = group->keys.count ? group->cells : group->cells + 1;
    return bw_row_set_adds(&tally->seen, &machine->context, cells);
}

static bool arrive_in_group(BwStep *end) {
    Group *group = (Group *)end->owner;
    const BwId *row = end->machine->row;
    const size_t number = group_of_row(group);
    if (number == SIZE_MAX)
        return false;
    BW_EACH (tally, group->tallies) {
        uint64_t *count = &tally->counts.at[number];
        if (tally->accumulator)
            bw_accumulate(tally->accumulator, number, row, end->machine->weight);
        else if (tally->counted && !row[tally->counted])
            continue;
        else if (tally->distinct)
            *count += is_first_in_group(group, tally, number);
        else
            bw_count_fits(end->machine,
                          __builtin_add_overflow(*count, end->machine->weight, count));
    }
    return !end->machine->context.stop;
}

static BwId count_term(Group *group, uint64_t count) {
    if (count < SMALL_COUNTS && group->small_counts[count])
        return group->small_counts[count];
    char digits[24];
    const size_t size = (size_t)snprintf(digits, sizeof digits, "%llu", (unsigned long long)count);
    const BwId id = bw_context_intern(&group->step.machine->context,
                                      (BwTerm){BW_TYPED, {digits, size}, BW_STR(BW_XSD "integer")});
    if (count < SMALL_COUNTS)
        group->small_counts[count] = id;
    return id;
}

static bool pass_group(Group *group, size_t number) {
    BwId *row = group->step.machine->row;
    bw_row_scatter(row, bw_rows_at(&group->groups.rows, number), &group->keys);
    for (size_t i = 0; i < group->tallies.count; i++) {
        const Tally *tally = &group->tallies.at[i];
        row[group->outputs.at[group->keys.count + i]] =
            tally->accumulator ? bw_accumulator_result(tally->accumulator, number)
                               : count_term(group, tally->counts.at[number]);
    }
    return bw_tick(&group->step.machine->context) && bw_pass(&group->step);
}

static bool run_group(BwStep *step) {
    Group *group = (Group *)step;
    BwMachine *machine = step->machine;
    bw_row_set_clear(&group->groups, &machine->context);
    BW_EACH (tally, group->tallies) {
        tally->counts.count = 0;
        bw_row_set_clear(&tally->seen, &machine->context);
        if (tally->accumulator)
            bw_accumulator_reset(tally->accumulator);
    }
    if (!group->keys.count)
        group_of_row(group);
    const uint64_t weight = machine->weight;
    machine->weight = 1;
    bool wanted = bw_pipeline_run(step->inputs.at[0]);
    machine->weight = weight;
    bw_row_gather(group->saved, machine->row, &group->outputs);
    for (size_t i = 0; i < group->groups.rows.count && wanted; i++)
        wanted = pass_group(group, i);
    bw_row_scatter(machine->row, group->saved, &group->outputs);
    return wanted;
}

static void release_group(BwStep *step) {
    Group *group = (Group *)step;
    bw_row_set_free(&group->groups);
    BW_EACH (tally, group->tallies) {
        bw_row_set_free(&tally->seen);
        free(tally->counts.at);
        if (tally->accumulator)
            bw_accumulator_free(tally->accumulator);
    }
}

static Tally new_tally(BwMachine *machine, const BwAggregate *aggregate, BwVars visible,
                       BwVarSet certain) {
    const BwExpr *argument = aggregate->argument;
    Tally tally = {.distinct = aggregate->distinct};
    if (!argument || bw_counts_rows(aggregate, certain)) {
        tally.compared = visible;
    } else if (aggregate->op == RASQAL_EXPR_COUNT && argument->kind == BW_EXPR_VARIABLE) {
        tally.counted = argument->variable;
        BW_APPEND(&machine->arena, tally.compared, argument->variable);
    } else {
        tally.accumulator = bw_accumulator_new(machine->evaluator, aggregate);
    }

    return tally;
}

BwStep *bw_group_step(BwMachine *machine, BwPipeline input, const BwAlgebra *group, BwVars visible,
                      BwVarSet certain) {
    Group *step = bw_step_new(machine, sizeof *step, run_group);
    step->step.release = release_group;
    step->keys = group->variables;
    step->groups.rows.width = step->keys.count;
    bw_step_adopt(&step->step, input, arrive_in_group);
    BW_EACH (key, group->variables)
        BW_APPEND(&machine->arena, step->outputs, *key);
    BW_EACH (aggregate, group->aggregates) {
        BW_APPEND(&machine->arena, step->outputs, aggregate->result);
        Tally tally = new_tally(machine, aggregate, visible, certain);
        tally.seen.rows.width = tally.compared.count + (step->keys.count > 0);
        BW_APPEND(&machine->arena, step->tallies, tally);
    }
    step->cells = bw_machine_ids(machine, machine->width + step->keys.count);
    step->saved = bw_machine_ids(machine, step->outputs.count);
    return &step->step;
}
