// Reading on several cores. A reader finds where a record ends, copies it, and defers the rest of
// the work to the pool. Records and messages still come out in the order of the input.
#ifndef BW_FORMATS_COMMON_DEFERRED_H
#define BW_FORMATS_COMMON_DEFERRED_H

#include "formats/common/format.h"

// A larger record is read at once, since many of that size would be held together.
enum { BW_MOST_DEFERRED_BYTES = 1 << 20 };

typedef struct {
    // Runs on any thread, with a reading that has no input and no RDF, and whose macros it must not
    // change. False, with nothing added or reported, leaves the item to the next. May be NULL.
    bool (*read)(BwReading *reading, void *item);
    void (*read_in_order)(BwReading *reading, void *item); // on the reader's own thread
    void *item;
    size_t size; // of its text
    uint32_t last_line;
} BwDeferred;

// The driver's part. In between, any message to the reading's `diag` first catches up.
void bw_deferral_begin(BwReading *reading);
void bw_deferral_end(BwReading *reading);

// For the next item. What is in it lasts until that is read, or until the reading catches up.
BwArena *bw_deferred_arena(BwReading *reading);
// A copy in that arena; but a text that is too large stays where it is, and bw_defer reads it at
// once.
BwStr bw_deferred_text(BwReading *reading, BwStr text);
void bw_defer(BwReading *reading, BwDeferred deferred);
// Reads all that was deferred. It comes before whatever is read without deferring.
void bw_catch_up(BwReading *reading);

#endif
