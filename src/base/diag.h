// Diagnostics. The library never prints: it counts each message and hands it to a callback.
#ifndef BW_BASE_DIAG_H
#define BW_BASE_DIAG_H

#include "base/str.h"

typedef enum {
    BW_NOTE,    // worth knowing; nothing is wrong
    BW_WARNING, // the input was used, but wants mending
    BW_SKIPPED, // a part of the input was left out
    BW_ERROR,   // the operation failed
    BW_SEVERITY_COUNT
} BwSeverity;

// `file` may be NULL; a line or column of 0 is unknown.
typedef struct {
    const char *file;
    uint32_t line;
    uint32_t column;
} BwPlace;

typedef struct {
    BwSeverity severity;
    BwPlace place;
    const char *code;
    const char *text;    // one printable line
    const char *excerpt; // lines to show beneath it, or NULL
} BwMessage;

// For an owner who holds messages back: it sends those first, when a later one comes.
typedef struct {
    void (*run)(void *context); // may be NULL
    void *context;
} BwCatchUp;

typedef struct {
    void (*report)(void *context, const BwMessage *message); // may be NULL
    void *context;
    size_t count[BW_SEVERITY_COUNT];
    BwCatchUp catch_up;
} BwDiag;

static inline BwPlace bw_in_file(const char *file) {
    return (BwPlace){file, 0, 0};
}
// The place after `passed`, which starts at `place`.
BwPlace bw_place_after(BwPlace place, BwStr passed);

void bw_diag_send(BwDiag *diag, const BwMessage *message);
void bw_report(BwDiag *diag, BwSeverity severity, BwPlace place, const char *code,
               const char *format, ...) BW_PRINTF(5, 6);
// Reports an error and is false, for `return BW_FAIL(...)`.
#define BW_FAIL(diag, place, ...) (bw_report(diag, BW_ERROR, place, __VA_ARGS__), false)

// Appends `file:line:column: warning: text [code]`, the excerpt and a line end.
void bw_message_format(BwBuffer *out, const BwMessage *message);

#endif
