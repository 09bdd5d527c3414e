// Journals under their abbreviations, conferences over their years, and each year's volume.
#ifndef BW_IDENTITY_ENTITIES_VENUES_H
#define BW_IDENTITY_ENTITIES_VENUES_H

#include "identity/entities/resolver.h"

// Names a conference's mention from its BW_ENTITY_PROCEEDINGS. Many papers share a
// mention, so this is left until it is resolved.
void bw_name_conference(BwArena *arena, BwEntity *mention);

void bw_add_journal_keys(BwEntries *keys, BwArena *arena, const BwEntity *mention);
void bw_add_conference_keys(BwEntries *keys, BwArena *arena, const BwEntity *mention);
// Each takes all mentions of venues, and passes over any others.
void bw_resolve_journals(BwResolver *resolver, const BwIndexes *venues);
void bw_resolve_conferences(BwResolver *resolver, const BwIndexes *venues);

#endif
