// The planner: from the algebra to a pipeline of steps.
//
// SPARQL evaluates each part on its own and joins the results. Running a part on the rows so far
// is much cheaper, and is done wherever that cannot change the answer. Any other part is isolated:
// it runs once, and is joined by hashing.
#ifndef BW_SPARQL_PLAN_PLAN_H
#define BW_SPARQL_PLAN_PLAN_H

#include "sparql/plan/scope.h"

// Makes the machine's evaluator, which refers to the planner. The pipeline has no end yet.
BwPipeline bw_plan(BwPlanner *planner, BwWorld *world);

// These add the steps of a node to the scope. They call each other as the algebra nests.
void bw_plan_node(BwPlanner *planner, BwPlanScope *scope, const BwAlgebra *node,
                  BwConditions conditions);
void bw_plan_join(BwPlanner *planner, BwPlanScope *scope, const BwAlgebra *node,
                  BwConditions conditions);
// `equality` is NULL, or the keys of the arriving rows and of the node's.
void bw_plan_isolated(BwPlanner *planner, BwPlanScope *scope, const BwAlgebra *node,
                      BwConditions conditions, const BwExpr *const *equality);
// Only at the start of the scope.
void bw_plan_modifiers(BwPlanner *planner, BwPlanScope *scope, const BwAlgebra *node);

#endif
