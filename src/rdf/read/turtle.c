// raptor's Turtle parser holds a whole file and gives up at its first error. So it gets a batch of
// whole statements at a time, after the directives so far; a batch that fails is redone one by one.
#include "rdf/read/parser.h"

#include "base/limits.h"
#include "base/table.h"

enum { BATCH_BYTES = 1 << 17, MOST_DIRECTIVES = 10000 };

static const char *skip_string(const char *at, const char *end) {
    const char quote = *at;
    const bool is_long = end - at >= 3 && at[1] == quote && at[2] == quote;
    for (at += is_long ? 3 : 1; at < end; at++) {
        if (*at == '\\')
            at++;
        else if (!is_long && (*at == quote || *at == '\n'))
            return at + 1;
        else if (*at == quote && end - at >= 3 && at[1] == quote && at[2] == quote)
            return at + 3;
    }
    return end;
}

static const char *skip_blank(const char *at, const char *end) {
    while (at < end && (bw_is_space(*at) || *at == '#')) {
        const char *newline = *at == '#' ? memchr(at, '\n', (size_t)(end - at)) : at;
        at = newline ? newline + 1 : end;
    }
    return at;
}

static bool is_sparql_directive(BwStr text) {
    const char *keyword = bw_str_starts_nocase(text, "prefix") ? "prefix" : "base";
    const size_t size = strlen(keyword);
    return bw_str_starts_nocase(text, keyword) && size < text.size &&
           (bw_is_space(text.data[size]) || text.data[size] == '<');
}

static bool is_directive(const char *at, const char *end) {
    return at < end && (*at == '@' || is_sparql_directive(bw_span(at, end)));
}

// The end of the statement that starts at `at`, or NULL if the text stops before that is known.
static const char *statement_end(const char *at, const char *end) {
    const bool ends_at_iri = is_sparql_directive(bw_span(at, end));
    while (at < end) {
        const char c = *at;
        if (c == '"' || c == '\'') {
            const char *open = at;
            at = skip_string(at, end);
            // A string that its line leaves open has swallowed the statement's full stop.
            const BwStr string = bw_str_trim(bw_span(open, at));
            if (at < end && at[-1] == '\n' && string.data[string.size - 1] == '.')
                return at;
        } else if (c == '#')
            at = skip_blank(at, end);
        else if (c == '<') {
            while (at < end && *at != '>' && *at != '\n')
                at++;
            if (ends_at_iri && at < end)
                return at + 1;
        } else if (c == '.' && at + 1 < end && (bw_is_space(at[1]) || bw_is_one_of(at[1], "#@<[(")))
            return at + 1;
        else
            at += c == '\\' && at + 1 < end ? 2 : 1;
    }
    return NULL;
}

typedef struct {
    uint64_t prefix; // the hash of its name; 0 for a base
    size_t size;
} Directive;

typedef struct {
    BwRdfReader *reader;
    BW_VEC(Directive) in_force;
    BwBuffer directives; // on one line
    BwBuffer text;
} Turtle;

static bool parse(Turtle *turtle, BwStr statements, BwPlace place, bool reports) {
    turtle->text.size = 0;
    if (!is_directive(statements.data, statements.data + statements.size))
        bw_put_str(&turtle->text, bw_buffer_str(&turtle->directives));
    bw_put_str(&turtle->text, statements);
    bw_put_char(&turtle->text, '\n');
    BwRaptorRun run;
    bw_raptor_run_open(&run, turtle->reader, "turtle");
    run.holds = true;
    run.first_line = place.line;
    const bool ok = bw_raptor_run_feed(&run, bw_buffer_str(&turtle->text), true);
    bw_raptor_run_release(&run, ok);
    if (!ok && reports) {
        const uint32_t last_line = bw_place_after(place, statements).line;
        bw_report(turtle->reader->diag, BW_SKIPPED, place, "rdf-syntax",
                  "skipped the statement that starts here: %s (line %u)", run.error,
                  BW_MIN(BW_MAX(run.error_line, place.line), last_line));
    }
    bw_raptor_run_close(&run);
    return ok;
}

