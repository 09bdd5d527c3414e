#include "formats/json_value.h"

#include "formats/common/deferred.h"
#include "formats/common/json_values.h"
#include "formats/common/unread.h"
#include "formats/formats.h"

static const size_t FLAGS = JSON_DECODE_ANY | JSON_ALLOW_NUL;

struct BwJsonValues {
    BwReading *reading;
    const BwFormat *only;
    BwBuffer unknown; // the keys of the first object that no format claimed
    size_t unknown_count;
    BwPlace unknown_place;
    const char *unread; // its format, if that is known
    bool has_deferred;
};

const BwFormat *bw_json_format_of(const BwFormat *only, const json_t *object) {
    for (const BwFormat *const *row = BW_FORMATS; *row && json_is_object(object); row++) {
        if ((*row)->claims && (only ? *row == only : (*row)->claims(object)))
            return *row;
    }
    return NULL;
}

// The code of the \uXXXX at `at`, or 0.
static unsigned escaped_code(const char *at, const char *end) {
    if (end - at < 6 || at[0] != '\\' || at[1] != 'u')
        return 0;
    unsigned code = 0;
    for (const char *digit = at + 2; digit < at + 6; digit++) {
        if (bw_hex_value(*digit) < 0)
            return 0;
        code = code * 16 + (unsigned)bw_hex_value(*digit);
    }
    return code;
}

static bool is_high_surrogate(unsigned code) {
    return code >= 0xD800 && code <= 0xDBFF;
}

static bool is_low_surrogate(unsigned code) {
    return code >= 0xDC00 && code <= 0xDFFF;
}

// jansson refuses half a surrogate pair, which services leave where they cut a text.
static void mend_surrogates(char *at, const char *end) {
    while (end - at >= 6) {
        const unsigned code = escaped_code(at, end);
        if (is_high_surrogate(code) && is_low_surrogate(escaped_code(at + 6, end)))
            at += 12;
        else if (is_high_surrogate(code) || is_low_surrogate(code))
            memcpy(at + 2, (const char[]){'F', 'F', 'F', 'D'}, 4);
        else
            at += *at == '\\' ? 2 : 1;
    }
}

json_t *bw_json_parse_mended(BwStr text, json_error_t *error) {
    json_t *value = bw_json_parse(text, FLAGS, error);
    if (value)
        return value;
    mend_surrogates((char *)text.data, text.data + text.size);
    return bw_json_parse(text, FLAGS, error);
}

void bw_json_report_skipped(BwReading *reading, BwPlace place, BwStr passed, const char *cause) {
    const BwPlace at = bw_place_after(place, passed);
    bw_report(reading->diag, BW_SKIPPED, place, "json-syntax",
              "skipped this JSON record: %s (line %u, column %u)", cause, at.line, at.column);
    reading->recognised++;
}

void bw_json_report_error(BwReading *reading, BwPlace place, BwStr text,
                          const json_error_t *error) {
    text.size = BW_MIN((size_t)BW_MAX(error->position - 1, 0), text.size);
    bw_json_report_skipped(reading, place, text, error->text);
}

static void note_unknown(BwJsonValues *values, json_t *object, BwPlace place) {
    values->unknown_count++;
    if (values->unknown_count > 1)
        return;
    values->unknown_place = place;
    for (void *member = json_object_iter(object); member && !values->unread;
         member = json_object_iter_next(object, member))
        values->unread = bw_unread_json_key(json_object_iter_key(member));
    for (void *member = json_object_iter(object); member && values->unknown.size < 60;
         member = json_object_iter_next(object, member))
        bw_put_format(&values->unknown, "%s%.30s", values->unknown.size ? ", " : "",
                      json_object_iter_key(member));
}

static void read_as(const BwFormat *format, BwReading *reading, const json_t *object,
                    BwPlace place) {
    reading->recognised++;
    format->read_json(reading, object, &(BwRecord){.place = place});
}

void bw_json_read_value(BwJsonValues *values, const json_t *object, BwPlace place) {
    const BwFormat *format = bw_json_format_of(values->only, object);
    values->reading->defers_json = format && format->defers;
    if (format)
        read_as(format, values->reading, object, place);
    else
        note_unknown(values, (json_t *)object, place);
}

typedef struct {
    BwJsonValues *values;
    const BwFormat *only;
    BwStr text;
    BwPlace place;
} Cut;

static bool read_anywhere(BwReading *reading, void *item) {
    const Cut *cut = item;
    // A reader clears the reading's own arena when its record is done.
    const BwBriefJson json = bw_json_parse_brief(&reading->syntax_arena, cut->text, FLAGS);
    const BwFormat *format = bw_json_format_of(cut->only, json.value);
    const bool is_read = format && format->defers;
    if (is_read)
        read_as(format, reading, json.value, cut->place);
    bw_json_release(json);
    bw_arena_clear(&reading->syntax_arena);
    return is_read;
}

static void read_in_order(BwReading *reading, void *item) {
    const Cut *cut = item;
    json_error_t error = {0};
    json_t *value = bw_json_parse_mended(cut->text, &error);
    if (value)
        bw_json_read_value(cut->values, value, cut->place);
    else
        bw_json_report_error(reading, cut->place, cut->text, &error);
    json_decref(value);
}

// A value that only this thread can read would be parsed twice, so the last one that it read
// decides. That changes only where the work is done.
bool bw_json_defer_value(BwJsonValues *values, size_t size) {
    BwReading *reading = values->reading;
    BwInput *input = reading->input;
    if (!reading->defers_json || size > BW_MOST_DEFERRED_BYTES)
        return false;
    BwArena *arena = bw_deferred_arena(reading);
    Cut *cut = bw_arena_alloc(arena, 1, sizeof *cut);
    *cut = (Cut){
        values, values->only, {bw_arena_copy(arena, input->window.data, size), size}, input->place};
    bw_input_consume(input, size);
    reading->last_line = input->place.line;
    values->has_deferred = true;
    bw_defer(reading, (BwDeferred){read_anywhere, read_in_order, cut, size, reading->last_line});
    return true;
}

BwJsonValues *bw_json_values_begin(BwReading *reading, const BwFormat *only) {
    BwJsonValues *values = bw_alloc(1, sizeof *values);
    *values = (BwJsonValues){.reading = reading, .only = only};
    return values;
}

static void end_values(BwReading *reading, void *item) {
    BwJsonValues *values = item;
    if (values->unread)
        bw_report(reading->diag, BW_SKIPPED, values->unknown_place, "unread-format",
                  "bibweave does not read this format: it is %s", values->unread);
    else if (values->unknown_count)
        bw_report(reading->diag, BW_SKIPPED, values->unknown_place, "unknown-json",
                  "skipped %zu JSON value%s of no known format; the keys here are: %s",
                  values->unknown_count, values->unknown_count > 1 ? "s" : "",
                  values->unknown.size ? bw_buffer_text(&values->unknown) : "none");
    else
        reading->recognised++;
    free(values->unknown.data);
    free(values);
}

void bw_json_values_end(BwJsonValues *values) {
    if (values->has_deferred)
        bw_defer(values->reading, (BwDeferred){.read_in_order = end_values, .item = values});
    else
        end_values(values->reading, values);
}
