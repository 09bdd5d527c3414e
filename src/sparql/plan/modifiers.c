// Plans what stands around a SELECT's pattern: grouping, order, projection, DISTINCT and slices.
#include "sparql/plan/plan.h"
#include "sparql/plan/reorder.h"
#include "sparql/plan/text.h"

// What the operators above an ORDER BY want of it.
typedef struct {
    const BwVars *columns;
    uint64_t rows;
} Demand;

static BwVars named_variables(BwPlanner *planner, BwVarSet set) {
    const BwVars all = bw_vars_list(&planner->analysis, set);
    BwVars named = {0};
    BW_EACH (variable, all)
        if (planner->query->names.at[*variable].size)
            BW_APPEND(&planner->machine->arena, named, *variable);
    return named;
}

static BwRepeats repeats_below(const BwAlgebra *node) {
    if (node->op != BW_OP_DISTINCT && node->op != BW_OP_GROUP)
        return BW_REPEATS_PASSED;
    BwRepeats repeats = BW_REPEATS_DROPPED;
    BW_EACH (aggregate, node->aggregates) {
        if (aggregate->op == RASQAL_EXPR_GROUP_CONCAT)
            return BW_REPEATS_PASSED;
        if (!aggregate->distinct && aggregate->op != RASQAL_EXPR_MIN &&
            aggregate->op != RASQAL_EXPR_MAX)
            repeats = BW_REPEATS_COUNTED;
    }
    return repeats;
}

// The scope is at its start.
static void plan_modifier(BwPlanner *planner, BwPlanScope *scope, const BwAlgebra *node,
                          Demand demand) {
    BwMachine *machine = planner->machine;
    if (!bw_is_modifier(node)) {
        bw_plan_node(planner, scope, node, (BwConditions){0});
        return;
    }
    if (planner->optimize) {
        node = bw_sort_after_distinct(&planner->analysis, node);
        node = bw_label_after_limit(&planner->analysis, node);
    }
    const BwAlgebra *child = node->children.at[0];
    if (node->op == BW_OP_PROJECT) {
        plan_modifier(planner, scope, child, (Demand){&node->variables, demand.rows});
        return;
    }
    const bool limits = node->op == BW_OP_SLICE && planner->optimize;
    BwPlanScope inner = bw_fresh_scope(planner, scope);
    inner.repeats = repeats_below(node);
    const uint64_t slice_end = node->offset + BW_MIN(node->limit, UINT64_MAX - node->offset);
    plan_modifier(planner, &inner, child, (Demand){NULL, limits ? slice_end : UINT64_MAX});
    const BwEstimates *estimates = bw_estimates(&planner->analysis, node);
    const BwVarSet arriving = bw_estimates(&planner->analysis, child)->possible;
    const BwVars columns = demand.columns && node->op == BW_OP_ORDER
                               ? *demand.columns
                               : bw_vars_list(&planner->analysis, arriving);
    planner->compiling = &inner;
    scope->batching &= inner.batching || node->op == BW_OP_GROUP;
    if (node->op == BW_OP_SLICE) {
        bw_plan_owner(planner, scope,
                      bw_slice_step(machine, inner.pipeline, node->offset, node->limit), estimates,
                      BW_MIN(inner.rows, (double)node->limit), "slice");
    } else if (node->op == BW_OP_DISTINCT) {
        bw_plan_owner(planner, scope, bw_distinct_step(machine, inner.pipeline, columns), estimates,
                      inner.rows, bw_label_variables(planner, "distinct", columns));
    } else if (node->op == BW_OP_GROUP) {
        bw_plan_owner(planner, scope,
                      bw_group_step(machine, inner.pipeline, node,
                                    named_variables(planner, arriving),
                                    bw_estimates(&planner->analysis, child)->certain),
                      estimates, estimates->rows,
                      bw_label_variables(planner, node->variables.count ? "group by" : "group",
                                         node->variables));
    } else {
        // People expect a subselect's order to last.
        scope->batching = false;
        bw_plan_owner(
            planner, scope, bw_order_step(machine, inner.pipeline, node, columns, demand.rows),
            estimates, BW_MIN(inner.rows, (double)demand.rows),
            bw_label_expression(planner, demand.rows == UINT64_MAX ? "order by" : "top rows by",
                                node->keys.at[0].expression));
    }
    planner->compiling = NULL;
}

void bw_plan_modifiers(BwPlanner *planner, BwPlanScope *scope, const BwAlgebra *node) {
    plan_modifier(planner, scope, node, (Demand){NULL, UINT64_MAX});
}
