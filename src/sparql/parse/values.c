// The tables of VALUES.
#include "sparql/parse/parser.h"

static void parse_column(BwParser *parser, BwAlgebra *table) {
    const BwToken *token = bw_parser_expect_variable(parser);
    const BwVar variable = bw_scope_variable(parser, parser->scope, token->value);
    BW_EACH (other, table->variables) {
        if (*other == variable)
            bw_parser_fail(parser, token, "query-scope", "VALUES lists %.*s twice",
                           BW_SHOW(token->text));
    }
    BW_APPEND(parser->arena, table->variables, variable);
}

static void parse_cell(BwParser *parser, BwAlgebra *table) {
    const BwStr cell = bw_parser_accept(parser, "UNDEF") ? BW_STR("") : bw_parse_constant(parser);
    BW_APPEND(parser->arena, table->cells, cell);
}

static void parse_row(BwParser *parser, BwAlgebra *table) {
    const BwToken *open = parser->at;
    size_t count = 0;
    bw_parser_expect(parser, "(");
    for (; !parser->failed && !bw_parser_accept(parser, ")"); count++)
        parse_cell(parser, table);
    if (count != table->variables.count)
        bw_parser_fail(parser, open, "query-syntax",
                       "this row has %zu value%s for %zu variable%s; UNDEF leaves one out", count,
                       bw_plural(count), table->variables.count, bw_plural(table->variables.count));
}

const BwAlgebra *bw_parse_values(BwParser *parser) {
    BwAlgebra *table = bw_new_operator(parser, BW_OP_VALUES, NULL);
    const bool has_rows = bw_parser_accept(parser, "(");
    if (!has_rows)
        parse_column(parser, table);
    while (has_rows && !parser->failed && !bw_parser_accept(parser, ")"))
        parse_column(parser, table);
    bw_parser_expect(parser, "{");
    for (; !parser->failed && !bw_parser_accept(parser, "}"); table->row_count++) {
        if (has_rows)
            parse_row(parser, table);
        else
            parse_cell(parser, table);
    }
    return table;
}
