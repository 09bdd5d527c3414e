#include "sparql/plan/reorder.h"

static BwAlgebra *with_child(BwAnalysis *analysis, const BwAlgebra *node, const BwAlgebra *child) {
    BwAlgebra *copy = bw_arena_alloc(analysis->arena, 1, sizeof *copy);
    *copy = *node;
    copy->children = (__typeof__(copy->children)){0};
    BW_APPEND(analysis->arena, copy->children, child);
    return copy;
}

const BwAlgebra *bw_sort_after_distinct(BwAnalysis *analysis, const BwAlgebra *node) {
    if (node->op != BW_OP_DISTINCT)
        return node;
    const BwAlgebra *projection = node->children.at[0];
    const BwAlgebra *order = projection->children.at[0];
    if (order->op != BW_OP_ORDER)
        return node;
    BW_EACH (key, order->keys) {
        const BwExprEstimates estimates = bw_expr_estimates(analysis, key->expression);
        if (estimates.is_volatile || !bw_vars_in(analysis, estimates.variables,
                                                 bw_estimates(analysis, projection)->possible))
            return node;
    }
    return with_child(
        analysis, order,
        with_child(analysis, node, with_child(analysis, projection, order->children.at[0])));
}

// A copy of the operators from `top` down along first children, with `bottom` in place of `end`.
static const BwAlgebra *with_bottom(BwAnalysis *analysis, const BwAlgebra *top,
                                    const BwAlgebra *end, const BwAlgebra *bottom) {
    if (top == end)
        return bottom;
    BwAlgebra *copy =
        with_child(analysis, top, with_bottom(analysis, top->children.at[0], end, bottom));
    for (size_t i = 1; i < top->children.count; i++)
        BW_APPEND(analysis->arena, copy->children, top->children.at[i]);
    return copy;
}

// The variable that an OPTIONAL of one triple pattern binds, if the pattern leads from a key of
// the grouping to another key that `sorted` lacks. Else 0.
static BwVar label_of(BwAnalysis *analysis, const BwAlgebra *node, BwVarSet keys, BwVarSet sorted) {
    if (node->op != BW_OP_LEFT_JOIN || node->expression)
        return 0;
    const BwAlgebra *right = node->children.at[1];
    if (right->op != BW_OP_BGP || right->patterns.count != 1)
        return 0;
    const BwPattern *pattern = right->patterns.at;
    const BwVar subject = pattern->subject.variable;
    const BwVar object = pattern->object.variable;
    if (pattern->path || pattern->predicate.variable || !bw_vars_have(keys, subject) ||
        !bw_vars_have(bw_estimates(analysis, node->children.at[0])->certain, subject))
        return 0;
    return bw_vars_have(keys, object) && !bw_vars_have(sorted, object) ? object : 0;
}

static bool aggregates_see(BwAnalysis *analysis, const BwAlgebra *group, BwVarSet variables) {
    BW_EACH (aggregate, group->aggregates) {
        const BwExprEstimates argument = bw_expr_estimates(analysis, aggregate->argument);
        const bool compares_rows = aggregate->distinct && !aggregate->argument;
        if (compares_rows || argument.is_volatile ||
            bw_vars_meet(analysis, argument.variables, variables))
            return true;
    }
    return false;
}

const BwAlgebra *bw_label_after_limit(BwAnalysis *analysis, const BwAlgebra *node) {
    if (node->op != BW_OP_SLICE || node->limit == UINT64_MAX ||
        node->children.at[0]->op != BW_OP_PROJECT)
        return node;
    const BwAlgebra *order = node->children.at[0]->children.at[0];
    if (order->op != BW_OP_ORDER)
        return node;
    BwVarSet sorted = analysis->none;
    BW_EACH (key, order->keys) {
        if (key->expression->kind != BW_EXPR_VARIABLE)
            return node;
        sorted = bw_vars_with(analysis, sorted, key->expression->variable);
    }
    BwVarSet renamed = analysis->none; // by SELECT, as the results of aggregates are
    const BwAlgebra *group = order->children.at[0];
    for (; group->op == BW_OP_EXTEND && group->expression->kind == BW_EXPR_VARIABLE;
         group = group->children.at[0])
        renamed = bw_vars_with(analysis, renamed, group->expression->variable);
    if (group->op != BW_OP_GROUP)
        return node;
    BwVarSet keys = analysis->none;
    BW_EACH (key, group->variables)
        keys = bw_vars_with(analysis, keys, *key);

    BwVarSet labels = analysis->none;
    const BwAlgebra *pattern = group->children.at[0]; // without the OPTIONALs for labels
    for (BwVar label; (label = label_of(analysis, pattern, keys, sorted)) != 0;
         pattern = pattern->children.at[0])
        labels = bw_vars_with(analysis, labels, label);
    const BwVarSet other_keys = bw_vars_without(analysis, keys, labels);
    if (pattern == group->children.at[0] || !bw_vars_in(analysis, other_keys, sorted) ||
        bw_vars_meet(analysis, labels, bw_estimates(analysis, pattern)->mentioned) ||
        bw_vars_meet(analysis, labels, renamed) || aggregates_see(analysis, group, labels))
        return node;

    // Each key gives at least one row, so the rows that are wanted come from this many keys.
    BwAlgebra *unlabelled = with_child(analysis, group, pattern);
    unlabelled->variables = bw_vars_list(analysis, other_keys);
    BwAlgebra *first = with_child(analysis, node, with_bottom(analysis, order, group, unlabelled));
    first->limit = node->offset + node->limit;
    first->offset = 0;
    return with_bottom(analysis, node, order->children.at[0],
                       with_bottom(analysis, group->children.at[0], pattern, first));
}
