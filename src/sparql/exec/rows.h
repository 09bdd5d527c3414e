// Rows of ids that an operator keeps. Their memory is charged to the query.
#ifndef BW_SPARQL_EXEC_ROWS_H
#define BW_SPARQL_EXEC_ROWS_H

#include "sparql/common/algebra.h"
#include "sparql/common/context.h"

typedef struct {
    size_t width;
    size_t count;
    size_t capacity;
    BwId *cells;
} BwRows;

static inline BwId *bw_rows_at(const BwRows *rows, size_t index) {
    return rows->cells + index * rows->width;
}
bool bw_rows_grow(BwRows *rows, BwContext *context);
// Room for one more row, or NULL at the memory limit.
static inline BwId *bw_rows_add(BwRows *rows, BwContext *context) {
    return rows->count < rows->capacity || bw_rows_grow(rows, context)
               ? bw_rows_at(rows, rows->count++)
               : NULL;
}

static inline void bw_row_gather(BwId *cells, const BwId *row, const BwVars *variables) {
    for (size_t i = 0; i < variables->count; i++)
        cells[i] = row[variables->at[i]];
}
static inline void bw_row_scatter(BwId *row, const BwId *cells, const BwVars *variables) {
    for (size_t i = 0; i < variables->count; i++)
        row[variables->at[i]] = cells[i];
}
static inline bool bw_cells_equal(const BwId *a, const BwId *b, size_t width) {
    for (size_t i = 0; i < width; i++)
        if (a[i] != b[i])
            return false;
    return true;
}

// Distinct rows, numbered from 0 as they first come. It has no slots while they come in order.
typedef struct {
    BwRows rows;
    uint32_t *slots;
    size_t slot_count;
    size_t recent;
    uint64_t *bits; // by id of the graph; see bw_row_set_adds
} BwRowSet;

// The row's number, or SIZE_MAX at the memory limit.
size_t bw_row_set_number(BwRowSet *set, BwContext *context, const BwId *cells);
// True if the row is new. A set that is filled this way need not keep its rows.
bool bw_row_set_adds(BwRowSet *set, BwContext *context, const BwId *cells);
void bw_row_set_clear(BwRowSet *set, BwContext *context);
void bw_row_set_free(BwRowSet *set);

#endif
