// Comparing the names of journals and conferences.
#ifndef BW_IDENTITY_COMMON_VENUE_NAMES_H
#define BW_IDENTITY_COMMON_VENUE_NAMES_H

#include "base/str.h"

// Whether two folded names can be one venue, either of them abbreviated.
bool bw_venues_agree(const char *a, const char *b);

#endif
