// Spreadsheets as CSV: finds the header and its separator, and judges which rows are whole.
#include "formats/common/bib_start.h"
#include "formats/spreadsheet/rows.h"
#include "formats/spreadsheet/to_record.h"
#include "formats/spreadsheet/write.h"

enum { MOST_HEADER_BYTES = 1 << 20, SPARE_CELLS = 32 };

typedef struct {
    BwSheet sheet;
    char separator;
    size_t size; // of the header in the input
    bool is_too_large;
} Header;

typedef struct {
    BwReading *reading;
    BwArena arena; // of the header
    Header header;
    bool is_lost; // the last row was broken, so this line may be the rest of it
} Table;

static BwStr first_line(BwStr text) {
    const char *end = memchr(text.data, '\n', text.size);
    return end ? bw_span(text.data, end + 1) : text;
}

static size_t worth(const BwSheet *sheet) {
    return sheet->has_title || sheet->has_identifier ? sheet->has_title + sheet->signs : 0;
}

// The separator is the one that gives the most known headings. The header is empty if none does.
static Header read_header(BwArena *arena, BwStr text) {
    Header best = {0};
    text.size = BW_MIN(text.size, (size_t)MOST_HEADER_BYTES);
    const BwStr line = first_line(text);
    for (const char *separator = ",;\t|"; *separator; separator++) {
        if (*separator != ',' && !memchr(line.data, *separator, line.size))
            continue;
        BwInput input = {.window = text, .ended = true};
        const BwRow row = bw_row_read(arena, &input, *separator, BW_MAX_COLUMNS);
        if (row.state != BW_ROW_WHOLE)
            continue;
        const BwSheet sheet = bw_sheet_of_header(arena, row.cells);
        if (worth(&sheet) > worth(&best.sheet))
            best = (Header){sheet, *separator, row.size,
                            row.cells.count > BW_MAX_COLUMNS || row.size == MOST_HEADER_BYTES};
    }
    return best;
}

// SPARQL's results and our reports have variables as headings, and an IRI first in each row.
static bool names_resources(const BwSheet *sheet, BwStr rows) {
    BW_EACH (column, sheet->columns) {
        if (!bw_is_lower(*column->heading) || strchr(column->heading, ' '))
            return false;
    }
    return sheet->columns.at->use == BW_COLUMN_KEPT &&
           (!rows.size || bw_str_starts(rows, "http") || bw_str_starts(rows, "urn:") ||
            bw_str_starts(rows, "_:"));
}

// A line of words and commas may also be a remark above BibTeX or RIS.
static bool is_followed_by_rows(const Header *header, BwStr rest) {
    enum { MOST_LINES = 20 };
    bool has_cells = !rest.size;
    BwStr line;
    for (size_t i = 0; i < MOST_LINES && bw_str_split(&rest, "\n", &line); i++) {
        if (bw_str_starts(line, "TY  -") ||
            (bw_str_starts(line, "@") && bw_bib_starts_entry(line.data)))
            return false;
        has_cells = has_cells || memchr(line.data, header->separator, line.size);
    }
    return has_cells;
}

static bool sniff(BwStr text) {
    const BwStr line = first_line(text);
    if (!bw_str_find_nocase(line, "tit") && !bw_str_find(line, "TI") && !bw_str_find(line, "ítulo"))
        return false;
    BwArena arena = {0};
    const Header header = read_header(&arena, text);
    const BwStr rest = bw_str_trim(bw_str_from(text, header.size));
    const bool is_claimed = header.sheet.has_title && header.sheet.signs &&
                            !names_resources(&header.sheet, rest) &&
                            is_followed_by_rows(&header, rest);
    bw_arena_free(&arena);
    return is_claimed;
}

// The driver passes over white space before a line's first word, and with it over empty headings.
static void restore_empty_headings(Table *table, size_t count) {
    BwSheet *sheet = &table->header.sheet;
    BwSheet wider = {0};
    for (size_t i = 0; i < BW_MIN(count, (size_t)BW_MAX_COLUMNS); i++)
        BW_APPEND(&table->arena, wider.columns,
                  (BwColumn){.heading = bw_arena_format(&table->arena, "column %zu", i + 1)});
    BW_EACH (column, sheet->columns)
        BW_APPEND(&table->arena, wider.columns, *column);
    sheet->columns = wider.columns;
}

