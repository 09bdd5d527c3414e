#include "formats/common/format.h"

#include "base/limits.h"
#include "formats/common/json_values.h"
#include "record/ids.h"
#include "text/colours.h"

enum { LOOKAHEAD = BW_WINDOW_BYTES(1 << 15, 400) };

void bw_reading_add(BwReading *reading, BwRecord *record) {
    bw_record_finish(&reading->arena, record);
    reading->records.add(reading->records.context, record);
    bw_arena_clear(&reading->arena);
}

bool bw_reading_set(BwReading *reading, BwRecord *record, BwField field, const char *value) {
    if (bw_record_set(&reading->arena, record, field, value))
        return true;
    bw_report(reading->diag, BW_WARNING, record->place,
              field == BW_DOI ? "invalid-doi" : "invalid-value",
              "'%.80s' is no valid %s, and is not used as one", bw_plain(&reading->arena, value),
              field == BW_DOI ? "DOI" : bw_field_name(field));
    return false;
}

const char *bw_reading_orcid(BwReading *reading, const BwRecord *record, const char *text) {
    const char *orcid = bw_orcid_parse(&reading->arena, text);
    if (text && !orcid)
        bw_report(reading->diag, BW_WARNING, record->place, "invalid-orcid",
                  "'%.80s' is no valid ORCID, and was left out", text);
    return orcid;
}

static const BwFormat *sniff(const BwReading *reading, const BwFormat *only) {
    const BwStr near = {reading->input->window.data,
                        BW_MIN(reading->input->window.size, (size_t)LOOKAHEAD)};
    for (const BwFormat *const *row = BW_FORMATS; *row; row++) {
        const BwFormat *format = *row;
        if (!format->sniff || (only && format->read != only->read) ||
            (format->whole_file && reading->recognised))
            continue;
        if (format->sniff(near))
            return format;
    }
    return NULL;
}

static void skip_stray_line(BwReading *reading, const BwFormat *only) {
    const BwStr line = bw_input_line(reading->input);
    const BwPlace place = reading->input->place;
    const char *entry = only && !only->write_preamble ? NULL : bw_bib_find_entry(line);
    if (!entry && bw_input_drop_long_line(reading->input, line)) {
        bw_report(reading->diag, BW_SKIPPED, place, "limit",
                  "skipped this line: it is longer than the limit of 64 MB");
        return;
    }
    if (!entry)
        bw_bib_check_stray(line, place, reading->diag);
    bw_input_consume(reading->input,
                     entry && entry > line.data ? (size_t)(entry - line.data) : line.size);
}

// For a file whose content told nothing: RDF can be terser than any sniffing allows for.
static const BwFormat *hinted_format(const BwInput *input) {
    const BwFormat *format = bw_format_of_path(input->place.file);
    const bool names_rdf =
        format && format->read && format->writes_graph && !bw_ends(input->place.file, ".xml");
    return names_rdf && bw_is_one_of(input->window.data[0], "<[(_:@\"") ? format : NULL;
}

// Whether the line at the start of `text` has an ESC that is in no literal and no comment.
static bool has_bare_escape(const char *text) {
    return *text != '#' && text[strcspn(text, "\x1B\"'\n")] == '\x1B';
}

bool bw_read_formats(BwReading *reading, const BwFormat *only) {
    BwInput *input = reading->input;
    bool has_text = false;
    reading->macro_allowance = BW_MAX_ADDED_BYTES;
    for (bw_input_skip_space(input); input->window.size; bw_input_skip_space(input)) {
        bw_input_want(input, LOOKAHEAD);
        const bool is_json = (!only || only->claims) && bw_json_sniff(input->window);
        const BwFormat *format = NULL;
        if (!is_json)
            format = only && only->whole_file ? only : sniff(reading, only);
        if (!is_json && !format && !only && !has_text)
            format = hinted_format(input);
        // Colour codes stay for as long as they may be part of an RDF literal.
        const bool rules_out_literals = is_json || (format && !format->has_raw_literals);
        if (!reading->strips_colours &&
            (rules_out_literals || has_bare_escape(input->window.data))) {
            reading->strips_colours = true;
            bw_strip_colours(input, reading->diag);
            continue;
        }
        has_text = has_text || input->window.data[0] != '#';
        if (is_json)
            bw_json_read(reading, only);
        else if (!format)
            skip_stray_line(reading, only);
        else {
            format->read(reading);
            reading->recognised++;
            if (format->whole_file)
                break;
        }
    }
    if (reading->preamble.size)
        bw_reading_add(reading,
                       &(BwRecord){.kind = BW_PREAMBLE,
                                   .origin = BW_FROM_BIBTEX,
                                   .field[BW_NOTE_TEXT] = bw_buffer_text(&reading->preamble),
                                   .place = reading->preamble_place});
    free(reading->preamble.data);
    bw_arena_free(&reading->arena);
    return reading->recognised || !has_text;
}
