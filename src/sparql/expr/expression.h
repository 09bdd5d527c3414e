// Expressions and their order, on rows of ids indexed by BwVar. In a row 0 is unbound.
#ifndef BW_SPARQL_EXPR_EXPRESSION_H
#define BW_SPARQL_EXPR_EXPRESSION_H

#include "sparql/common/algebra.h"
#include "sparql/common/context.h"

typedef struct {
    // `prepare` is called once for each EXISTS as it is compiled; `test` gets what it returned.
    void *(*prepare)(void *context, const BwAlgebra *pattern);
    bool (*test)(void *context, void *prepared);
    void *context;
} BwExistsHook;

typedef struct BwEvaluator BwEvaluator;
typedef struct BwProgram BwProgram;

BwEvaluator *bw_evaluator_new(BwWorld *world, BwContext *context, const char *base,
                              BwExistsHook exists);
void bw_evaluator_free(BwEvaluator *evaluator); // and its programs
BwProgram *bw_compile(BwEvaluator *evaluator, const BwExpr *expression);
// Both may be entered again from an EXISTS. A fault that must not pass for a type error, such as
// a regular expression's match limit, sets the context's `stop`.
BwId bw_evaluate(BwProgram *program, const BwId *row); // 0 for an error
bool bw_holds_for(BwProgram *program,
                  const BwId *row); // its effective boolean value; an error is false

// Promises that the ids of the program's results are compared only with each other. With
// `is_only_written`, also that no step but the answer's holds one after passing its row on.
void bw_set_apart(BwProgram *program, bool is_only_written);
// The answer calls this when it holds no row. It may free the terms that were only to be written.
void bw_forget_written(BwEvaluator *evaluator);
// Says that the solution that the program last saw is done with, so BNODE("x") is new after it.
void bw_leave_solution(BwProgram *program);

// Why REGEX would give no value for this pattern and these flags, or NULL. The arena owns it.
const char *bw_regex_fault(BwArena *arena, BwStr pattern, BwStr flags);

// ORDER BY's total order, which also takes 0.
typedef struct {
    int rank; // unbound, blank, IRI, then the kinds of literal
    double number;
    BwTerm term;
} BwSortKey;

BwSortKey bw_sort_key(BwEvaluator *evaluator, BwId id);
int bw_sort_key_compare(const BwSortKey *a,
                        const BwSortKey *b); // 0 for equal values, such as 1 and 1.0
// Like bw_evaluate, but may return false instead if the result sorts after `bound`.
bool bw_evaluate_up_to(BwProgram *program, const BwId *row, const BwSortKey *bound, bool descending,
                       BwId *id);
// Equal for any two terms that `=` finds equal.
uint64_t bw_equality_hash(BwEvaluator *evaluator, BwId id);

#endif
