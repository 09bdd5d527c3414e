#include "sparql/plan/plan.h"

#include "sparql/plan/text.h"

// Up to these sizes a scan of VALUES beats hashing, and each branch of a UNION gets the filters.
enum { FEW_VALUES = 8, FEW_BRANCHES = 8 };

static void *prepare_exists(void *context, const BwAlgebra *pattern) {
    BwPlanner *planner = context;
    const BwPlanScope *outer = planner->compiling;
    const __typeof__(planner->tests) siblings = planner->tests;
    BwPlanScope scope = bw_inner_scope(outer);
    scope.given = bw_vars_either(&planner->analysis, outer->given, outer->maybe);
    scope.given_certain = outer->certain;
    scope.maybe = planner->analysis.none;
    scope.at_start = false;
    scope.repeats = BW_REPEATS_DROPPED;
    planner->tests = (__typeof__(planner->tests)){0};
    bw_plan_node(planner, &scope, pattern, (BwConditions){0});
    BwStep *step = bw_exists_step(planner->machine, scope.pipeline);
    step->label = "exists";
    step->estimate = BW_MIN(scope.rows, outer->rows);
    planner->compiling = outer;
    planner->tests = siblings;
    BW_APPEND(&planner->machine->arena, planner->tests, step);
    return step;
}

static bool test_exists(void *context, void *prepared) {
    (void)context;
    return bw_exists_test(prepared);
}

static void add_conjuncts(BwPlanner *planner, BwConditions *conditions, const BwExpr *expression) {
    if (expression && expression->kind == BW_EXPR_CALL && expression->op == RASQAL_EXPR_AND &&
        planner->optimize) {
        BW_EACH (argument, expression->arguments)
            add_conjuncts(planner, conditions, *argument);
    } else if (expression) {

        BW_APPEND(&planner->machine->arena, *conditions,
                  (BwCondition){expression, bw_expr_estimates(&planner->analysis, expression)});
    }
}

static BwHashJoin isolate(BwPlanner *planner, const BwPlanScope *scope, const BwPlanScope *inner,
                          const BwEstimates *estimates) {
    BwAnalysis *analysis = &planner->analysis;
    const BwVarSet shared = bw_vars_both(analysis, estimates->possible,
                                         bw_vars_either(analysis, scope->maybe, scope->given));
    return (BwHashJoin){.input = inner->pipeline,
                        .columns = bw_vars_list(analysis, shared),
                        .correlated = bw_vars_list(
                            analysis, bw_vars_both(analysis, estimates->mentioned, scope->given))};
}

void bw_plan_isolated(BwPlanner *planner, BwPlanScope *scope, const BwAlgebra *node,
                      BwConditions conditions, const BwExpr *const *equality) {
    BwAnalysis *analysis = &planner->analysis;
    const BwEstimates *estimates = bw_estimates(analysis, node);
    BwPlanScope inner = bw_fresh_scope(planner, scope);
    bw_plan_node(planner, &inner, node, conditions);
    BwHashJoin join = isolate(planner, scope, &inner, estimates);
    // The join itself compares the given with these rows, so one table serves every EXISTS.
    join.is_closed = node->op == BW_OP_VALUES && !conditions.count;
    if (join.is_closed)
        join.correlated.count = 0;
    const char *label =
        equality ? bw_label_expression(planner, "hash join on the value of", equality[1])
                 : bw_label_variables(planner,
                                      join.columns.count ? "hash join on" : "join with the rows of",
                                      join.columns);
    BW_EACH (spread, estimates->spreads)
        if (!bw_vars_have(scope->maybe, spread->variable) &&
            !bw_vars_have(scope->given, spread->variable))
            BW_APPEND(analysis->arena, join.columns, spread->variable);
    if (equality) {
        join.probe_key = bw_plan_expression(planner, scope, equality[0]);
        join.build_key = bw_plan_expression(planner, &inner, equality[1]);
    }
    const double before = scope->rows;
    BwStep *step = bw_hash_step(planner->machine, join);
    bw_plan_step(planner, scope, step, estimates, label);
    if (equality)
        step->estimate = scope->rows = before;
}

