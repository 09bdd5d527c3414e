// What the reader and the writer of Crossref's JSON share.
#ifndef BW_FORMATS_CROSSREF_CROSSREF_H
#define BW_FORMATS_CROSSREF_CROSSREF_H

#include "formats/common/format.h"

extern const char *const BW_CROSSREF_REFERENCE_KEYS[BW_REF_PART_COUNT];
extern const char *const BW_CROSSREF_RELATIONS[2];

void bw_crossref_write(BwWriting *writing);

#endif
