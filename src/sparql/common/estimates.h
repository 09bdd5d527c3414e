// What the planner knows of each part of a query: its variables, and estimates from the indexes.
#ifndef BW_SPARQL_COMMON_ESTIMATES_H
#define BW_SPARQL_COMMON_ESTIMATES_H

#include "sparql/common/algebra.h"
#include "sparql/common/context.h"

typedef const uint64_t *BwVarSet; // never changed once made

typedef struct {
    BwVar variable;
    double distinct;
} BwSpread;

typedef struct {
    BwVarSet possible;  // bound in some solution
    BwVarSet certain;   // bound in all
    BwVarSet mentioned; // anywhere inside, expressions included
    double rows;
    BW_VEC(BwSpread) spreads; // one for each possible variable
} BwEstimates;

typedef struct {
    BwVarSet variables;
    bool has_exists;
    bool is_volatile; // it gives a new value at each call, so it must not be moved
} BwExprEstimates;

typedef struct {
    BwArena *arena;
    BwContext *context;
    size_t width; // of a row
    size_t words; // in a set
    BwVarSet none;
    BwMap number_of; // the address of a node to its place in `known`, from 1
    BW_VEC(const BwEstimates *) known;
} BwAnalysis;

void bw_analysis_start(BwAnalysis *analysis, BwArena *arena, BwContext *context, size_t width);
void bw_analysis_free(BwAnalysis *analysis);
const BwEstimates *bw_estimates(BwAnalysis *analysis, const BwAlgebra *node);
BwExprEstimates bw_expr_estimates(BwAnalysis *analysis, const BwExpr *expression); // takes NULL
double bw_selectivity(const BwExpr *condition);
bool bw_is_volatile(const BwExpr *expression); // of its own operator, whatever its arguments are

static inline bool bw_vars_have(BwVarSet set, BwVar variable) {
    return set[variable / 64] >> (variable % 64) & 1;
}
BwVarSet bw_vars_with(BwAnalysis *analysis, BwVarSet set, BwVar variable); // 0 adds nothing
BwVarSet bw_vars_either(BwAnalysis *analysis, BwVarSet a, BwVarSet b);
BwVarSet bw_vars_both(BwAnalysis *analysis, BwVarSet a, BwVarSet b);
BwVarSet bw_vars_without(BwAnalysis *analysis, BwVarSet a, BwVarSet b);
// Whether all that `a` and `b` share is in `within`.
bool bw_vars_shared_in(const BwAnalysis *analysis, BwVarSet a, BwVarSet b, BwVarSet within);
static inline bool bw_vars_meet(const BwAnalysis *analysis, BwVarSet a, BwVarSet b) {
    return !bw_vars_shared_in(analysis, a, b, analysis->none);
}
static inline bool bw_vars_in(const BwAnalysis *analysis, BwVarSet set, BwVarSet within) {
    return bw_vars_shared_in(analysis, set, set, within);
}
BwVars bw_vars_list(BwAnalysis *analysis, BwVarSet set);

#endif