// No index finds the rows for which a BIND gives a value that the arriving row has. Whether trying
// all that the other variables leave, for each row, is more work than one table of them.
static bool is_cheaper_by_hash(BwPlanner *planner, const BwPlanScope *scope,
                               const BwAlgebra *extend) {
    const BwEstimates *child = bw_estimates(&planner->analysis, extend->children.at[0]);
    return bw_vars_have(scope->maybe, extend->target.variable) &&
           bw_joined_rows(scope, child) > 2 * (scope->rows + child->rows);
}

// Whether the node gives the right rows when it runs on rows that bind some of its variables, and
// had better run so.
static bool takes_rows(BwPlanner *planner, const BwPlanScope *scope, const BwAlgebra *node) {
    BwAnalysis *analysis = &planner->analysis;
    if (scope->at_start || node->op == BW_OP_BGP)
        return true;
    if (!planner->optimize)
        return false;
    BwVarSet sensitive = bw_expr_estimates(analysis, node->expression).variables;
    switch (node->op) {
    case BW_OP_VALUES:
        return node->row_count <= FEW_VALUES;
    case BW_OP_GROUP:
    case BW_OP_ORDER:
    case BW_OP_DISTINCT:
    case BW_OP_SLICE:
        return false;
    case BW_OP_LEFT_JOIN:
    case BW_OP_MINUS:
        sensitive = bw_vars_either(analysis, sensitive,
                                   bw_estimates(analysis, node->children.at[1])->possible);
        break;
    case BW_OP_FILTER:
    case BW_OP_EXTEND:
        if (bw_expr_estimates(analysis, node->expression).is_volatile ||
            (node->op == BW_OP_EXTEND && is_cheaper_by_hash(planner, scope, node)))
            return false;
        break;
    default:
        return true;
    }
    return bw_vars_shared_in(analysis, sensitive, scope->maybe,
                             bw_estimates(analysis, node->children.at[0])->certain);
}

// Plans the first child with the conditions that it decides. Returns the others.
static BwConditions plan_left(BwPlanner *planner, BwPlanScope *scope, const BwAlgebra *node,
                              BwConditions conditions) {
    BwAnalysis *analysis = &planner->analysis;
    const BwVarSet added = node->op == BW_OP_LEFT_JOIN
                               ? bw_estimates(analysis, node->children.at[1])->possible
                               : bw_vars_with(analysis, analysis->none, node->target.variable);
    const BwVarSet settled = bw_estimates(analysis, node->children.at[0])->certain;
    BwConditions early = {0};
    BwConditions late = {0};
    BW_EACH (condition, conditions) {
        const bool decided =
            !condition->estimates.is_volatile &&
            bw_vars_shared_in(analysis, condition->estimates.variables, added, settled);
        BW_APPEND(analysis->arena, *(decided ? &early : &late), *condition);
    }
    bw_plan_node(planner, scope, node->children.at[0], early);
    return late;
}

static void plan_optional(BwPlanner *planner, BwPlanScope *scope, const BwAlgebra *node) {
    BwEstimates added = *bw_estimates(&planner->analysis, node->children.at[1]);
    bw_plan_batch(planner, scope, &added);
    BwPlanScope inner = bw_inner_scope(scope);
    BwConditions conditions = {0};
    add_conjuncts(planner, &conditions, node->expression);
    bw_plan_node(planner, &inner, node->children.at[1], conditions);
    added.certain = planner->analysis.none;
    bw_plan_owner(planner, scope, bw_optional_step(planner->machine, inner.pipeline), &added,
                  BW_MAX(scope->rows, inner.rows), "optional");
}

static void plan_minus(BwPlanner *planner, BwPlanScope *scope, const BwAlgebra *node) {
    BwAnalysis *analysis = &planner->analysis;
    const BwEstimates *left = bw_estimates(analysis, node->children.at[0]);
    const BwEstimates *right = bw_estimates(analysis, node->children.at[1]);
    const bool always_shares =
        planner->optimize && bw_vars_meet(analysis, left->certain, right->certain);
    if (always_shares)
        bw_plan_batch(planner, scope, right);
    BwPlanScope inner = always_shares ? bw_inner_scope(scope) : bw_fresh_scope(planner, scope);
    inner.repeats = BW_REPEATS_DROPPED;
    bw_plan_node(planner, &inner, node->children.at[1], (BwConditions){0});
    if (always_shares) {
        bw_plan_step(planner, scope, bw_anti_join_step(planner->machine, inner.pipeline), NULL,
                     "minus");
        return;
    }
    BwHashJoin join = isolate(planner, scope, &inner, right);
    join.columns = bw_vars_list(analysis, bw_vars_both(analysis, left->possible, right->possible));
    join.minus = true;
    bw_plan_step(planner, scope, bw_hash_step(planner->machine, join), NULL,
                 bw_label_variables(planner, "hash minus on", join.columns));
}

