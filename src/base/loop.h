// A loop over numbered items whose slices run on the caller's pool.
#ifndef BW_BASE_LOOP_H
#define BW_BASE_LOOP_H

#include "base/table.h"

// What one thread has to itself while it works on the items from `start` to before `end`.
typedef struct {
    size_t start;
    size_t end;
    BwArena *arena;  // what is made here lasts as long as the loop's `arena`
    BwArena scratch; // it and the next two are emptied after the slice is taken
    BW_VEC(BwStr) given;
    BwEntries found;
    void *state; // `state_size` bytes, zeroed at first, which serve one slice after another
} BwSlice;

typedef struct {
    size_t count;
    size_t grain;                                // the items of a slice: about a millisecond's work
    void (*work)(void *context, BwSlice *slice); // on any thread, beside other calls of it
    void *context;
    // The rest may be zero.
    void (*take)(void *context, BwSlice *slice); // on the caller's thread, in order
    BwEntries *found;                            // gets the slices' own, in order
    BwArena *arena;
    size_t state_size;
    void (*end)(void *state); // frees what a state holds
    // On the caller's thread, before `work`: it gives the slice what no other thread may fetch.
    void (*give)(void *context, BwSlice *slice);
    bool is_serial; // the work must stay on the caller's thread this time
} BwLoop;

void bw_loop(BwLoop loop);
void bw_free_buffer_state(void *state); // the `end` of a loop whose state is a BwBuffer

// For a loop whose work makes strings, and whose `take` interns them. This notes the one that ends
// `bytes` from `start` on.
static inline void bw_slice_add_string(BwSlice *slice, BwBuffer *bytes, size_t start) {
    const BwStr string = bw_str_from(bw_buffer_str(bytes), start);
    BW_PUSH(slice->found, (BwEntry){bw_interner_hash(string), string.size});
}
// Then this turns what was found into the strings' numbers, in each entry's value. An empty string
// gets 0.
void bw_slice_intern(BwSlice *slice, const char *bytes, BwInterner *interner);

#endif
