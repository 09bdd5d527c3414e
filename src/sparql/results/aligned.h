// Results as a table for people. The first rows are held back to measure the columns.
#ifndef BW_SPARQL_RESULTS_ALIGNED_H
#define BW_SPARQL_RESULTS_ALIGNED_H

#include "rdf/term.h"

// A zeroed table is ready for bw_aligned_head.
typedef struct {
    BwArena arena;
    BwTexts held; // row by row, the header first
    size_t *widths;
    size_t columns;
    bool flowing;
    BwBuffer raw;
    BwBuffer cell;
} BwAligned;

void bw_aligned_head(BwAligned *table, const BwStr *variables, size_t count);
void bw_aligned_row(BwAligned *table, BwBuffer *out, const BwTerm *terms);
void bw_aligned_finish(BwAligned *table, BwBuffer *out); // writes what is held, and frees it

#endif
