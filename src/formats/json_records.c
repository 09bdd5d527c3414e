#include "formats/json_records.h"

#include "base/limits.h"
#include "formats/common/deferred.h"
#include "formats/common/json_values.h"
#include "formats/json_resume.h"
#include "formats/json_scan.h"
#include "formats/json_value.h"
#include "rdf/jsonld/read.h"

enum { MOST_ENVELOPES = 8, NEAR_BYTES = 1 << 15 };

typedef struct {
    BwReading *reading;
    BwInput *input;
    const BwFormat *only;
    BwJsonValues *values;
    BwLdGraph *graph; // the JSON-LD @graph that is being read
    bool lost;        // the structure broke, so the envelopes that are open cannot be closed
    char closers[MOST_ENVELOPES]; // of the lists and envelopes that are open
    size_t depth;
    uint64_t first_key; // of the last broken record that had one
} Reader;

static const char *skip_space(const char *at) {
    return at + strspn(at, " \t\r\n");
}

static bool starts_soundly(BwStr text) {
    if (text.data[0] != '{' && text.data[0] != '[')
        return false;
    const char *next = skip_space(text.data + 1);
    if (text.data[0] == '[' && *next == ']')
        return !*skip_space(next + 1);
    if (text.data[0] == '[')
        return *next == '{' && starts_soundly(bw_span(next, text.data + text.size));
    if (*next != '"')
        return *next == '}';
    const char *close = strchr(next + 1, '"');
    return !close || *skip_space(close + 1) == ':';
}

// A fault around the first key must not hide the records after it.
static bool starts_brokenly(BwStr text) {
    enum { MOST_SIGNS = 8, REACH = 1 << 15 };
    const char *word = text.data;
    while (word - text.data < MOST_SIGNS && bw_is_one_of(*word, "[]{},\" "))
        word++;
    const char *end = word;
    while (bw_is_alnum(*end) || bw_is_one_of(*end, "@_-,[]{}"))
        end++;
    const size_t signs = strspn(end, "[]{},\" ");
    const bool has_quote = memchr(text.data, '"', (size_t)(end - text.data) + signs);
    if (end == word || !has_quote)
        return false;
    const char *line_end = memchr(text.data, '\n', BW_MIN(text.size, (size_t)REACH));
    const BwStr line = line_end ? bw_span(text.data, line_end)
                                : (BwStr){text.data, BW_MIN(text.size, (size_t)REACH)};
    if (*text.data == '"')
        return bw_starts(end, "\":") &&
               (line.size == REACH || bw_str_trim(line).data[bw_str_trim(line).size - 1] == '}');
    return bw_str_find(line, "\":") && (*text.data == '{' || bw_str_find(line, "{\""));
}

bool bw_json_sniff(BwStr text) {
    return starts_soundly(text) || (bw_is_one_of(*text.data, "[{\"") && starts_brokenly(text));
}

static bool is_record(const void *context, const json_t *object) {
    const Reader *reader = context;
    return reader->graph || bw_json_format_of(reader->only, object);
}

static void read_record(Reader *reader, json_t *object, BwPlace place) {
    if (reader->graph && (!reader->only || reader->only->writes_graph))
        bw_ld_graph_read(reader->graph, object, place);
    else
        bw_json_read_value(reader->values, object, place);
}

static void report_skipped(const Reader *reader, const char *cause, size_t offset) {
    const BwInput *input = reader->input;
    bw_json_report_skipped(reader->reading, input->place, (BwStr){input->window.data, offset},
                           cause);
}

static char closer(const Reader *reader) {
    return (char)(reader->depth ? reader->closers[reader->depth - 1] : '\0');
}

static char char_at(const Reader *reader, size_t offset) {
    return reader->input->window.data[offset];
}

static void resume(Reader *reader, size_t sound) {
    const uint64_t key = bw_json_first_key(reader->input);
    if (key)
        reader->first_key = key;
    const BwJsonPlace place = {
        {reader->closers, reader->depth}, reader->first_key, is_record, reader};
    reader->lost = !bw_json_resume(reader->input, sound, &place);
}

static void report_parse_error(const Reader *reader, const json_error_t *error, size_t size) {
    const BwInput *input = reader->input;
    bw_json_report_error(reader->reading, input->place, (BwStr){input->window.data, size}, error);
}

// Whether what follows shows that the value is only a piece: a brace too many has closed it early,
// or one too few has left its members loose. A key that it has already starts the next record.
static bool is_fragment(const Reader *reader, const json_t *value, size_t size) {
    BwInput *input = reader->input;
    if (closer(reader) == '}')
        return false;
    const size_t adjacent = bw_json_next(input, size, ' ');
    if (!json_is_object(value))
        return !closer(reader) ||
               (adjacent < input->window.size && !bw_is_one_of(char_at(reader, adjacent), ",]"));
    if (char_at(reader, adjacent) == '}')
        return true;
    const size_t next = bw_json_next(input, size, ',');
    const size_t key = bw_json_key_size(input, next);
    return key && !json_object_getn(value, input->window.data + next + 1, key - 2);
}

