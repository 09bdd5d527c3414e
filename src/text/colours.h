// The colour codes in text that was saved from a terminal.
#ifndef BW_TEXT_COLOURS_H
#define BW_TEXT_COLOURS_H

#include "base/input.h"

typedef enum { BW_OUTSIDE_LITERALS, BW_EVERYWHERE } BwColourScope; // the literals are Turtle's

// Leaves the codes out of the rest of `input`, its window included, and notes the first. A later
// call may widen the scope.
void bw_strip_colours(BwInput *input, BwColourScope scope, BwDiag *diag);

#endif
