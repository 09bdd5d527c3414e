#include "sparql/common/estimates.h"

static uint64_t *copy_of(BwAnalysis *analysis, BwVarSet set) {
    bw_charge(analysis->context, analysis->words * sizeof *set);
    return memcpy(bw_arena_alloc(analysis->arena, analysis->words, sizeof *set), set,
                  analysis->words * sizeof *set);
}

BwVarSet bw_vars_with(BwAnalysis *analysis, BwVarSet set, BwVar variable) {
    if (!variable || bw_vars_have(set, variable))
        return set;
    uint64_t *result = copy_of(analysis, set);
    result[variable / 64] |= (uint64_t)1 << (variable % 64);
    return result;
}

BwVarSet bw_vars_either(BwAnalysis *analysis, BwVarSet a, BwVarSet b) {
    if (bw_vars_in(analysis, b, a))
        return a;
    uint64_t *result = copy_of(analysis, a);
    for (size_t i = 0; i < analysis->words; i++)
        result[i] |= b[i];
    return result;
}

BwVarSet bw_vars_without(BwAnalysis *analysis, BwVarSet a, BwVarSet b) {
    if (!bw_vars_meet(analysis, a, b))
        return a;
    uint64_t *result = copy_of(analysis, a);
    for (size_t i = 0; i < analysis->words; i++)
        result[i] &= ~b[i];
    return result;
}

BwVarSet bw_vars_both(BwAnalysis *analysis, BwVarSet a, BwVarSet b) {
    return bw_vars_without(analysis, a, bw_vars_without(analysis, a, b));
}

bool bw_vars_shared_in(const BwAnalysis *analysis, BwVarSet a, BwVarSet b, BwVarSet within) {
    for (size_t i = 0; i < analysis->words; i++)
        if (a[i] & b[i] & ~within[i])
            return false;
    return true;
}

BwVars bw_vars_list(BwAnalysis *analysis, BwVarSet set) {
    BwVars list = {0};
    for (size_t i = 0; i < analysis->words; i++)
        for (uint64_t bits = set[i]; bits; bits &= bits - 1)
            BW_APPEND(analysis->arena, list, (BwVar)(i * 64) + (BwVar)__builtin_ctzll(bits));
    bw_charge(analysis->context, list.capacity * sizeof(BwVar));
    return list;
}
