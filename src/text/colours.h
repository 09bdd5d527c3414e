// The colour codes in text that was saved from a terminal.
#ifndef BW_TEXT_COLOURS_H
#define BW_TEXT_COLOURS_H

#include "base/input.h"

// Leaves them out of the rest of `input`, its window included, and notes the first.
void bw_strip_colours(BwInput *input, BwDiag *diag);

#endif
