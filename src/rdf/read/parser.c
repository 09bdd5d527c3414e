#include "rdf/read/parser.h"

#include <errno.h>
#include <stdio.h>

static uint32_t file_line(const BwParser *parser, int line) {
    return parser->first_line + (uint32_t)BW_MAX(line, 1) - 1;
}

static void on_log(void *context, bool is_error, int line, const char *text) {
    BwParser *parser = context;
    if (!is_error || parser->error[0])
        return;
    // That is how the Turtle grammar tells that its stack is full.
    if (bw_same(text, "memory exhausted"))
        text = "its brackets are nested past the limit";
    // What raptor quotes after a bad escape is memory that it never wrote.
    const char *quote = bw_starts(text, "Illegal string escape") ? strstr(text, " in \"") : NULL;
    snprintf(parser->error, sizeof parser->error, "%.*s",
             (int)(quote ? (size_t)(quote - text) : strlen(text)), text);
    parser->error_line = line > 0 ? file_line(parser, line) : 0;
}

static void on_statement(void *context, raptor_statement *statement) {
    BwParser *parser = context;
    const uint32_t line = file_line(parser, raptor_parser_get_locator(parser->raptor)->line);
    parser->unanswered = 0;
    if (parser->holds) {
        BW_PUSH(parser->held, bw_must(raptor_statement_copy(statement)));
        BW_PUSH(parser->held_lines, line);
    } else {
        parser->reader->place.line = line;
        parser->reader->sink.add(parser->reader->sink.context, statement, BW_PLAIN);
    }
}

void bw_parser_open(BwParser *parser, BwRdfReader *reader, const char *syntax) {
    *parser = (BwParser){.reader = reader,
                         .raptor = bw_must(raptor_new_parser(reader->world->raptor, syntax)),
                         .first_line = 1};
    raptor_parser_set_option(parser->raptor, RAPTOR_OPTION_NO_NET, NULL, 1);
    raptor_parser_set_option(parser->raptor, RAPTOR_OPTION_NO_FILE, NULL, 1);
    raptor_parser_set_option(parser->raptor, RAPTOR_OPTION_LOAD_EXTERNAL_ENTITIES, NULL, 0);
    raptor_parser_set_statement_handler(parser->raptor, parser, on_statement);
    reader->world->log = on_log;
    reader->world->log_context = parser;
    raptor_uri *base =
        bw_must(raptor_new_uri(reader->world->raptor, (const unsigned char *)reader->base));
    raptor_parser_parse_start(parser->raptor, base);
    raptor_free_uri(base);
}

bool bw_parser_feed(BwParser *parser, BwStr text, bool last) {
    parser->unanswered += text.size;
    errno = 0;
    if (raptor_parser_parse_chunk(parser->raptor, (const unsigned char *)text.data, text.size,
                                  last))
        on_log(parser, true, 0, "syntax error");
    // raptor reports a failed allocation as a fault of the text.
    if (parser->error[0] && errno == ENOMEM)
        bw_out_of_memory();
    return !parser->error[0];
}

void bw_parser_release(BwParser *parser, bool keep) {
    for (size_t i = 0; i < parser->held.count; i++) {
        parser->reader->place.line = parser->held_lines.at[i];
        if (keep)
            parser->reader->sink.add(parser->reader->sink.context, parser->held.at[i], BW_PLAIN);
        raptor_free_statement(parser->held.at[i]);
    }
    parser->held.count = parser->held_lines.count = 0;
}

void bw_parser_close(BwParser *parser) {
    bw_parser_release(parser, false);
    raptor_free_parser(parser->raptor);
    parser->reader->world->log = NULL;
    free((void *)parser->held.at);
    free(parser->held_lines.at);
}
