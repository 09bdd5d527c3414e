// Finds the format of each item of an input, and calls its reader.
#include "formats/formats.h"

#include "base/limits.h"
#include "formats/bibtex/syntax.h"
#include "formats/common/deferred.h"
#include "formats/json_records.h"

enum { LOOKAHEAD = BW_WINDOW_BYTES(1 << 15, 400) };
// A whole-file format starts within so many stray lines, comments aside. Its sniff is too slow for
// more.
enum { MOST_LEADING_LINES = 200 };

const BwFormat *bw_format_called(const char *name) {
    for (const BwFormat *const *row = BW_FORMATS; *row; row++) {
        if ((*row)->alias && bw_str_is_nocase(bw_str(name), (*row)->alias))
            return *row;
    }
    return bw_format_named(name);
}

static bool is_allowed(const BwFormat *format, const BwFormat *only) {
    return !only || format->read == only->read || bw_same(format->read_under, only->name);
}

static const BwFormat *sniff(const BwReading *reading, const BwFormat *only, size_t stray_lines) {
    const BwStr near = {reading->input->window.data,
                        BW_MIN(reading->input->window.size, (size_t)LOOKAHEAD)};
    for (const BwFormat *const *row = BW_FORMATS; *row; row++) {
        const BwFormat *format = *row;
        if (!format->sniff || !is_allowed(format, only) ||
            (format->whole_file && (reading->recognised || stray_lines > MOST_LEADING_LINES)))
            continue;
        if (format->sniff(near))
            return format;
    }
    return NULL;
}

static void skip_stray_line(BwReading *reading, const BwFormat *only) {
    const BwStr line = bw_input_line(reading->input);
    const BwPlace place = reading->input->place;
    // Only BibTeX and BibLaTeX have preambles, and only their entries may start inside a line.
    const bool reads_bibtex = !only || only->write_preamble;
    const char *entry = reads_bibtex ? bw_bib_find_entry(line) : NULL;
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

static bool read_embedded(const BwReading *reading) {
    BwReading inner = *reading;
    inner.arena = (BwArena){0};
    inner.preamble = (BwBuffer){0};
    inner.recognised = 1; // which rules out the whole-file formats, the caller among them
    bw_read_formats(&inner, NULL);
    return inner.recognised > 1;
}

bool bw_read_formats(BwReading *reading, const BwFormat *only) {
    BwInput *input = reading->input;
    bool has_text = false;
    size_t stray_lines = 0;
    reading->read_embedded = read_embedded;
    reading->macro_allowance = BW_MAX_ADDED_BYTES;
    bw_deferral_begin(reading);
    if (reading->colour_scope == BW_OUTSIDE_LITERALS)
        bw_strip_colours(input, BW_OUTSIDE_LITERALS, reading->diag);
    for (bw_input_skip_space(input); input->window.size; bw_input_skip_space(input)) {
        bw_input_want(input, LOOKAHEAD);
        const bool is_json = (!only || only->claims) && bw_json_sniff(input->window);
        const BwFormat *format = NULL;
        if (!is_json)
            format = only && only->whole_file ? only : sniff(reading, only, stray_lines);
        if (!is_json && !format && !only && !has_text)
            format = hinted_format(input);
        const bool rules_out_literals = is_json || (format && !format->has_raw_literals);
        if (rules_out_literals && reading->colour_scope != BW_EVERYWHERE) {
            reading->colour_scope = BW_EVERYWHERE;
            bw_strip_colours(input, reading->colour_scope, reading->diag);
            continue;
        }
        has_text = has_text || input->window.data[0] != '#';
        stray_lines += !is_json && !format && input->window.data[0] != '#';
        if (is_json)
            bw_json_read(reading, only);
        else if (!format)
            skip_stray_line(reading, only);
        else {
            if (!format->defers)
                bw_catch_up(reading);
            format->read(reading);
            reading->recognised++;
            if (format->whole_file)
                break;
        }
    }
    bw_deferral_end(reading);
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
