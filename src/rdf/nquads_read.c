#include "rdf/parser.h"

static const char *skip_term(const char *at, const char *end) {
    if (*at == '<') {
        const char *close = memchr(at, '>', (size_t)(end - at));
        return close && memchr(at, ':', (size_t)(close - at)) ? close + 1 : NULL;
    }
    if (*at == '_' && end - at > 2 && at[1] == ':') {
        while (at < end && !bw_is_space(*at) && !bw_is_one_of(*at, "<\",;#")) at++;
        return at[-1] == '.' ? at - 1 : at;
    }
    if (*at != '"') return NULL;
    for (at++; at < end && *at != '"'; at++) at += *at == '\\';
    if (at++ >= end) return NULL;
    if (end - at > 2 && at[0] == '^' && at[1] == '^') return at[2] == '<' ? skip_term(at + 2, end) : NULL;
    while (at < end && (*at == '@' || *at == '-' || bw_is_alnum(*at))) at++;
    return at;
}

// How many terms a line of N-Quads has; 0 for any other line.
static size_t count_terms(BwStr line) {
    const char *at = line.data;
    const char *end = at + line.size;
    for (size_t terms = 0; at; terms++) {
        while (at < end && bw_is_space(*at)) at++;
        if (at == end) return 0;
        if (*at == '.') {
            const BwStr rest = bw_str_trim(bw_span(at + 1, end));
            return (terms == 3 || terms == 4) && (!rest.size || rest.data[0] == '#') ? terms : 0;
        }
        at = skip_term(at, end);
    }
    return 0;
}

bool bw_looks_like_nquads(BwStr text) {
    size_t good = 0;
    size_t bad = 0;
    for (BwStr line; good + bad < 200 && bw_str_split(&text, "\n", &line);) {
        line = bw_str_trim(line);
        if (!line.size || line.data[0] == '#') continue;
        const size_t terms = count_terms(line);
        if (terms == 4) return true;
        if (line.data[0] == '@' || bw_str_starts_nocase(line, "prefix") || bw_str_starts_nocase(line, "base")) return false;
        good += terms > 0;
        bad += !terms;
    }
    return good && good >= bad;
}

// The Turtle parser gets the lines that fail here, so a file that only starts like N-Triples is read whole.
static bool is_turtle(BwStr line) {
    line = bw_str_trim(line);
    return line.size && (line.data[0] == '@' || bw_is_one_of(line.data[line.size - 1], ";,[(") || bw_str_find(line, "\"\"\"") || bw_str_starts_nocase(line, "prefix ") || bw_str_find(line, "> a ") || (line.data[line.size - 1] == '.' && bw_is_one_of(line.data[0], "<_[") && !count_terms(line)));
}

void bw_read_nquads(BwRdfReader *reader, BwInput *input) {
    BwParser parser;
    bw_parser_open(&parser, reader, "nquads");
    bool has_graphs = false;
    parser.holds = true;
    for (BwStr line; (line = bw_input_line(input)).size; bw_input_consume(input, line.size)) {
        const bool ok = bw_parser_feed(&parser, line, false) && (line.data[line.size - 1] == '\n' || bw_parser_feed(&parser, BW_STR("\n"), true));
        BW_EACH(held_line, parser.held_lines) *held_line = input->place.line;
        has_graphs = has_graphs || (parser.held.count && parser.held.at[0]->graph);
        bw_parser_release(&parser, ok);
        if (ok) continue;
        if (!has_graphs && is_turtle(line)) break;
        bw_report(reader->diag, BW_SKIPPED, input->place, "rdf-syntax", "skipped this line: %s", parser.error);
        bw_parser_close(&parser);
        bw_parser_open(&parser, reader, "nquads");
        parser.holds = true;
    }
    bw_parser_close(&parser);
    if (input->window.size) bw_read_turtle(reader, input);
}
