// The census of names as a store keeps it, and whose standing a change of it has changed.
#ifndef BW_STORE_CENSUS_H
#define BW_STORE_CENSUS_H

#include "identity/entities/census.h"
#include "store/update.h"

// Reads the census from `view` as it is asked for. The caller frees it.
BwCensus bw_stored_census(BwChange *view);

// Files the tags that have come and gone with the update's mentions, and gives those. The caller
// frees them.
BwKeys bw_update_census(BwUpdate *update);
// Replaces `found` by the mentions with a tag, as they were filed before the update.
void bw_mentions_with_tag(BwUpdate *update, BwNameTag tag, BwKeys *found);
// The tags that stand otherwise after than before. The caller frees them.
BwKeys bw_shifted_tags(BwUpdate *update, BwCensus *before, BwCensus *after, const BwKeys *changed);

#endif
