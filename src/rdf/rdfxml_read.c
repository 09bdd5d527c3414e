#include "rdf/parser.h"

#include "base/limits.h"

static void blank_out(const char *start, const char *end) {
    for (char *at = (char *)start; at < end; at++) {
        if (*at != '\n')
            *at = ' ';
    }
}

// The `<` of the root element, or NULL.
static const char *find_root(BwStr text) {
    const char *end = text.data + text.size;
    bool in_declaration = false;
    for (const char *at = text.data; at && at < end; at += at != NULL) {
        if (in_declaration && (*at == '"' || *at == '\''))
            at = memchr(at + 1, *at, (size_t)(end - at - 1));
        else if (*at == '>')
            in_declaration = false;
        else if (bw_starts(at, "<!--"))
            at = bw_str_find(bw_span(at, end), "-->");
        else if (bw_starts(at, "<?"))
            at = bw_str_find(bw_span(at, end), "?>");
        else if (bw_starts(at, "<!"))
            in_declaration = true;
        else if (*at == '<' && at + 4 < end)
            return at;
    }
    return NULL;
}

static const char *skip_space(const char *at) {
    return at + strspn(at, " \t\r\n");
}

static const char *skip_word(const char *at) {
    return skip_space(at + strcspn(at, " \t\r\n[>\"'"));
}

bool bw_prepare_xml(BwInput *input, BwDiag *diag) {
    bw_input_skip_space(input);
    while (!find_root(input->window) && input->window.size < BW_MAX_RECORD_BYTES &&
           bw_input_grow(input)) {
    }
    const BwStr prolog =
        bw_span(input->window.data,
                bw_either(find_root(input->window), input->window.data + input->window.size));
    const char *end = prolog.data + prolog.size;
    const char *declaration_end = bw_str_starts(prolog, "<?xml") ? bw_str_find(prolog, "?>") : NULL;
    const char *encoding =
        declaration_end ? bw_str_find(bw_span(prolog.data, declaration_end), "encoding") : NULL;
    if (encoding)
        blank_out(encoding, declaration_end);
    for (const char *at = prolog.data; (at = bw_str_find(bw_span(at, end), "<!ENTITY")); at++) {
        const char *name = skip_space(at + 8);
        if (*name == '%' || !bw_is_one_of(*skip_word(name), "\"'"))
            return BW_FAIL(diag, bw_input_place(input, at), "xml-entity",
                           "refused the file: it declares an external or parameter entity, and "
                           "bibweave reads only the files that it is given");
    }
    const char *doctype = bw_str_find(prolog, "<!DOCTYPE");
    const char *external = doctype ? skip_word(skip_space(doctype + 9)) : NULL;
    if (bw_starts(external, "SYSTEM") || bw_starts(external, "PUBLIC"))
        blank_out(external, external + strcspn(external, "[>"));
    return true;
}

void bw_read_rdfxml(BwRdfReader *reader, BwInput *input) {
    if (!bw_prepare_xml(input, reader->diag))
        return;
    BwParser parser;
    bw_parser_open(&parser, reader, "rdfxml");
    parser.first_line = input->place.line;
    bool ok = true;
    do {
        ok = bw_parser_feed(&parser, input->window, false);
        bw_input_consume(input, input->window.size);
    } while (bw_input_grow(input));
    if (!ok || !bw_parser_feed(&parser, BW_STR(""), true))
        bw_report(reader->diag, BW_SKIPPED,
                  (BwPlace){input->place.file,
                            parser.error_line ? parser.error_line : input->place.line, 1},
                  "rdf-syntax", "a part of the file was skipped: %s", parser.error);
    bw_parser_close(&parser);
}