// Lines above the header are passed over. With -f, a column of titles or of DOIs is enough.
static bool find_header(Table *table) {
    BwInput *input = table->reading->input;
    for (BwStr line; (line = bw_input_line(input)).size;) {
        if (bw_input_drop_long_line(input, line))
            continue;
        bw_input_want(input, MOST_HEADER_BYTES);
        table->header = read_header(&table->arena, input->window);
        if (table->header.separator == '\t')
            restore_empty_headings(table, input->place.column - 1);
        bw_input_consume(input, table->header.size ? table->header.size : line.size);
        if (table->header.size)
            return true;
        bw_arena_clear(&table->arena);
    }
    return false;
}

static bool is_blank(const char *cell) {
    return !bw_str_trim(bw_str(cell)).size;
}

// Files that were joined have a header each, and may have different columns.
static bool takes_new_header(Table *table, const BwRow *row) {
    bool has_title = false;
    BW_EACH (cell, row->cells) {
        const BwStr text = bw_str(*cell);
        has_title = has_title || bw_str_is(text, "TI") ||
                    (text.size < 24 && bw_str_find_nocase(text, "title"));
    }
    if (!has_title)
        return false;
    BwArena arena = {0};
    BwStr text = table->reading->input->window;
    const size_t mark = bw_str_starts(text, "\xEF\xBB\xBF") ? 3 : 0;
    const Header header = read_header(&arena, bw_str_from(text, mark));
    const bool is_header =
        header.sheet.has_title && !header.is_too_large &&
        header.sheet.signs >= BW_MIN(BW_MAX(table->header.sheet.signs, (size_t)1), (size_t)2);
    bw_arena_free(is_header ? &table->arena : &arena);
    if (is_header) {
        table->arena = arena;
        table->header = header;
    }
    return is_header;
}

// Scopus gives each funding text a cell, and a file's header may count them otherwise than its
// rows. The EID in the last cell shows that the row is whole.
static void fit_funding_texts(BwArena *arena, const BwSheet *sheet, BwTexts *cells) {
    const size_t count = sheet->columns.count;
    if (cells->count == count || !bw_starts(BW_LAST(*cells), "2-s2.0-") ||
        BW_LAST(sheet->columns).use != BW_COLUMN_ACCESSION)
        return;
    size_t first = count;
    size_t tail = 0; // the columns after the funding texts
    for (size_t i = 0; i < count; i++) {
        if (bw_str_starts_nocase(bw_str(sheet->columns.at[i].heading), "Funding Text")) {
            first = BW_MIN(first, i);
            tail = count - i - 1;
        }
    }
    if (first + tail > cells->count || first == count)
        return;
    BwBuffer texts = {0};
    for (size_t i = first; i < cells->count - tail; i++)
        bw_put_format(&texts, "%s\n\n", cells->at[i]);
    BwTexts fitted = {0};
    for (size_t i = 0; i < count; i++) {
        const bool is_text = i >= first && i < count - tail;
        BW_APPEND(arena, fitted,
                  is_text ? "" : cells->at[i < first ? i : cells->count - (count - i)]);
    }
    fitted.at[first] = bw_buffer_finish(&texts, arena);
    *cells = fitted;
}

// Empty cells past the last column do no harm, unless words in the year show that the row slipped.
static bool has_too_many(const BwSheet *sheet, BwTexts cells) {
    for (size_t i = 0; cells.count > sheet->columns.count && i < cells.count; i++) {
        const bool is_surplus = i >= sheet->columns.count;
        const bool is_year = !is_surplus && sheet->columns.at[i].use == BW_COLUMN_YEAR;
        if (!is_blank(cells.at[i]) &&
            (is_surplus || (is_year && !strpbrk(cells.at[i], "0123456789"))))
            return true;
    }
    return cells.count > BW_MAX_COLUMNS;
}

static bool has_only(const char *cell, const char *characters) {
    return !cell[strspn(cell, characters)];
}

// One cell has a word for a sum, and the others have at most numbers.
static bool is_sum(BwTexts cells) {
    static const char *const WORDS[] = {"total", "totals", "subtotal", "grand total", "sum"};
    bool has_word = false;
    BW_EACH (cell, cells) {
        if (has_only(*cell, "0123456789.,%- "))
            continue;
        if (has_word)
            return false;
        BwStr text = bw_str_trim(bw_str(*cell));
        text.size -= text.size && text.data[text.size - 1] == ':';
        for (size_t i = 0; i < BW_COUNT(WORDS); i++)
            has_word = has_word || bw_str_is_nocase(text, WORDS[i]);
        if (!has_word)
            return false;
    }
    return has_word;
}

