// What a record says of the people, venues, organizations and works that it names.
#ifndef BW_IDENTITY_ENTITIES_MENTION_H
#define BW_IDENTITY_ENTITIES_MENTION_H

#include "base/table.h"
#include "record/entity.h"
#include "record/record.h"

typedef BW_VEC(const BwEntity *) BwMentions;

// One for each slot of bw_record_links; NULL where a slot names nothing. `titles` starts empty,
// and saves reading the title of a volume for each of its papers.
BwMentions bw_mentions_of(BwArena *arena, BwMap *titles, const BwRecord *record);
// The work itself, as something that others may cite or be part of. `record->iri` must be set.
const BwEntity *bw_mention_of_own(BwArena *arena, const BwRecord *record, const char *path);

#endif
