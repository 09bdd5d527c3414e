// The last step of a plan: it turns rows into the answer of a SELECT, ASK, CONSTRUCT or DESCRIBE.
#ifndef BW_SPARQL_EXEC_FORMS_H
#define BW_SPARQL_EXEC_FORMS_H

#include "sparql/exec/step.h"
#include "sparql/results/results.h"

BwStep *bw_answer_step(BwMachine *machine, BwWorld *world, const BwParsedQuery *query,
                       const BwAnswer *answer);
void bw_answer_finish(BwStep *step); // after the last row of a query that was not stopped

#endif
