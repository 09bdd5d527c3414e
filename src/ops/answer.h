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

// The form of GraphML that the query's text asks for; any other format as it is.
BwAnswerFormat bw_answer_format_for(BwAnswerFormat to, BwStr query_text);

// What gives rows or triples: a query, or a search.
typedef struct {
    bool (*run)(void *context, BwGraph *graph, const BwAnswer *answer, BwDiag *diag);
    void *context;
    size_t work_column; // the one that a record format writes
} BwAnswerer;

BwAnswerer bw_query_answerer(BwQuery *query);
// A graph format is for CONSTRUCT and DESCRIBE, and the others for rows.
bool bw_write_answer(BwCorpusView *corpus, BwAnswerer answerer, BwAnswerFormat to,
                     BwOutput *output);

// Runs the query and drops what it gives. Writes `plan`, the explanation buffer of its source.
bool bw_answer_with_plan(BwCorpusView *corpus, BwQuery *query, BwBuffer *plan, BwOutput *output);

#endif
