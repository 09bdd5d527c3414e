// Which mentions are one entity: by identifier first, and then by name.
#ifndef BW_IDENTITY_ENTITIES_RESOLVE_H
#define BW_IDENTITY_ENTITIES_RESOLVE_H

#include "identity/common/model.h"
#include "identity/entities/census.h"

// Sets `entity_of` and `entities` from `mentions` and `uses`.
void bw_resolve_mentions(BwWeave *weave, const BwWeaveOptions *options);

// How a mention can meet others: it can affect, or be affected by, only those that are filed under
// a key that it seeks. Zeroed is ready for use, and each call reuses the memory.
typedef struct {
    BwKeys filed;
    BwKeys sought;
    BwEntries found;
    BwBuffer words;
    BwArena scratch;
} BwMentionKeys;

void bw_mention_keys(BwMentionKeys *keys, const BwEntity *mention, BwRules *rules,
                     BwCensus *census);
uint64_t bw_name_tag_key(BwNameTag tag); // all mentions with that tag are filed under it
void bw_mention_keys_free(BwMentionKeys *keys);

#endif
