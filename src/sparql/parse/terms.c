// IRIs, literals and variables.
#include "rdf/term.h"
#include "sparql/parse/parser.h"

BwStr bw_parser_encode(BwParser *parser, BwTerm term) {
    BwBuffer bytes = {0};
    bw_term_encode(&bytes, term);
    const size_t size = bytes.size;
    return (BwStr){bw_buffer_finish(&bytes, parser->arena), size};
}

BwStr bw_parse_iri(BwParser *parser) {
    if (parser->at->kind != BW_TOKEN_IRI)
        bw_parser_expected(parser, "an IRI");
    return bw_parser_encode(parser, (BwTerm){BW_IRI, bw_parser_next(parser)->value, BW_STR("")});
}

bool bw_starts_constant(const BwToken *token) {
    return token->kind == BW_TOKEN_IRI || token->kind == BW_TOKEN_STRING ||
           bw_token_is_number(token) || bw_token_is(token, "TRUE FALSE");
}

// Moves `*at` past the term that starts there.
static BwTerm read_term(const BwToken **at) {
    const BwToken *token = (*at)++;
    if (token->kind == BW_TOKEN_IRI)
        return (BwTerm){BW_IRI, token->value, BW_STR("")};
    if (token->kind == BW_TOKEN_WORD)
        return (BwTerm){BW_TYPED, bw_str(bw_token_is(token, "TRUE") ? "true" : "false"),
                        BW_STR(BW_XSD "boolean")};
    if (bw_token_is_number(token))
        return (BwTerm){BW_TYPED, token->value, bw_str(bw_number_datatype(token))};
    if (token[1].kind == BW_TOKEN_LANGUAGE) {
        *at += 1;
        return (BwTerm){BW_TAGGED, token->value, bw_str_from(token[1].text, 1)};
    }
    if (!bw_token_is(token + 1, "^^") || token[2].kind != BW_TOKEN_IRI)
        return (BwTerm){BW_STRING, token->value, BW_STR("")};
    *at += 2;
    return (BwTerm){BW_TYPED, token->value, token[2].value};
}

BwStr bw_parse_constant(BwParser *parser) {
    if (bw_starts_constant(parser->at))
        return bw_parser_encode(parser, read_term(&parser->at));
    bw_parser_expected(parser, "an IRI or a literal");
    return BW_STR("");
}

BwSlot bw_parser_slot(BwParser *parser, const BwToken *variable) {
    const BwParameter *parameter = bw_parameter_for(&parser->parameters, variable);
    if (!parameter)
        return (BwSlot){.variable = bw_scope_variable(parser, parser->scope, variable->value)};
    const BwToken *at = parameter->term.first;
    return (BwSlot){.term = bw_parser_encode(parser, read_term(&at))};
}

BwSlot bw_parse_variable_or_iri(BwParser *parser) {
    if (parser->at->kind == BW_TOKEN_VARIABLE)
        return bw_parser_slot(parser, bw_parser_next(parser));
    if (parser->at->kind != BW_TOKEN_IRI)
        bw_parser_expected(parser, "a variable or an IRI");
    return (BwSlot){.term = bw_parse_iri(parser)};
}
