#include "sparql/common/uses.h"

typedef struct {
    BwAnalysis *analysis;
    size_t *counts;     // by variable
    size_t *carried;    // those of its uses that compare it only with itself
    bool sees_all_rows; // through COUNT(DISTINCT *), or a function with a new value for each
} Uses;

bool bw_counts_rows(const BwAggregate *aggregate, BwVarSet certain) {
    const BwExpr *argument = aggregate->argument;
    return aggregate->op == RASQAL_EXPR_COUNT && !aggregate->distinct &&
           (!argument ||
            (argument->kind == BW_EXPR_VARIABLE && bw_vars_have(certain, argument->variable)));
}

static void use_node(Uses *uses, const BwAlgebra *node);

static void use_expression(Uses *uses, const BwExpr *expression) {
    if (!expression)
        return;
    if (expression->kind == BW_EXPR_VARIABLE)
        uses->counts[expression->variable]++;
    if (expression->kind == BW_EXPR_EXISTS)
        use_node(uses, expression->pattern);
    uses->sees_all_rows |= bw_is_volatile(expression);
    BW_EACH (argument, expression->arguments)
        use_expression(uses, *argument);
}

static void use_patterns(Uses *uses, BwPatterns patterns) {
    BW_EACH (pattern, patterns) {
        uses->counts[pattern->subject.variable]++;
        uses->counts[pattern->predicate.variable]++;
        uses->counts[pattern->object.variable]++;
    }
}

static void use_node(Uses *uses, const BwAlgebra *node) {
    use_patterns(uses, node->patterns);
    use_expression(uses, node->expression);
    uses->counts[node->target.variable]++;
    BW_EACH (variable, node->variables) {
        uses->counts[*variable]++;
        uses->carried[*variable] += node->op != BW_OP_VALUES;
    }
    BW_EACH (key, node->keys) {
        use_expression(uses, key->expression);
        if (key->expression->kind == BW_EXPR_VARIABLE)
            uses->carried[key->expression->variable]++;
    }
    BW_EACH (aggregate, node->aggregates) {
        uses->sees_all_rows |= aggregate->distinct && !aggregate->argument;
        if (!bw_counts_rows(aggregate, bw_estimates(uses->analysis, node->children.at[0])->certain))
            use_expression(uses, aggregate->argument);
    }
    BW_EACH (child, node->children)
        use_node(uses, *child);
}

BwLittleUsed bw_little_used(BwAnalysis *analysis, const BwParsedQuery *query) {
    Uses uses = {.analysis = analysis,
                 .counts = bw_arena_alloc(analysis->arena, analysis->width, sizeof(size_t)),
                 .carried = bw_arena_alloc(analysis->arena, analysis->width, sizeof(size_t))};
    use_node(&uses, query->root);
    use_patterns(&uses, query->construct);
    BW_EACH (slot, query->describe)
        uses.counts[slot->variable]++;
    uint64_t *idle = bw_arena_alloc(analysis->arena, analysis->words, sizeof *idle);
    uint64_t *apart = bw_arena_alloc(analysis->arena, analysis->words, sizeof *apart);
    for (size_t i = 1; i < analysis->width; i++) {
        const uint64_t bit = UINT64_C(1) << (i % 64);
        if (uses.counts[i] == 1 && !uses.sees_all_rows)
            idle[i / 64] |= bit;
        if (uses.counts[i] == uses.carried[i] + 1)
            apart[i / 64] |= bit;
    }
    return (BwLittleUsed){idle, apart, uses.sees_all_rows ? NULL : uses.counts};
}

BwVarSet bw_used_outside(BwAnalysis *analysis, const BwLittleUsed *used, const BwAlgebra *node) {
    const BwEstimates *estimates = bw_estimates(analysis, node);
    if (!used->counts)
        return estimates->possible;
    Uses inside = {.analysis = analysis,
                   .counts = bw_alloc(analysis->width, sizeof(size_t)),
                   .carried = bw_alloc(analysis->width, sizeof(size_t))};
    use_node(&inside, node);
    BwVarSet outside = analysis->none;
    BW_EACH (spread, estimates->spreads)
        if (used->counts[spread->variable] > inside.counts[spread->variable])
            outside = bw_vars_with(analysis, outside, spread->variable);
    free(inside.counts);
    free(inside.carried);
    return outside;
}
