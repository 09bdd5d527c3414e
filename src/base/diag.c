#include "base/diag.h"

#include "base/escape.h"

#include <stdarg.h>
#include <stdio.h>

BwPlace bw_place_after(BwPlace place, BwStr passed) {
    const char *newline = passed.size ? memrchr(passed.data, '\n', passed.size) : NULL;
    if (newline) {
        const size_t size = (size_t)(newline - passed.data) + 1;
        // Sums of bytes are what a vector unit does fastest.
        for (size_t start = 0; start < size; start += UINT8_MAX - 15) {
            uint8_t lines = 0;
            for (size_t i = start, end = BW_MIN(size, start + UINT8_MAX - 15); i < end; i++)
                lines = (uint8_t)(lines + (passed.data[i] == '\n'));
            place.line += lines;
        }
        place.column = 1;
        passed = bw_str_from(passed, size);
    }
    place.column += (uint32_t)bw_utf8_length(passed);
    return place;
}

void bw_diag_send(BwDiag *diag, const BwMessage *message) {
    if (diag->catch_up.run)
        diag->catch_up.run(diag->catch_up.context);
    diag->count[message->severity]++;
    if (diag->report)
        diag->report(diag->context, message);
}

void bw_report(BwDiag *diag, BwSeverity severity, BwPlace place, const char *code,
               const char *format, ...) {
    char text[600];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    BwBuffer printable = {0};
    bw_put_printable(&printable, bw_str(text));
    bw_diag_send(diag, &(BwMessage){severity, place, code, bw_buffer_text(&printable), NULL});
    free(printable.data);
}

void bw_message_format(BwBuffer *out, const BwMessage *message) {
    static const char *const LABELS[] = {"note", "warning", "warning", "error"};
    bw_put_printable(out, bw_str(bw_either(message->place.file, "bibweave")));
    if (message->place.line)
        bw_put_format(out, ":%u:%u", message->place.line, BW_MAX(message->place.column, 1U));
    bw_put_format(out, ": %s: %s [%s]\n", LABELS[message->severity], message->text, message->code);
    bw_put(out, message->excerpt);
}