// The same question, as far as it can be answered without the value.
static bool may_be_fragment(const Reader *reader, size_t size) {
    BwInput *input = reader->input;
    return closer(reader) != '}' && (char_at(reader, bw_json_next(input, size, ' ')) == '}' ||
                                     bw_json_key_size(input, bw_json_next(input, size, ',')));
}

static void read_whole(Reader *reader, size_t size) {
    BwInput *input = reader->input;
    if (!reader->graph && char_at(reader, 0) == '{' && !may_be_fragment(reader, size) &&
        bw_json_defer_value(reader->values, size))
        return;
    bw_catch_up(reader->reading);
    const BwStr text = {input->window.data, size};
    const char *excess = bw_json_excess(text);
    json_error_t error = {0};
    json_t *value = excess ? NULL : bw_json_parse_mended(text, &error);
    reader->reading->last_line = bw_place_after(input->place, text).line;
    if (value && is_fragment(reader, value, size)) {
        const bool is_object = json_is_object(value);
        report_skipped(reader, is_object ? "it has a '}' too many" : "it starts with no '{'",
                       is_object ? size - 1 : 0);
        resume(reader, is_object ? size : 1);
    } else {
        if (value)
            read_record(reader, value, input->place);
        else if (excess)
            report_skipped(reader, excess, 0);
        else
            report_parse_error(reader, &error, size);
        bw_input_consume(input, size);
    }
    json_decref(value);
}

static void report_broken(const Reader *reader, BwJsonScan scan) {
    enum { TOKEN_BYTES = 40 };
    const BwStr window = reader->input->window;
    const BwStr text = {window.data, BW_MIN(scan.size + TOKEN_BYTES, window.size)};
    const bool ends_line =
        scan.size && (window.data[scan.size] == '\n' || window.data[scan.size - 1] == '\n');
    const char *cause = bw_json_excess((BwStr){text.data, scan.size});
    if (cause || scan.state == BW_JSON_SHORT || ends_line) {
        report_skipped(reader, bw_either(cause, "it is cut short"), scan.size);
        return;
    }
    json_error_t error = {0};
    json_decref(bw_json_parse(text, JSON_DECODE_ANY | JSON_ALLOW_NUL, &error));
    report_parse_error(reader, &error, text.size);
}

static void skip_unfinished(Reader *reader, BwJsonScan scan) {
    BwInput *input = reader->input;
    report_broken(reader, scan);
    // In JSON Lines a line that lost its end may have swallowed the good ones after it.
    const BwStr text = {input->window.data, BW_MIN(scan.size + 3, input->window.size)};
    const char *next = bw_is_space(text.data[1]) ? NULL : bw_str_find(text, "\n{\"");
    if (next) {
        reader->lost = closer(reader) != ']';
        bw_input_consume(input, (size_t)(next - text.data));
    } else if (scan.state == BW_JSON_SHORT && scan.size > BW_MAX_RECORD_BYTES)
        reader->lost = !bw_json_drop(input);
    else {
        const size_t size = bw_json_size_with_stray_brace(input, scan.size);
        resume(reader, size ? size : scan.sound);
    }
}

static void read_leaf(Reader *reader) {
    const BwJsonScan scan = bw_json_scan(reader->input, 0);
    if (scan.state == BW_JSON_WHOLE)
        read_whole(reader, scan.size);
    else
        skip_unfinished(reader, scan);
}

static void read_value(Reader *reader);

static void read_inside(Reader *reader, char closing) {
    reader->closers[reader->depth++] = closing;
    read_value(reader);
    reader->depth--;
}

static void report_cut(Reader *reader) {
    if (!reader->lost)
        bw_report(reader->reading->diag, BW_SKIPPED, reader->input->place, "json-syntax",
                  "the JSON breaks off here, before the end of its list");
    reader->lost = true;
}

// Whether the `]` at the window's start has more records after it, where none can stand.
static bool closes_early(const Reader *reader) {
    const size_t comma = bw_json_next(reader->input, 1, ' ');
    if (closer(reader) == ']' || char_at(reader, comma) != ',')
        return false;
    const size_t next = bw_json_next(reader->input, comma, ',');
    return char_at(reader, next) == '{';
}

static void read_array(Reader *reader) {
    BwInput *input = reader->input;
    bw_input_consume(input, 1);
    while (!reader->lost) {
        do
            bw_input_consume(input, bw_json_next(input, 0, ','));
        while (!input->window.size && !input->ended);
        if (!input->window.size)
            report_cut(reader);
        else if (input->window.data[0] != ']')
            read_inside(reader, ']');
        else {
            const bool is_stray = closes_early(reader);
            if (is_stray)
                bw_report(reader->reading->diag, BW_WARNING, input->place, "json-syntax",
                          "this ']' closes the list before its end, and is ignored");
            bw_input_consume(input, 1);
            if (!is_stray)
                return;
        }
    }
}