// Whether no operator between the node and the root keeps rows.
static bool leads_to_answer(const BwAlgebra *root, const BwAlgebra *node) {
    while (root != node &&
           (root->op == BW_OP_SLICE || root->op == BW_OP_PROJECT || root->op == BW_OP_EXTEND))
        root = root->children.at[0];
    return root == node;
}

static void plan_extend(BwPlanner *planner, BwPlanScope *scope, const BwAlgebra *node) {
    BwAnalysis *analysis = &planner->analysis;
    const BwVarSet target = bw_vars_with(analysis, analysis->none, node->target.variable);
    const BwEstimates added = {
        .possible = target,
        .certain = bw_vars_both(analysis, target, bw_estimates(analysis, node)->certain),
        .rows = 1};
    BwProgram *value = bw_plan_expression(planner, scope, node->expression);
    if (bw_vars_have(planner->little_used.apart, node->target.variable))
        bw_set_apart(value, leads_to_answer(planner->query->root, node));
    BwStep *step = bw_extend_step(planner->machine, value, node->target.variable);
    const char *word = bw_label_variables(planner, "bind", bw_vars_list(analysis, target));
    bw_plan_step(planner, scope, step, &added,
                 bw_label_expression(planner, word, node->expression));
}

// The scope holds just a UNION, and its end ignores repeated rows. If the later steps use only one
// of the UNION's variables, they need each of its values once.
static void drop_repeats(BwPlanner *planner, BwPlanScope *scope, const BwAlgebra *node) {
    BwAnalysis *analysis = &planner->analysis;
    const BwVars wanted =
        bw_vars_list(analysis, bw_used_outside(analysis, &planner->little_used, node));
    if (wanted.count != 1 || bw_estimates(analysis, node)->spreads.count == 1)
        return;
    BwStep *step = bw_distinct_step(planner->machine, scope->pipeline, wanted);
    scope->pipeline = (BwPipeline){0};
    bw_plan_step(planner, scope, step, NULL, bw_label_variables(planner, "distinct", wanted));
}

static BwConditions plan_union(BwPlanner *planner, BwPlanScope *scope, const BwAlgebra *node,
                               BwConditions conditions) {
    BwArena *arena = &planner->machine->arena;
    BwConditions early = {0};
    BwConditions late = {0};
    // A copy of an EXISTS in each branch could grow exponentially with nesting.
    BW_EACH (condition, conditions) {
        const bool waits = condition->estimates.has_exists || node->children.count > FEW_BRANCHES;
        BwConditions *list = waits ? &late : &early;
        BW_APPEND(arena, *list, *condition);
    }
    const bool is_first = scope->at_start;
    BW_VEC(BwPipeline) branches = {0};
    double rows = 0;
    BW_EACH (child, node->children) {
        BwPlanScope inner = bw_inner_scope(scope);
        bw_plan_node(planner, &inner, *child, early);
        BW_APPEND(arena, branches, inner.pipeline);
        rows += inner.rows;
    }
    bw_plan_owner(planner, scope, bw_union_step(planner->machine, branches.at, branches.count),
                  bw_estimates(&planner->analysis, node), rows, "union");
    if (is_first && scope->repeats == BW_REPEATS_DROPPED)
        drop_repeats(planner, scope, node);
    return late;
}

static BwConditions plan_graph(BwPlanner *planner, BwPlanScope *scope, const BwAlgebra *node,
                               BwConditions conditions) {
    BwAnalysis *analysis = &planner->analysis;
    BwConditions early = {0};
    BwConditions late = {0};
    // An EXISTS from outside looks at the outer graph.
    BW_EACH (condition, conditions)
        BW_APPEND(analysis->arena, *(condition->estimates.has_exists ? &late : &early), *condition);
    const BwVarSet name = bw_vars_with(analysis, analysis->none, node->target.variable);
    BwPlanScope inner = bw_inner_scope(scope);
    inner.maybe =
        bw_vars_either(analysis, inner.maybe, bw_vars_without(analysis, name, inner.certain));
    inner.certain = bw_vars_either(analysis, inner.certain, name);
    inner.at_start = false;
    bw_plan_node(planner, &inner, node->children.at[0], early);
    bw_plan_owner(planner, scope, bw_graph_step(planner->machine, node->target, inner.pipeline),
                  bw_estimates(analysis, node), inner.rows,
                  bw_label_variables(planner, "graph", bw_vars_list(analysis, name)));
    return late;
}

