// Which mentions are one entity: by identifier first, and then by name.
#ifndef BW_IDENTITY_ENTITIES_RESOLVE_H
#define BW_IDENTITY_ENTITIES_RESOLVE_H

#include "identity/common/model.h"

// Sets `entity_of` and `entities` from `mentions` and `uses`.
void bw_resolve_mentions(BwWeave *weave, const BwWeaveOptions *options);

enum { BW_CROWD_NAMES = 3 };

// How a mention can meet others: it can affect, or be affected by, only those that are filed under
// a key that it seeks. Zeroed is ready for use, and each call reuses the memory.
typedef struct {
    BwKeys filed;
    BwKeys sought;
    // For a very common name, a key that it is filed under and must seek too, unless those resolved
    // with it have BW_CROWD_NAMES different full names there. Then only coauthors place initials.
    uint64_t crowd;
    uint64_t full_name; // its own there, or 0
    BwEntries found;
    BwBuffer words;
    BwArena scratch;
} BwMentionKeys;

void bw_mention_keys(BwMentionKeys *keys, const BwEntity *mention, BwRules *rules);
void bw_mention_keys_free(BwMentionKeys *keys);

#endif
