// Telling a slip of the pen from another word.
#ifndef BW_IDENTITY_COMMON_SPELLING_H
#define BW_IDENTITY_COMMON_SPELLING_H

#include "base/str.h"

// Whether two folded words differ by a slip of one letter, or in their ending.
bool bw_is_misspelling(BwStr a, BwStr b);

#endif
