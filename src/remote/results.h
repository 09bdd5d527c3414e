// SPARQL results in JSON, as remote stores write them.
#ifndef BW_REMOTE_RESULTS_H
#define BW_REMOTE_RESULTS_H

#include "sparql/results/results.h"

// Zeroed means empty.
typedef struct {
    BwArena arena;
    BW_VEC(BwStr) variables;
    BW_VEC(BwTerm) cells; // row by row; a NUL follows each text
    size_t row_count;
    bool is_boolean;
    bool boolean;
} BwRemoteResults;

// Gives what is wrong with the text, or NULL. Free the results either way.
const char *bw_remote_results_read(BwRemoteResults *results, BwStr text, bool is_boolean);
void bw_remote_results_pass(const BwRemoteResults *results, const BwAnswer *answer);
void bw_remote_results_free(BwRemoteResults *results);

#endif
