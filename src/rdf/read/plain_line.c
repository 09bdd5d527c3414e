#include "rdf/read/plain_line.h"

#include "rdf/term.h"

typedef struct {
    BwNodes *nodes;
    const char *at;
    const char *end;
} Line;

static char peek(const Line *line) {
    return (char)(line->at < line->end ? *line->at : '\0');
}

static bool take(Line *line, char c) {
    const bool is_there = peek(line) == c;
    line->at += is_there;
    return is_there;
}

static bool take_blanks(Line *line) {
    const char *start = line->at;
    while (take(line, ' ') || take(line, '\t')) {
    }
    return line->at > start;
}

// Narrower than bw_iri_has_scheme: only what raptor is sure to take.
static bool has_scheme(BwStr iri) {
    size_t size = 0;
    while (size < iri.size && bw_is_alpha(iri.data[size]))
        size++;
    return size && size + 1 < iri.size && iri.data[size] == ':';
}

// raptor checks the number in rdf:_1 and its like.
static const raptor_term *take_iri(Line *line) {
    const char *close =
        take(line, '<') ? memchr(line->at, '>', (size_t)(line->end - line->at)) : NULL;
    if (!close)
        return NULL;
    const BwStr iri = bw_span(line->at, close);
    line->at = close + 1;
    return !bw_iri_is_plain(iri) || !has_scheme(iri) || bw_str_starts(iri, BW_RDF "_")
               ? NULL
               : bw_node_iri(line->nodes, iri);
}

// The world renames the labels that start like its own.
static const raptor_term *take_blank(Line *line) {
    if (!take(line, '_') || !take(line, ':'))
        return NULL;
    const char *start = line->at;
    while (bw_is_alnum(peek(line)) || peek(line) == '_')
        line->at++;
    const BwStr label = bw_span(start, line->at);
    if (!label.size || bw_str_starts(label, "anon") || !bw_is_space(peek(line)))
        return NULL;
    return bw_node_blank(line->nodes,
                         (BwStr){bw_arena_str(&line->nodes->arena, label), label.size});
}

static const raptor_term *take_resource(Line *line) {
    return peek(line) == '<' ? take_iri(line) : take_blank(line);
}

// Moves to the closing quote. raptor refuses U+FFFE and U+FFFF.
static bool skip_text(Line *line) {
    for (char c; (c = peek(line)) != '"';) {
        size_t size = 1;
        if (c == '\\')
            size = line->end - line->at > 1 && bw_is_one_of(line->at[1], "\"\\nrt") ? 2 : 0;
        else if (!bw_is_ascii(c))
            size = bw_str_starts(bw_span(line->at, line->end), "\xEF\xBF")
                       ? 0
                       : bw_utf8_size(line->at, line->end);
        else if (c < ' ')
            size = 0;
        if (!size)
            return false;
        line->at += size;
    }
    return true;
}

static char escaped_character(char letter) {
    switch (letter) {
    case 'n':
        return '\n';
    case 'r':
        return '\r';
    case 't':
        return '\t';
    default:
        return letter;
    }
}

static BwStr unescaped(BwArena *arena, BwStr written) {
    char *text = bw_arena_str(arena, written);
    char *to = strchr(text, '\\');
    if (!to)
        return (BwStr){text, written.size};
    for (const char *at = to; *at; at++) {
        if (*at == '\\') {
            at++;
            *to++ = escaped_character(*at);
        } else
            *to++ = *at;
    }
    *to = '\0';
    return bw_span(text, to);
}

// Only a bare language in lower case, such as `en`.
static const char *take_language(Line *line) {
    const char *start = line->at;
    while (bw_is_lower(peek(line)))
        line->at++;
    const BwStr tag = bw_span(start, line->at);
    return tag.size && tag.size <= 8 && bw_is_space(peek(line))
               ? bw_arena_str(&line->nodes->arena, tag)
               : NULL;
}

static const raptor_term *take_literal(Line *line) {
    take(line, '"');
    const char *start = line->at;
    if (!skip_text(line))
        return NULL;
    const BwStr text = unescaped(&line->nodes->arena, bw_span(start, line->at));
    take(line, '"');
    if (take(line, '@')) {
        const char *language = take_language(line);
        return language ? bw_node_literal(line->nodes, text, NULL, language) : NULL;
    }
    if (take(line, '^')) {
        const raptor_term *datatype = take(line, '^') ? take_iri(line) : NULL;
        return datatype ? bw_node_literal(line->nodes, text, datatype, NULL) : NULL;
    }
    return bw_node_literal(line->nodes, text, NULL, NULL);
}

static bool read_line(Line *line, BwSink sink, bool *has_graph) {
    const raptor_term *subject = take_resource(line);
    const raptor_term *predicate = subject && take_blanks(line) ? take_iri(line) : NULL;
    if (!predicate || !take_blanks(line))
        return false;
    const raptor_term *object = peek(line) == '"' ? take_literal(line) : take_resource(line);
    if (!object)
        return false;
    const raptor_term *graph = NULL;
    if (take_blanks(line) && peek(line) != '.') {
        graph = take_resource(line);
        if (!graph)
            return false;
        take_blanks(line);
    }
    if (!take(line, '.') || bw_str_trim(bw_span(line->at, line->end)).size)
        return false;
    *has_graph = *has_graph || graph;
    bw_sink_add(sink, subject, predicate, object, graph, BW_PLAIN);
    return true;
}

bool bw_read_plain_line(BwNodes *nodes, BwStr line, BwSink sink, bool *has_graph) {
    const bool is_plain =
        read_line(&(Line){nodes, line.data, line.data + line.size}, sink, has_graph);
    bw_nodes_clear(nodes);
    return is_plain;
}