// `key` has its quotes.
static bool is_listed_key(BwStr key, const char *words) {
    char word[24] = {0};
    if (key.size <= 2 || key.size >= sizeof word)
        return false;
    memcpy(word, key.data + 1, key.size - 2);
    return bw_is_listed(word, words);
}

// Whether the value at `offset` is a part of a JSON-LD node, and no envelope's payload, as the keys
// after it show. Only for a @graph is it worth growing the window far.
static bool is_part_of_node(BwInput *input, size_t offset, bool is_graph) {
    const BwStr rest = bw_str_from(input->window, offset);
    if (!is_graph &&
        !bw_str_find((BwStr){rest.data, BW_MIN(rest.size, (size_t)NEAR_BYTES)}, "\"@context\""))
        return false;
    for (size_t size = 0;; offset = bw_json_next(input, offset + size, ':')) {
        const BwJsonScan scan = bw_json_scan(input, offset);
        if (scan.state != BW_JSON_WHOLE)
            return false;
        offset = bw_json_next(input, offset + scan.size, ',');
        size = bw_json_key_size(input, offset);
        if (!size || is_graph ||
            is_listed_key((BwStr){input->window.data + offset, size}, "@context"))
            return size;
    }
}

// Moves `*offset` over an object's members to the value that holds the records, if there is one.
// Without `may_be_record` it moves to the object's end.
static bool find_payload(Reader *reader, size_t *offset, bool may_be_record) {
    BwInput *input = reader->input;
    size_t members = 0;
    size_t context_offset = 0;
    size_t context_size = 0; // 0 until a @context was passed
    for (size_t size = 0;; *offset += size) {
        *offset = bw_json_next(input, *offset, ',');
        size = *offset > BW_MAX_RECORD_BYTES ? 0 : bw_json_key_size(input, *offset);
        if (!size)
            return false;
        const BwStr key = {input->window.data + *offset, size};
        const bool is_context = is_listed_key(key, "@context");
        const bool is_payload = is_listed_key(
            key,
            context_size ? "@graph" : "message items results result hits hit data references bulk");
        if (may_be_record && !is_payload &&
            (context_size ||
             is_listed_key(key, "DOI doi title type id indexed info bibdata @id @type @graph")))
            return false;
        *offset = bw_json_next(input, *offset + size, ':');
        if (may_be_record && is_payload && bw_is_one_of(input->window.data[*offset], "[{"))
            break;
        const BwJsonScan scan = bw_json_scan(input, *offset);
        if (scan.state != BW_JSON_WHOLE)
            return false;
        size = scan.size;
        members++;
        if (is_context && !reader->graph) {
            context_offset = *offset;
            context_size = size;
        }
    }
    if ((context_size && members > 1) || is_part_of_node(input, *offset, context_size))
        return false;
    json_t *context =
        context_size
            ? bw_json_parse_mended((BwStr){input->window.data + context_offset, context_size}, NULL)
            : NULL;
    if (context) {
        bw_catch_up(reader->reading);
        reader->graph = bw_ld_graph_open(&reader->reading->rdf, context);
    }
    return !context_size || context;
}

static void close_graph(Reader *reader) {
    if (reader->graph && !reader->lost &&
        char_at(reader, bw_json_next(reader->input, 0, ',')) == '"')
        bw_report(
            reader->reading->diag, BW_SKIPPED, reader->input->place, "limit",
            "skipped the keys after a @graph that is broken or over 64 MB; put them before it");
    bw_ld_graph_close(reader->graph);
    reader->graph = NULL;
}

static void read_value(Reader *reader) {
    BwInput *input = reader->input;

    size_t offset = 1;
    if (reader->depth < MOST_ENVELOPES && input->window.data[0] == '[')
        read_array(reader);
    else if (reader->depth < MOST_ENVELOPES && input->window.data[0] == '{' && !reader->graph &&
             find_payload(reader, &offset, true)) {
        bw_input_consume(input, offset);
        read_inside(reader, '}');
        close_graph(reader);
        if (reader->lost)
            return;
        offset = 0;
        find_payload(reader, &offset, false);
        if (input->window.data[offset] == '}')
            bw_input_consume(input, offset + 1);
        else
            report_cut(reader);
    } else
        read_leaf(reader);
}

// The driver would take the rest of a line for stray text unless a sound value starts it.
static bool line_goes_on(const Reader *reader) {
    BwInput *input = reader->input;
    bw_input_want(input, 16);
    const size_t gap = strspn(input->window.data, " \t,");
    const char next = char_at(reader, gap);
    const bool is_list = next == '[' && bw_json_sniff(bw_str_from(input->window, gap));
    if (next != '{' && !is_list && (reader->lost || !bw_is_one_of(next, "]}\"")))
        return false;
    bw_input_consume(input, gap);
    return true;
}

void bw_json_read(BwReading *reading, const BwFormat *only) {
    Reader reader = {.reading = reading,
                     .input = reading->input,
                     .only = only,
                     .values = bw_json_values_begin(reading, only)};
    do {
        reader.lost = false;
        read_value(&reader);
    } while (line_goes_on(&reader));
    bw_json_values_end(reader.values);
}
