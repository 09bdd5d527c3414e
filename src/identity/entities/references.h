// What a reference says beside its title: where the work stands, and in whose list it does.
#ifndef BW_IDENTITY_ENTITIES_REFERENCES_H
#define BW_IDENTITY_ENTITIES_REFERENCES_H

#include "identity/entities/resolver.h"

// Sets BW_ENTITY_LIST of those of one work's references that could be taken for each other.
void bw_mark_rival_references(BwArena *arena, const char *work_iri, BwEntity *const *references,
                              size_t count);
// Of the first author, year, volume and first page; 0 if one is missing.
uint64_t bw_locator_key(BwArena *arena, const BwEntity *mention);
void bw_resolve_locators(BwResolver *resolver, const BwIndexes *works);

#endif
