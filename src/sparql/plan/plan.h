// The planner: from the algebra to a pipeline of steps.
//
// SPARQL evaluates each part on its own and joins the results. Running a part on the rows so far
// is much cheaper, and is done wherever that cannot change the answer. Any other part is isolated:
// it runs once, and is joined by hashing.
#ifndef BW_SPARQL_PLAN_PLAN_H
#define BW_SPARQL_PLAN_PLAN_H

#include "sparql/common/estimates.h"
#include "sparql/common/uses.h"
#include "sparql/exec/step.h"

// A pipeline under construction, and what is known of the rows at its end.
typedef struct {
    BwPipeline pipeline;
    BwVarSet certain;
    BwVarSet maybe;         // what the pipeline may have bound
    BwVarSet given;         // what an enclosing EXISTS may substitute; visible everywhere
    BwVarSet given_certain; // what it always does
    double rows;
    BwVar sorted_by;
    bool at_start; // just one row arrives, and it holds nothing but the given
    bool batching;
    BwRepeats repeats;
} BwPlanScope;

typedef struct {
    const BwExpr *expression;
    BwExprEstimates estimates;
} BwCondition;
typedef BW_VEC(BwCondition) BwConditions;

typedef struct {
    BwMachine *machine;
    BwAnalysis analysis;
    const BwParsedQuery *query;
    bool optimize;
    bool labelled;
    BwLittleUsed little_used;
    const BwPlanScope *compiling; // where the expression that is being compiled stands
    BW_VEC(BwStep *) tests;       // its EXISTS steps
    double *domains;              // by variable; scratch for ordering a join
} BwPlanner;

// Makes the machine's evaluator, which refers to the planner. The pipeline has no end yet.
BwPipeline bw_plan(BwPlanner *planner, BwWorld *world);

// The rest is shared by the planner's files. Each bw_plan_ function extends the scope.
void bw_plan_node(BwPlanner *planner, BwPlanScope *scope, const BwAlgebra *node,
                  BwConditions conditions);
void bw_plan_join(BwPlanner *planner, BwPlanScope *scope, const BwAlgebra *node,
                  BwConditions conditions);
// `equality` is NULL, or the keys of the arriving rows and of the node's.
void bw_plan_isolated(BwPlanner *planner, BwPlanScope *scope, const BwAlgebra *node,
                      BwConditions conditions, const BwExpr *const *equality);
void bw_plan_filters(BwPlanner *planner, BwPlanScope *scope, BwConditions conditions);
void bw_plan_batch(BwPlanner *planner, BwPlanScope *scope, const BwEstimates *next);
// Adds a step after which the rows are joined with those of `joined`, which may be NULL.
void bw_plan_step(BwPlanner *planner, BwPlanScope *scope, BwStep *step, const BwEstimates *joined,
                  const char *label);
void bw_plan_owner(BwPlanner *planner, BwPlanScope *scope, BwStep *step,
                   const BwEstimates *estimates, double rows,
                   const char *label); // the same, for a step with pipelines of its own
bool bw_is_modifier(const BwAlgebra *node);
void bw_plan_modifiers(BwPlanner *planner, BwPlanScope *scope,
                       const BwAlgebra *node);                            // at the scope's start
BwPlanScope bw_fresh_scope(BwPlanner *planner, const BwPlanScope *outer); // no rows arrive in it

// Lines for --explain. Each is `word` and then a description; the machine owns it.
const char *bw_label_pattern(BwPlanner *planner, const char *word, const BwPattern *pattern);
const char *bw_label_expression(BwPlanner *planner, const char *word, const BwExpr *expression);
const char *bw_label_variables(BwPlanner *planner, const char *word, BwVars variables);
void bw_put_plan(BwBuffer *out, const BwStep *first);

#endif