// Returns the conditions that it did not apply.
static BwConditions plan_operator(BwPlanner *planner, BwPlanScope *scope, const BwAlgebra *node,
                                  BwConditions conditions) {
    switch (node->op) {
    case BW_OP_BGP:
    case BW_OP_JOIN:
        bw_plan_join(planner, scope, node, conditions);
        return (BwConditions){0};
    case BW_OP_FILTER:
        conditions.capacity = conditions.count; // another branch may share the list
        add_conjuncts(planner, &conditions, node->expression);
        // Only a join looks for an equality to hash a list on.
        if (planner->optimize && node->children.at[0]->row_count > FEW_VALUES)
            bw_plan_join(planner, scope, node->children.at[0], conditions);
        else
            bw_plan_node(planner, scope, node->children.at[0], conditions);
        return (BwConditions){0};
    case BW_OP_GRAPH:
        return plan_graph(planner, scope, node, conditions);
    case BW_OP_UNION:
        return plan_union(planner, scope, node, conditions);
    case BW_OP_LEFT_JOIN:
    case BW_OP_MINUS:
    case BW_OP_EXTEND:
        conditions = plan_left(planner, scope, node, conditions);
        if (node->op == BW_OP_EXTEND)
            plan_extend(planner, scope, node);
        else if (node->op == BW_OP_MINUS)
            plan_minus(planner, scope, node);
        else
            plan_optional(planner, scope, node);
        return conditions;
    case BW_OP_VALUES:
        bw_plan_step(planner, scope, bw_values_step(planner->machine, node),
                     bw_estimates(&planner->analysis, node),
                     bw_label_variables(planner, "values", node->variables));
        return conditions;
    default:
        if (node->op == BW_OP_PROJECT && !bw_is_modifier(node->children.at[0])) {
            // A projection needs no step: the variables that it hides have numbers of their own.
            bw_plan_node(planner, scope, node->children.at[0], conditions);
            return (BwConditions){0};
        }
        if (scope->at_start)
            bw_plan_modifiers(planner, scope, node);
        else
            bw_plan_isolated(planner, scope, node, (BwConditions){0}, NULL);
        return conditions;
    }
}

void bw_plan_node(BwPlanner *planner, BwPlanScope *scope, const BwAlgebra *node,
                  BwConditions conditions) {
    if (!bw_context_check(&planner->machine->context))
        return;
    if (!takes_rows(planner, scope, node))
        bw_plan_isolated(planner, scope, node, (BwConditions){0}, NULL);
    else if (planner->optimize)
        conditions = plan_operator(planner, scope, node, conditions);
    else
        plan_operator(planner, scope, node, (BwConditions){0});
    bw_plan_filters(planner, scope, conditions);
}

BwPipeline bw_plan(BwPlanner *planner, BwWorld *world) {
    BwMachine *machine = planner->machine;
    machine->evaluator = bw_evaluator_new(world, &machine->context, planner->query->base,
                                          (BwExistsHook){prepare_exists, test_exists, planner});
    bw_analysis_start(&planner->analysis, &machine->arena, &machine->context, machine->width);
    planner->domains = bw_arena_alloc(&machine->arena, machine->width, sizeof(double));
    planner->little_used =
        planner->optimize ? bw_little_used(&planner->analysis, planner->query)
                          : (BwLittleUsed){planner->analysis.none, planner->analysis.none, NULL};
    const BwPlanScope nothing = {.given = planner->analysis.none,
                                 .given_certain = planner->analysis.none};
    BwPlanScope scope = bw_fresh_scope(planner, &nothing);
    bw_plan_node(planner, &scope, planner->query->root, (BwConditions){0});
    bw_analysis_free(&planner->analysis);
    return scope.pipeline;
}
