// raptor's parsers lose the terms of a statement that they refuse, and some datatypes. Its stacks
// are too short to tell those from our own leaks, so the linker sends two of its calls here, and
// LeakSanitizer overlooks only what raptor allocates while it parses, outside our handler.
#include <raptor2.h>

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
__attribute__((weak)) void __lsan_disable(void);
__attribute__((weak)) void __lsan_enable(void);
int __real_raptor_parser_parse_chunk(raptor_parser *parser, const unsigned char *bytes, size_t size,
                                     int is_end);
void __real_raptor_parser_set_statement_handler(raptor_parser *parser, void *context,
                                                raptor_statement_handler handler);

static raptor_statement_handler our_handler; // every parser has the same

static void call_if_linked(void (*function)(void)) {
    if (function)
        function();
}

static void handle_in_sight(void *context, raptor_statement *statement) {
    call_if_linked(__lsan_enable);
    our_handler(context, statement);
    call_if_linked(__lsan_disable);
}

void __wrap_raptor_parser_set_statement_handler(raptor_parser *parser, void *context,
                                                raptor_statement_handler handler) {
    our_handler = handler;
    __real_raptor_parser_set_statement_handler(parser, context, handle_in_sight);
}

int __wrap_raptor_parser_parse_chunk(raptor_parser *parser, const unsigned char *bytes, size_t size,
                                     int is_end) {
    call_if_linked(__lsan_disable);
    const int status = __real_raptor_parser_parse_chunk(parser, bytes, size, is_end);
    call_if_linked(__lsan_enable);
    return status;
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
