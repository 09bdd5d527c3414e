// Writes a block of triples as a piece. rasqal leaks the blank nodes that it makes itself, so those
// of [ ] and of collections get placeholders, and statements of their own.
#include "rdf/term.h"
#include "sparql/parse/parser.h"

typedef struct {
    BwParser *parser;
    BwTriplesKind kind;
    BwPiece piece;
} Block;

static void put_node(Block *block, BwBuffer *out);

static void put_slot(Block *block, BwBuffer *out, BwSlot slot) {
    bw_put_placeholder(out,
                       bw_piece_add(block->parser, &block->piece, (BwPlaceholder){.slot = slot}));
    bw_put_char(out, ' ');
}

static void end_statement(Block *block, BwBuffer *statement) {
    bw_put_str(&block->piece.text, bw_buffer_str(statement));
    bw_put(&block->piece.text, ".\n");
    free(statement->data);
}

static BwSlot template_blank(BwParser *parser, BwStr label) {
    return (BwSlot){.term = bw_parser_encode(parser, (BwTerm){BW_BLANK, label, BW_STR("")})};
}

// No label that a user can write starts with a hyphen.
static BwSlot new_blank(Block *block) {
    BwParser *parser = block->parser;
    if (block->kind != BW_TRIPLES_TEMPLATE)
        return (BwSlot){.variable = bw_new_variable(parser, BW_STR(""))};
    return template_blank(
        parser, bw_str(bw_arena_format(parser->outline.arena, "-%zu", parser->at->offset)));
}

static BwSlot labelled_blank(Block *block, const BwToken *token) {
    BwParser *parser = block->parser;
    if (block->kind == BW_TRIPLES_TEMPLATE)
        return template_blank(parser, bw_str_from(token->value, 2));
    uint64_t *use = bw_map_at(&parser->labels, bw_intern(&parser->words, token->value));
    if (!*use)
        *use = (uint64_t)parser->block << 32 | new_blank(block).variable;
    if (*use >> 32 != parser->block)
        bw_parser_fail(parser, token, "query-scope",
                       "%.*s is used in two basic graph patterns; make it a variable",
                       BW_SHOW(token->text));
    return (BwSlot){.variable = (BwVar)*use};
}

static bool starts_verb(const BwToken *token) {
    return token->kind == BW_TOKEN_VARIABLE || bw_starts_path(token);
}

static void put_verb(Block *block, BwBuffer *out) {
    BwParser *parser = block->parser;
    const BwToken *first = parser->at;
    if (!starts_verb(first))
        bw_parser_expected(parser, "a predicate");
    if (first->kind == BW_TOKEN_VARIABLE) {
        put_slot(block, out, bw_parse_variable_or_iri(parser));
        return;
    }
    const BwPlaceholder placeholder = {.path = bw_parse_path(parser)};
    if (block->kind != BW_TRIPLES_WITH_PATHS && parser->at != first + 1)
        bw_parser_fail(parser, first, "query-syntax", "a template cannot hold a property path");
    bw_put_placeholder(out, bw_piece_add(parser, &block->piece, placeholder));
    bw_put_char(out, ' ');
}

static void put_properties(Block *block, BwBuffer *out) {
    BwParser *parser = block->parser;
    for (;;) {
        put_verb(block, out);
        for (;;) {
            bw_parser_count_part(parser);
            put_node(block, out);
            if (!bw_parser_accept(parser, ","))
                break;
            bw_put(out, ", ");
        }
        bool more = false;
        while (bw_parser_accept(parser, ";"))
            more = true;
        if (!more || !starts_verb(parser->at))
            return;
        bw_put(out, "; ");
    }
}

static BwSlot parse_described_blank(Block *block) {
    const BwSlot node = new_blank(block);
    if (bw_parser_accept(block->parser, "]"))
        return node;
    BwBuffer statement = {0};
    put_slot(block, &statement, node);
    put_properties(block, &statement);
    end_statement(block, &statement);
    bw_parser_expect(block->parser, "]");
    return node;
}

static BwSlot next_cell(Block *block) {
    if (block->parser->failed || bw_parser_accept(block->parser, ")"))
        return (BwSlot){.term = BW_STR("<" BW_RDF "nil")};
    return new_blank(block);
}

static BwSlot parse_collection(Block *block) {
    BwParser *parser = block->parser;
    const BwToken *close = parser->at[-1].last;
    const BwSlot head = next_cell(block);
    for (BwSlot cell = head; parser->at < close;) {
        BwBuffer statement = {0};
        put_slot(block, &statement, cell);
        put_slot(block, &statement, (BwSlot){.term = BW_STR("<" BW_RDF "first")});
        bw_parser_count_part(parser);
        put_node(block, &statement);
        bw_put(&statement, "; ");
        put_slot(block, &statement, (BwSlot){.term = BW_STR("<" BW_RDF "rest")});
        bw_parser_count_part(parser);
        cell = next_cell(block);
        put_slot(block, &statement, cell);
        end_statement(block, &statement);
    }
    return head;
}

bool bw_starts_triples(const BwToken *token) {
    return token->kind == BW_TOKEN_VARIABLE || token->kind == BW_TOKEN_BLANK ||
           bw_starts_constant(token) || bw_token_is(token, "[ (");
}

static BwSlot parse_node(Block *block) {
    BwParser *parser = block->parser;
    if (!bw_starts_triples(parser->at))
        bw_parser_expected(parser, "a variable, an IRI, a literal or a blank node");
    if (parser->at->kind == BW_TOKEN_VARIABLE)
        return bw_parse_variable_or_iri(parser);
    if (parser->at->kind == BW_TOKEN_BLANK)
        return labelled_blank(block, bw_parser_next(parser));
    if (bw_parser_accept(parser, "["))
        return parse_described_blank(block);
    if (bw_parser_accept(parser, "("))
        return parse_collection(block);
    return (BwSlot){.term = bw_parse_constant(parser)};
}

static void put_node(Block *block, BwBuffer *out) {
    put_slot(block, out, parse_node(block));
}

static void put_statement(Block *block) {
    const BwToken *first = block->parser->at;
    const BwSlot subject = parse_node(block);
    // A subject in brackets that are not empty needs no predicate.
    const bool may_stand_alone = first->last > first + 1;
    if (may_stand_alone && !starts_verb(block->parser->at))
        return;
    BwBuffer statement = {0};
    put_slot(block, &statement, subject);
    put_properties(block, &statement);
    end_statement(block, &statement);
}

void bw_parse_triples(BwParser *parser, BwTriplesKind kind, BwPatterns *patterns) {
    Block block = {parser, kind, {.start = parser->at}};
    do
        put_statement(&block);
    while (bw_parser_accept(parser, ".") && bw_starts_triples(parser->at));
    if (bw_starts_triples(parser->at))
        bw_parser_expected(parser, "'.', ';' or ','");
    bw_piece_to_patterns(parser, &block.piece, patterns);
}
