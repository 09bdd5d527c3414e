// Which records are one work: by the user's rules, by identifier, and then by likeness.
#ifndef BW_IDENTITY_WORKS_MATCH_H
#define BW_IDENTITY_WORKS_MATCH_H

#include "identity/common/model.h"
#include "identity/works/blocks.h"
#include "identity/works/naming.h"

// Disjoint sets over the records; the caller frees them. Adds the weave's reasons, versions and
// near pairs.
uint32_t *bw_match_works(BwWeave *weave, const BwSourceRecord *records, size_t count,
                         const BwWeaveOptions *options);

#endif
