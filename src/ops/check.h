// What a librarian would mend in the records of a corpus.
#ifndef BW_OPS_CHECK_H
#define BW_OPS_CHECK_H

#include "corpus/woven.h"

// Warns of missing fields, invalid identifiers and repeated keys. It repeats nothing that a reader
// has reported: invalid DOIs and undefined macros are theirs. It finds more repeated keys than
// reading does, so read with `ignores_repeated_keys`.
void bw_check(BwWoven *woven);

#endif
