// Where a BibTeX entry starts. Readers of other formats look for that too, in a file that mixes
// them.
#ifndef BW_FORMATS_COMMON_BIB_START_H
#define BW_FORMATS_COMMON_BIB_START_H

#include "base/str.h"

const char *bw_bib_skip_type(const char *at); // past an entry type's name
bool bw_bib_starts_entry(const char *text);
const char *bw_bib_find_entry(BwStr line); // outside a % comment

#endif
