// Which records are one work.
#ifndef BW_IDENTITY_MATCH_H
#define BW_IDENTITY_MATCH_H

#include "identity/weave.h"

// Disjoint sets over the records; the caller frees them.
uint32_t *bw_match_works(BwWeave *weave, const BwSourceRecord *records, size_t count,
                         const BwWeaveOptions *options);

#endif