// A remark below the table has one cell, in a column that names no work. Dashes name nothing.
static bool names_work(const BwSheet *sheet, BwTexts cells) {
    size_t filled = 0;
    for (size_t i = 0; i < BW_MIN(cells.count, sheet->columns.count); i++) {
        const BwColumn *column = &sheet->columns.at[i];
        const unsigned field = column->use == BW_COLUMN_FIELD ? column->target : BW_FIELD_COUNT;
        if (is_blank(cells.at[i]) || has_only(cells.at[i], "-=: "))
            continue;
        if (field == BW_TITLE || field == BW_DOI || field == BW_URL ||
            (field == BW_PMID && bw_is_digit(*cells.at[i])))
            return true;
        filled++;
    }
    return filled > 1;
}

// Why the row cannot be read, or NULL.
static const char *fault_of(const Table *table, const BwRow *row) {
    const BwSheet *sheet = &table->header.sheet;
    const bool fits = row->cells.count == sheet->columns.count;
    if (row->state == BW_ROW_UNCLOSED || (row->state == BW_ROW_LOOSE && !fits))
        return "a quote in it is not closed; a quote inside a cell is written twice";
    if (has_too_many(sheet, row->cells))
        return "it has more cells than the header; put a cell that has the separator in quotes";
    if (table->is_lost && !fits)
        return "it seems to be the rest of the broken row above";
    if (row->cells.count < sheet->columns.count &&
        table->reading->input->window.data[row->size - 1] != '\n' && sheet->kind != BW_SHEET_PLAIN)
        return "the file ends before its last cell";
    if (row->cells.count == 1 && sheet->columns.count > 2)
        return "it has no separator, so it seems to be a remark";
    if (is_sum(row->cells))
        return "it seems to be a total, and no work";
    return names_work(sheet, row->cells) ? NULL : "it has no title, and too little else for a work";
}

static void use_row(Table *table, BwRow *row) {
    BwReading *reading = table->reading;
    BwInput *input = reading->input;
    BwRecord record = {.place = input->place};
    if (table->header.sheet.kind == BW_SHEET_SCOPUS && row->cells.count)
        fit_funding_texts(&reading->arena, &table->header.sheet, &row->cells);
    const char *fault = fault_of(table, row);
    // A loose quote may have swallowed the rows below, so only the first line is given up.
    if (fault && row->state == BW_ROW_LOOSE)
        row->size = first_line(input->window).size;
    table->is_lost = fault && (table->is_lost || row->state != BW_ROW_WHOLE);
    if (fault) {
        bw_report(reading->diag, BW_SKIPPED, record.place, "csv-row", "skipped this row: %s",
                  fault);
        return;
    }
    reading->last_line = bw_input_place(input, input->window.data + row->size - 1).line;
    bw_sheet_add_record(reading, &table->header.sheet, row->cells, &record);
}

static void read_row(Table *table) {
    BwReading *reading = table->reading;
    BwInput *input = reading->input;
    BwRow row = bw_row_read(&reading->arena, input, table->header.separator,
                            table->header.sheet.columns.count + SPARE_CELLS);
    if (row.state == BW_ROW_TOO_LONG) {
        bw_report(reading->diag, BW_SKIPPED, input->place, "limit",
                  "skipped this row: it is longer than the limit of 64 MB");
        bw_input_drop_long_line(input, bw_input_line(input));
        return;
    }
    bool is_empty = row.state == BW_ROW_WHOLE;
    BW_EACH (cell, row.cells)
        is_empty = is_empty && is_blank(*cell);
    if (!is_empty && !takes_new_header(table, &row))
        use_row(table, &row);
    bw_input_consume(input, row.size);
    bw_arena_clear(&reading->arena);
}

static void read_table(BwReading *reading) {
    BwInput *input = reading->input;
    Table table = {.reading = reading};
    if (!find_header(&table))
        bw_report(reading->diag, BW_ERROR, bw_in_file(input->place.file), "csv-header",
                  "found no header: one row must name the columns, with Title or DOI among them");
    if (table.header.is_too_large)
        bw_report(reading->diag, reading->is_one_of_many ? BW_SKIPPED : BW_ERROR,
                  bw_in_file(input->place.file), "limit",
                  "the header of this table passes the limit of 1,000 columns or 1 MB");
    while (!table.header.is_too_large && (input->window.size || bw_input_grow(input)))
        read_row(&table);
    bw_arena_free(&table.arena);
}

const BwFormat BW_SPREADSHEET = {.name = "csv",
                                 .alias = "spreadsheet",
                                 .extensions = "csv",
                                 .media_type = "text/csv",
                                 .sniff = sniff,
                                 .read = read_table,
                                 .whole_file = true,
                                 .write = bw_sheet_write,
                                 .survey = bw_sheet_survey,
                                 .write_head = bw_sheet_write_head,
                                 .opening = "\xEF\xBB\xBF",
                                 .extras = "",
                                 .home = BW_HOME_BIBTEX,
                                 .needs_keys = true};
