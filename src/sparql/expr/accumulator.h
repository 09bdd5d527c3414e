// One aggregate's state for any number of groups, which are numbered from 0. It sees to DISTINCT.
#ifndef BW_SPARQL_EXPR_ACCUMULATOR_H
#define BW_SPARQL_EXPR_ACCUMULATOR_H

#include "sparql/expr/expression.h"

typedef struct BwAccumulator BwAccumulator;

// Not for COUNT(*). The caller frees it, before the evaluator.
BwAccumulator *bw_accumulator_new(BwEvaluator *evaluator, const BwAggregate *aggregate);
void bw_accumulator_free(BwAccumulator *accumulator);
// The row counts `weight` times, which for GROUP_CONCAT must be once.
void bw_accumulate(BwAccumulator *accumulator, size_t group, const BwId *row, uint64_t weight);
// Also of a group that got no row. 0 for an error.
BwId bw_accumulator_result(BwAccumulator *accumulator, size_t group);
void bw_accumulator_reset(BwAccumulator *accumulator);

#endif
