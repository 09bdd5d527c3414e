#include "sparql/results/aligned.h"

#include "base/escape.h"
#include "text/unicode.h"

// A longer cell is written whole, but does not widen its column.
enum { MEASURED_ROWS = 1000, WIDEST_COLUMN = 120, GAP = 2 };

static size_t width_of(const char *text) {
    size_t width = 0;
    for (const char *end = text + strlen(text); text < end;)
        width += bw_display_width(bw_utf8_next(&text, end));
    return width;
}

static void hold(BwAligned *table, size_t column, BwStr text) {
    BW_APPEND(&table->arena, table->held, bw_arena_str(&table->arena, text));
    const size_t width = width_of(BW_LAST(table->held));
    table->widths[column] = BW_MAX(table->widths[column], BW_MIN(width, (size_t)WIDEST_COLUMN));
}

// Padding is owed until text follows it, so that no line ends in spaces.
static void put_cell(const BwAligned *table, BwBuffer *out, size_t column, const char *text,
                     size_t *owed) {
    if (*text) {
        bw_put_repeated(out, ' ', *owed);
        bw_put(out, text);
        *owed = 0;
    }
    const size_t width = width_of(text);
    *owed += GAP + table->widths[column] - BW_MIN(width, table->widths[column]);
}

static void put_rule(const BwAligned *table, BwBuffer *out) {
    for (size_t i = 0; i < table->columns; i++) {
        bw_put_repeated(out, ' ', i ? GAP : 0);
        bw_put_repeated(out, '-', table->widths[i]);
    }
    bw_put_char(out, '\n');
}

static void release(BwAligned *table, BwBuffer *out) {
    for (size_t start = 0; start < table->held.count; start += table->columns) {
        size_t owed = 0;
        for (size_t i = 0; i < table->columns; i++)
            put_cell(table, out, i, table->held.at[start + i], &owed);
        bw_put_char(out, '\n');
        if (!start)
            put_rule(table, out);
    }
    table->held.count = 0;
    table->flowing = true;
}

static BwStr cell_of(BwAligned *table, BwTerm term) {
    table->raw.size = table->cell.size = 0;
    if (bw_term_is_literal(term))
        bw_put_str(&table->raw, term.text);
    else
        bw_put_turtle_term(&table->raw, term);
    bw_put_printable(&table->cell, bw_buffer_str(&table->raw));
    return bw_buffer_str(&table->cell);
}

void bw_aligned_head(BwAligned *table, const BwStr *variables, size_t count) {
    table->columns = count;
    table->widths = bw_arena_alloc(&table->arena, count + 1, sizeof *table->widths);
    for (size_t i = 0; i < count; i++)
        hold(table, i, cell_of(table, (BwTerm){BW_STRING, variables[i], BW_STR("")}));
}

void bw_aligned_row(BwAligned *table, BwBuffer *out, const BwTerm *terms) {
    size_t owed = 0;
    for (size_t i = 0; i < table->columns; i++) {
        const BwStr cell = cell_of(table, terms[i]);
        if (table->flowing)
            put_cell(table, out, i, cell.data, &owed);
        else
            hold(table, i, cell);
    }
    if (table->flowing)
        bw_put_char(out, '\n');
    else if (table->held.count > MEASURED_ROWS * table->columns)
        release(table, out);
}

void bw_aligned_finish(BwAligned *table, BwBuffer *out) {
    release(table, out);
    bw_arena_free(&table->arena);
    free(table->raw.data);
    free(table->cell.data);
}
