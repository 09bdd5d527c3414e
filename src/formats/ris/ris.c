// The lines of RIS.
#include "formats/ris/ris.h"

#include "base/limits.h"
#include "formats/common/deferred.h"

#define COMMON_TAGS                                                                                \
    "TY ER AU TI PY T1 T2 T3 A1 A2 A3 A4 AB AD AN BT CY DA DB DO ED EP ET ID IS JA JF JO J1 J2 "   \
    "KW L1 L2 LA M1 M3 N1 N2 PB SN SP ST UR VL Y1 Y2"
#define PROSE "AB N2 N1"
#define ITEM_A_LINE "AU A1 A2 A3 A4 ED KW UR L1 L2 SN"

typedef struct {
    char tag[3]; // empty for a line without one
    BwStr value;
} Line;

typedef struct {
    BwArena *arena;
    bool is_loose; // its first line is oddly spelled, so the others may be
    bool has_type;
    bool has_title;
    BwRisLines lines;
    char tag[3]; // of the value that is being gathered
    BwBuffer value;
    size_t before_gap; // its size at its first empty line, or SIZE_MAX
    size_t size;       // of the record so far
} Scan;

static bool is_too_large(const Scan *scan) {
    return scan->size >= BW_MAX_RECORD_BYTES || scan->lines.count >= BW_MAX_RECORD_ITEMS;
}

static bool has_tag(const Line *line, const char *tag) {
    return !strcmp(line->tag, tag);
}

// The less a line looks like "XX  - ", the more it takes to tell it from continued text.
static Line split_ris(BwStr raw, bool is_loose) {
    bw_blank_no_break_spaces(raw);
    const BwStr text = bw_str_trim(raw);
    const Line untagged = {"", text};
    if (text.size < 2 || !bw_is_alpha(text.data[0]) || !bw_is_alnum(text.data[1]))
        return untagged;
    size_t dash = 2;
    while (dash < text.size && bw_is_space(text.data[dash]))
        dash++;
    Line line = {{bw_upper(text.data[0]), bw_upper(text.data[1])}, BW_STR("")};
    if (dash == text.size)
        return has_tag(&line, "ER") && text.data == raw.data ? line : untagged;
    const BwStr rest = bw_str_from(text, dash);
    if (*rest.data != '-' && !bw_str_starts(rest, "–"))
        return untagged;
    const BwStr after = bw_str_from(rest, *rest.data == '-' ? 1 : strlen("–"));
    line.value = bw_str_trim(after);
    if (dash > 3 || text.data[2] == '\t')
        return line;
    // With one space or none before the dash, one of these signs may be missing, and no more.
    const bool signs[] = {!after.size || bw_is_space(*after.data), is_loose,
                          bw_str_starts(raw, line.tag), bw_is_listed(line.tag, COMMON_TAGS)};
    size_t missing = 0;
    for (size_t i = 0; i < BW_COUNT(signs); i++) {
        if (!signs[i])
            missing++;
    }
    return missing <= 1 ? line : untagged;
}

static BwStr first_line(BwStr text) {
    const char *end = memchr(text.data, '\n', text.size);
    return end ? bw_span(text.data, end + 1) : text;
}

static bool sniff(BwStr text) {
    if (text.size < 4 || !bw_is_one_of(text.data[2], " \t-\xC2"))
        return false;
    const BwStr first = first_line(text);
    const Line line = split_ris(first, true);
    if (!*line.tag || has_tag(&line, "ER"))
        return false;
    const BwStr next = bw_str_trim(bw_str_from(text, first.size));
    return has_tag(&line, "TY") ||
           (bw_is_listed(line.tag, COMMON_TAGS) && *split_ris(first_line(next), false).tag);
}

static void end_value(Scan *scan) {
    BwRisLine line = {.value = (bw_is_listed(scan->tag, PROSE) ? bw_clean_paragraphs : bw_clean)(
                          scan->arena, bw_buffer_str(&scan->value))};
    memcpy(line.tag, scan->tag, sizeof line.tag);
    if (line.value)
        BW_APPEND(scan->arena, scan->lines, line);
    scan->value.size = 0;
    scan->before_gap = SIZE_MAX;
}

