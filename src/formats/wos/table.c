// Web of Science's tab-separated table: tags as headings, a record on each line, and no quoting.
#include "formats/cells/wos.h"

static const char BOM[] = "\xEF\xBB\xBF";

// Tags that stand in quotes are left to the reader of CSV.
static bool sniff(BwStr text) {
    bool has_title = false;
    size_t count = 0;
    while (text.size >= 2 && bw_is_upper(text.data[0]) && bw_is_alnum(text.data[1]) &&
           (text.size == 2 || bw_is_space(text.data[2]))) {
        has_title = has_title || bw_str_starts(text, "TI");
        count++;
        if (text.size == 2 || text.data[2] != '\t')
            break;
        text = bw_str_from(text, 3);
    }
    return has_title && count >= 3;
}

// A spreadsheet program that saves the table puts quotes around a cell with a comma or a quote.
static const char *cell_text(BwArena *arena, BwStr cell) {
    const char *text = bw_clean(arena, cell);
    if (!bw_starts(text, "\"") || !bw_ends(text + 1, "\"") || !strpbrk(text + 1, ",;\"")[1])
        return text;
    char *inner = bw_arena_copy(arena, text + 1, strlen(text) - 2);
    char *to = inner;
    for (const char *at = inner; *at; at++) {
        if (*at == '"' && at[1] != '"')
            return text;
        *to++ = *at;
        if (*at == '"')
            at++;
    }
    return bw_clean(arena, bw_span(inner, to));
}

static BwTexts read_header(BwArena *arena, BwStr line) {
    BwTexts tags = {0};
    for (BwStr cell; tags.count < BW_MAX_COLUMNS && bw_str_split(&line, "\t", &cell);)
        BW_APPEND(arena, tags, bw_clean(arena, cell));
    while (tags.count && !BW_LAST(tags))
        tags.count--;
    return tags;
}

static void read_row(BwReading *reading, BwTexts tags, BwStr line) {
    BwArena *arena = &reading->arena;
    BwRecord record = {.place = reading->input->place};
    BwWosValues values = {0};
    size_t count = 0;
    for (BwStr cell; count < tags.count && bw_str_split(&line, "\t", &cell); count++)
        BW_APPEND(arena, values,
                  (BwWosValue){bw_either(tags.at[count], "unnamed"), cell_text(arena, cell)});
    // The last cell may be empty, and the line without its end.
    const bool has_more = bw_str_trim(line).size > 0;
    if (has_more || count + 1 < tags.count) {
        bw_report(reading->diag, BW_SKIPPED, record.place, "wos-cells",
                  "skipped this row: it has %s cells than %s %zu", has_more ? "more" : "fewer",
                  tags.count == BW_MAX_COLUMNS ? "the limit of" : "the header's", tags.count);
        bw_arena_clear(arena);
        return;
    }
    reading->last_line = record.place.line;
    bw_wos_add_record(reading, values, &record);
}

static void read_table(BwReading *reading) {
    BwInput *input = reading->input;
    BwArena header = {0};
    BwTexts tags = {0};
    for (BwStr line; (line = bw_input_line(input)).size;) {
        const BwPlace place = input->place;
        if (bw_input_drop_long_line(input, line)) {
            bw_report(reading->diag, BW_SKIPPED, place, "limit",
                      "skipped this row: it is longer than the limit of 64 MB");
            continue;
        }
        // Each of several files that were joined has its own header.
        const BwStr text = bw_str_from(line, bw_str_starts(line, BOM) ? strlen(BOM) : 0);
        if (sniff(text)) {
            bw_arena_clear(&header);
            tags = read_header(&header, text);
        } else if (tags.count && bw_str_trim(text).size)
            read_row(reading, tags, text);
        bw_input_consume(input, line.size);
    }
    if (!tags.count)
        bw_report(reading->diag, BW_ERROR, bw_in_file(input->place.file), "wos-header",
                  "found no header: a line of tags such as PT, AU and TI, parted by tabs");
    bw_arena_free(&header);
}

const BwFormat BW_WOS_TABLE = {
    .name = "wos-tab", .sniff = sniff, .read = read_table, .whole_file = true};
