// The query operation: runs a prepared query on a corpus and writes what it gives.
#ifndef BW_OPS_ANSWER_H
#define BW_OPS_ANSWER_H

#include "ops/view.h"
#include "sparql/query.h"

// A format of graphs or of records; or, if that is NULL, one of results.
typedef struct {
    const BwFormat *format;
    BwResultFormat results;
} BwAnswerFormat;

static inline bool bw_form_gives_graph(BwQueryForm form) {
    return form == BW_CONSTRUCT || form == BW_DESCRIBE;
}
// A format of results comes before one of the table. False, with nothing set, for another name.
bool bw_answer_format_named(const char *name, BwAnswerFormat *to);
bool bw_answer_format_fits(BwAnswerFormat to, BwQueryForm form);

// `format` is a graph format for CONSTRUCT and DESCRIBE. For SELECT it is NULL, which means
// `results`, or a record format, which gets the works in the first column.
bool bw_answer_query(BwCorpusView *corpus, BwQuery *query, const BwFormat *format,
                     BwResultFormat results, BwOutput *output);

// The same for a graph format or `results`, on any graph.
bool bw_answer_on_graph(BwWorld *world, BwGraph *graph, BwQuery *query, const BwFormat *format,
                        BwResultFormat results, BwOutput *output, BwDiag *diag);

// Runs the query and drops what it gives. Writes `plan`, the explanation buffer of its source.
bool bw_answer_with_plan(BwCorpusView *corpus, BwQuery *query, BwBuffer *plan, BwOutput *output);

#endif
