// Property paths, which rasqal lacks.
#include "rdf/term.h"
#include "sparql/parse/parser.h"

static bool is_type_keyword(const BwToken *token) {
    return token->kind == BW_TOKEN_WORD && bw_str_is(token->text, "a");
}

bool bw_starts_path(const BwToken *token) {
    return token->kind == BW_TOKEN_IRI || is_type_keyword(token) || bw_token_is(token, "^ ! (");
}

static BwPath *new_path(BwParser *parser, BwPathKind kind, const BwPath *part) {
    BwPath *path = bw_arena_alloc(parser->arena, 1, sizeof *path);
    path->kind = kind;
    if (part)
        BW_APPEND(parser->arena, path->parts, part);
    return path;
}

static const BwPath *parse_link(BwParser *parser) {
    BwPath *link = new_path(parser, BW_PATH_LINK, NULL);
    if (is_type_keyword(parser->at)) {
        bw_parser_next(parser);
        link->iri = BW_STR("<" BW_RDF "type");
    } else
        link->iri = bw_parse_iri(parser);
    return link;
}

static const BwPath *parse_negated(BwParser *parser) {
    BwPath *forward = new_path(parser, BW_PATH_NEGATED, NULL);
    BwPath *backward = new_path(parser, BW_PATH_NEGATED, NULL);
    const bool is_list = bw_parser_accept(parser, "(");
    for (bool more = !is_list || !bw_token_is(parser->at, ")"); more;
         more = is_list && bw_parser_accept(parser, "|")) {
        BwPath *set = bw_parser_accept(parser, "^") ? backward : forward;
        const BwPath *link = parse_link(parser);
        BW_APPEND(parser->arena, set->parts, link);
        bw_parser_count_part(parser);
    }
    if (is_list)
        bw_parser_expect(parser, ")");
    if (!backward->parts.count)
        return forward;
    const BwPath *inverse = new_path(parser, BW_PATH_INVERSE, backward);
    if (!forward->parts.count)
        return inverse;
    BwPath *either = new_path(parser, BW_PATH_ALTERNATIVE, forward);
    BW_APPEND(parser->arena, either->parts, inverse);
    return either;
}

static const BwPath *parse_primary(BwParser *parser) {
    if (bw_parser_accept(parser, "!"))
        return parse_negated(parser);
    if (!bw_parser_accept(parser, "("))
        return parse_link(parser);
    const BwPath *path = bw_parse_path(parser);
    bw_parser_expect(parser, ")");
    return path;
}

static const BwPath *parse_step(BwParser *parser) {
    const bool inverted = bw_parser_accept(parser, "^");
    const BwPath *path = parse_primary(parser);
    if (bw_parser_accept(parser, "?"))
        path = new_path(parser, BW_PATH_ZERO_OR_ONE, path);
    else if (bw_parser_accept(parser, "*"))
        path = new_path(parser, BW_PATH_ZERO_OR_MORE, path);
    else if (bw_parser_accept(parser, "+"))
        path = new_path(parser, BW_PATH_ONE_OR_MORE, path);
    return inverted ? new_path(parser, BW_PATH_INVERSE, path) : path;
}

static const BwPath *parse_list(BwParser *parser, BwPathKind kind, const char *separator,
                                const BwPath *(*parse_part)(BwParser *)) {
    const BwPath *part = parse_part(parser);
    if (!bw_token_is(parser->at, separator))
        return part;
    BwPath *list = new_path(parser, kind, part);
    while (bw_parser_accept(parser, separator)) {
        bw_parser_count_part(parser);
        part = parse_part(parser);
        BW_APPEND(parser->arena, list->parts, part);
    }
    return list;
}

static const BwPath *parse_sequence(BwParser *parser) {
    return parse_list(parser, BW_PATH_SEQUENCE, "/", parse_step);
}

const BwPath *bw_parse_path(BwParser *parser) {
    return parse_list(parser, BW_PATH_ALTERNATIVE, "|", parse_sequence);
}

void bw_add_path_patterns(BwParser *parser, BwPattern pattern, BwPatterns *patterns) {
    while (pattern.path && pattern.path->kind == BW_PATH_INVERSE)
        pattern = (BwPattern){pattern.object, {0}, pattern.subject, pattern.path->parts.at[0]};
    const BwPath *path = pattern.path;
    if (path && path->kind == BW_PATH_LINK)
        pattern = (BwPattern){pattern.subject, {.term = path->iri}, pattern.object, NULL};
    if (!path || path->kind != BW_PATH_SEQUENCE) {
        BW_APPEND(parser->arena, *patterns, pattern);
        return;
    }
    BwSlot from = pattern.subject;
    for (size_t i = 0; i < path->parts.count && !parser->failed; i++) {
        const BwSlot to = i + 1 < path->parts.count
                              ? (BwSlot){.variable = bw_new_variable(parser, BW_STR(""))}
                              : pattern.object;
        bw_add_path_patterns(parser, (BwPattern){from, {0}, to, path->parts.at[i]}, patterns);
        from = to;
    }
}
