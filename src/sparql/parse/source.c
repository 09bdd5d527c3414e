#include "sparql/parse/source.h"

#include "base/escape.h"
#include "text/unicode.h"

#include <stdarg.h>
#include <stdio.h>

enum { BYTES_BEFORE = 60, BYTES_AFTER = 40 };

static bool is_line_end(char c) {
    return c == '\n' || c == '\r';
}

static bool is_continuation(char c) {
    return ((unsigned char)c & 0xC0) == 0x80;
}

static void put_excerpt(BwBuffer *out, BwStr text, size_t offset) {
    size_t start = offset;
    size_t end = offset;
    while (start && offset - start < BYTES_BEFORE && !is_line_end(text.data[start - 1]))
        start--;
    while (start < offset && is_continuation(text.data[start]))
        start++;
    while (end < text.size && end - offset < BYTES_AFTER && !is_line_end(text.data[end]))
        end++;
    while (end > offset && is_continuation(text.data[end]))
        end--;
    bw_put(out, start && !is_line_end(text.data[start - 1]) ? "  ..." : "  ");
    bw_put_printable(out, bw_span(text.data + start, text.data + offset));
    size_t width = 0;
    for (const char *at = out->data, *stop = at + out->size; at < stop;)
        width += bw_display_width(bw_utf8_next(&at, stop));
    bw_put_printable(out, bw_span(text.data + offset, text.data + end));
    bw_put(out, end < text.size && !is_line_end(text.data[end]) ? "...\n" : "\n");
    bw_put_repeated(out, ' ', width);
    bw_put(out, "^\n");
}

void bw_query_report(const BwQueryText *source, BwSeverity severity, size_t offset,
                     const char *code, const char *text) {
    BwBuffer printable = {0};
    BwBuffer excerpt = {0};
    bw_put_printable(&printable, bw_str(text));
    put_excerpt(&excerpt, source->text, offset);
    const BwPlace place =
        bw_place_after((BwPlace){source->name, 1, 1}, (BwStr){source->text.data, offset});
    bw_diag_send(source->diag, &(BwMessage){severity, place, code, bw_buffer_text(&printable),
                                            bw_buffer_text(&excerpt)});
    free(printable.data);
    free(excerpt.data);
}

bool bw_query_error(const BwQueryText *source, size_t offset, const char *code, const char *format,
                    ...) {
    char text[400];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    bw_query_report(source, BW_ERROR, offset, code, text);
    return false;
}
