// Preparing and running a SPARQL query.
#ifndef BW_SPARQL_QUERY_H
#define BW_SPARQL_QUERY_H

#include "graph/graph.h"
#include "sparql/results/results.h"

typedef enum { BW_SELECT, BW_ASK, BW_CONSTRUCT, BW_DESCRIBE } BwQueryForm;
typedef enum { BW_ENGINE_DEFAULT, BW_ENGINE_RASQAL } BwEngine;

// Called often while a query runs, with the bytes that it holds. Gives a reason to stop, or NULL.
typedef struct {
    const char *(*check)(void *context, size_t memory);
    void *context;
} BwWatch;

typedef struct {
    BwStr text;
    const char *name; // for messages
    const char *base; // an absolute IRI
    BwEngine engine;
    const BwTexts *parameters; // each VAR=VALUE; may be NULL
    double timeout;            // in seconds; 0 for none
    size_t memory_limit;       // in bytes; 0 for half of the machine's
    bool unoptimized;          // joins in the order written, and filters where they stand
    BwBuffer *explanation;     // if not NULL, gets the plan with estimated and true row counts
    // Of the default engine only. If either has an IRI, they replace FROM and FROM NAMED.
    BwTexts default_graphs;
    BwTexts named_graphs;
    BwWatch watch; // may be zeroed
} BwQuerySource;

typedef struct BwQuery BwQuery;

// NULL after an error was reported. It needs no graph, so that a bad query fails before inputs are
// read. The source is copied; the world must outlive the query.
BwQuery *bw_query_prepare(BwWorld *world, const BwQuerySource *source, BwDiag *diag);
BwQueryForm bw_query_form(const BwQuery *query);
// A query that meets a limit or its watch is an error with the code `query-stopped`.
bool bw_query_run(BwQuery *query, BwGraph *graph, const BwAnswer *answer, BwDiag *diag);
void bw_query_free(BwQuery *query);

#endif