static void add_line(Scan *scan, const Line *line) {
    const bool is_list = bw_is_listed(scan->tag, ITEM_A_LINE);
    if (*line->tag) {
        end_value(scan);
        memcpy(scan->tag, line->tag, sizeof scan->tag);
        scan->has_type |= has_tag(line, "TY");
        scan->has_title |= bw_is_listed(line->tag, "TI T1");
    } else if (!line->value.size) {
        scan->before_gap = BW_MIN(scan->before_gap, scan->value.size);
        bw_put(&scan->value, "\n\n");
    } else if (is_list && scan->before_gap == SIZE_MAX)
        end_value(scan);
    bw_put_char(&scan->value, ' ');
    bw_put_str(&scan->value, line->value);
}

// False if the next record or the end of the input came before an ER.
static bool scan_record(Scan *scan, BwInput *input) {
    for (BwStr raw; (raw = bw_input_line(input)).size;) {
        if (bw_input_drop_long_line(input, raw)) {
            scan->size += raw.size;
            *scan->tag = '\0';
            continue;
        }
        const Line line = split_ris(raw, scan->is_loose);
        // Some exporters put TY among the other tags, but then no empty line comes before it.
        if (has_tag(&line, "TY") &&
            (scan->has_type ? !bw_same(scan->tag, "TY")
                            : scan->has_title && scan->before_gap != SIZE_MAX))
            return false;
        scan->size += raw.size;
        if (is_too_large(scan))
            *scan->tag = '\0';
        else if (!has_tag(&line, "ER"))
            add_line(scan, &line);
        // Files that were joined may have the next TY on the line of an ER.
        const bool is_joined = has_tag(&line, "ER") && sniff(line.value);
        bw_input_consume(input, is_joined ? (size_t)(line.value.data - raw.data) : raw.size);
        if (has_tag(&line, "ER"))
            return true;
    }
    return false;
}

typedef struct {
    BwRisLines lines;
    BwPlace place;
} Scanned;

static bool read_scanned(BwReading *reading, void *item) {
    Scanned *scanned = item;
    BwRecord record = {.origin = BW_FROM_RIS, .place = scanned->place};
    bw_ris_to_record(reading, &scanned->lines, &record);
    bw_reading_add(reading, &record);
    return true;
}

static void defer_lines(BwReading *reading, const Scan *scan, BwPlace place) {
    BwArena *arena = bw_deferred_arena(reading);
    Scanned *scanned = bw_arena_alloc(arena, 1, sizeof *scanned);
    *scanned = (Scanned){scan->lines, place};
    if (scan->size <= BW_MOST_DEFERRED_BYTES) {
        scanned->lines.at = bw_arena_alloc(arena, scan->lines.capacity, sizeof(BwRisLine));
        for (size_t i = 0; i < scan->lines.count; i++) {
            scanned->lines.at[i] = scan->lines.at[i];
            scanned->lines.at[i].value = bw_arena_text(arena, scan->lines.at[i].value);
        }
    }
    bw_defer(reading, (BwDeferred){read_scanned, NULL, scanned, scan->size, reading->last_line});
}

static void read_record(BwReading *reading) {
    BwInput *input = reading->input;
    const BwPlace place = input->place;
    Scan scan = {.arena = &reading->arena,
                 .before_gap = SIZE_MAX,
                 .is_loose = !bw_str_starts(input->window, "TY  - ") || input->place.column > 1};
    const bool has_end = scan_record(&scan, input);
    if (is_too_large(&scan)) {
        bw_report(reading->diag, BW_SKIPPED, place, "limit",
                  "skipped this record: it is longer than the limit of 64 MB or 2,000,000 values");
        free(scan.value.data);
        bw_arena_clear(scan.arena);
        return;
    }
    if (!has_end) {
        bw_report(reading->diag, BW_WARNING, place, "ris-no-end",
                  "this record has no ER line, and may have been cut short");
        // What follows an empty line is then text between records.
        scan.value.size = BW_MIN(scan.value.size, scan.before_gap);
    }
    end_value(&scan);
    free(scan.value.data);
    if (!scan.has_type)
        bw_report(reading->diag, BW_WARNING, place, "ris-no-type",
                  "this record has no TY line, so its type is unknown");
    reading->last_line = input->place.line - (input->place.column == 1);
    defer_lines(reading, &scan, place);
    bw_arena_clear(scan.arena);
}

const BwFormat BW_RIS = {.name = "ris",
                         .extensions = "ris",
                         .media_type = "application/x-research-info-systems",
                         .sniff = sniff,
                         .read = read_record,
                         .defers = true,
                         .write = bw_ris_write,
                         .extras = "ris:",
                         .home = BW_HOME_RIS,
                         .needs_keys = true};
