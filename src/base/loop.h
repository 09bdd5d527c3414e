// A loop over numbered items whose pieces run on the caller's pool.
#ifndef BW_BASE_LOOP_H
#define BW_BASE_LOOP_H

#include "base/table.h"

// What one thread has to itself while it works on the items from `start` to before `end`.
typedef struct {
    size_t start;
    size_t end;
    BwArena *arena;  // what is made here lasts as long as the loop's `arena`
    BwArena scratch; // it and `found` are emptied after the piece is taken
    BwEntries found;
    void *state; // `state_size` bytes, zeroed at first, which serve one piece after another
} BwPiece;

typedef struct {
    size_t count;
    size_t grain;                                // the items of a piece: about a millisecond's work
    void (*work)(void *context, BwPiece *piece); // on any thread, beside other calls of it
    void *context;
    // The rest may be zero.
    void (*take)(void *context, BwPiece *piece); // on the caller's thread, in order
    BwEntries *found;                            // gets the pieces' own, in order
    BwArena *arena;
    size_t state_size;
    void (*end)(void *state); // frees what a state holds
} BwLoop;

void bw_loop(BwLoop loop);

#endif
