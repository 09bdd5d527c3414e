// One record out of several: the union of their facts, with conflicts settled by their origins'
// ranks.
#ifndef BW_IDENTITY_WORKS_MERGE_H
#define BW_IDENTITY_WORKS_MERGE_H

#include "identity/common/model.h"

// Sorts `members`, the winner first. The result is packed, in the arena or one member's own bytes.
BwStr bw_merge_records(BwArena *arena, const BwSourceRecord *records, uint32_t *members,
                       size_t count);

#endif
