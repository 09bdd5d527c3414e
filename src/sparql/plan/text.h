// The plan as text, for --explain.
#ifndef BW_SPARQL_PLAN_TEXT_H
#define BW_SPARQL_PLAN_TEXT_H

#include "sparql/plan/scope.h"

// A step's label is `word` and then a description; the machine owns it.
const char *bw_label_pattern(BwPlanner *planner, const char *word, const BwPattern *pattern);
const char *bw_label_expression(BwPlanner *planner, const char *word, const BwExpr *expression);
const char *bw_label_variables(BwPlanner *planner, const char *word, BwVars variables);
void bw_put_plan(BwBuffer *out, const BwStep *first);

#endif