static void parse_batch(Turtle *turtle, BwStr batch, BwPlace place) {
    if (parse(turtle, batch, place, false))
        return;
    for (const char *at = batch.data, *end = at + batch.size, *start;
         (start = skip_blank(at, end)) < end;) {
        place = bw_place_after(place, bw_span(at, start));
        at = bw_either(statement_end(start, end), end);
        parse(turtle, bw_span(start, at), place, true);
        place = bw_place_after(place, bw_span(start, at));
    }
}

// Files that were joined declare their prefixes again and again, and only the last one counts.
static void drop_earlier(Turtle *turtle, uint64_t prefix) {
    char *text = turtle->directives.data;
    for (size_t i = 0, start = 0; i < turtle->in_force.count;
         start += turtle->in_force.at[i++].size) {
        Directive *earlier = &turtle->in_force.at[i];
        if (earlier->prefix != prefix)
            continue;
        turtle->directives.size -= earlier->size;
        memmove(text + start, text + start + earlier->size, turtle->directives.size - start);
        turtle->in_force.count--;
        memmove(earlier, earlier + 1, (turtle->in_force.count - i) * sizeof *earlier);
        return;
    }
}

static void add_directive(Turtle *turtle, BwStr directive) {
    const BwStr keyword = bw_str_from(directive, directive.data[0] == '@');
    uint64_t prefix = 0;
    if (bw_str_starts_nocase(keyword, "prefix")) {
        const char *name = skip_blank(keyword.data + 6, keyword.data + keyword.size);
        prefix = bw_hash((BwStr){name, strcspn(name, ":")}, 0) | 1;
        drop_earlier(turtle, prefix);
    }
    const size_t before = turtle->directives.size;
    bool in_iri = false;
    for (const char *at = directive.data, *end = at + directive.size; at < end; at++) {
        if (!in_iri && (*at == '#' || bw_is_space(*at))) {
            at = skip_blank(at, end) - 1;
            bw_put_char(&turtle->directives, ' ');
        } else
            bw_put_char(&turtle->directives, *at);
        in_iri = *at == '<' || (in_iri && *at != '>');
    }
    bw_put_char(&turtle->directives, ' ');
    BW_PUSH(turtle->in_force, (Directive){prefix, turtle->directives.size - before});
}

// The end of the next directive or run of other statements, or NULL if more input is needed.
static const char *batch_end(const BwInput *input) {
    const char *end = input->window.data + input->window.size;
    const char *last = NULL;
    for (const char *at = input->window.data; at - input->window.data < BATCH_BYTES;) {
        const char *start = skip_blank(at, end);
        if (last && is_directive(start, end))
            break;
        at = statement_end(start, end);
        if (!at)
            return last || !input->ended ? last : end;
        last = at;
        if (is_directive(start, end))
            break;
    }
    return last;
}

void bw_read_turtle(BwRdfReader *reader, BwInput *input) {
    Turtle turtle = {.reader = reader};
    for (bw_input_skip_space(input); input->window.size; bw_input_skip_space(input)) {
        const char *end = batch_end(input);
        if (!end && input->window.size < BW_MAX_RECORD_BYTES) {
            bw_input_grow(input);
            continue;
        }
        if (!end) {
            bw_report(reader->diag, BW_ERROR, input->place, "limit",
                      "this statement is longer than the limit of %d MB",
                      BW_MAX_RECORD_BYTES >> 20);
            break;
        }
        if (turtle.in_force.count > MOST_DIRECTIVES) {
            bw_report(reader->diag, BW_ERROR, input->place, "limit",
                      "the file declares more prefixes and bases than the limit of 10,000");
            break;
        }
        const char *start = skip_blank(input->window.data, end);
        const BwPlace place = bw_input_place(input, start);
        if (!is_directive(start, end))
            parse_batch(&turtle, bw_span(start, end), place);
        else if (parse(&turtle, bw_span(start, end), place, true))
            add_directive(&turtle, bw_span(start, end));
        bw_input_consume(input, (size_t)(end - input->window.data));
    }
    free(turtle.directives.data);
    free(turtle.text.data);
    free(turtle.in_force.at);
}
