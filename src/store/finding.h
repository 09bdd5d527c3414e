// Files what a question needs to find its part of a store, and a load does not. A word is filed
// under its bw_selector_hash. Nothing is taken out again: readers pass over what has gone.
#ifndef BW_STORE_FINDING_H
#define BW_STORE_FINDING_H

#include "store/layout.h"

// These leave what they allocate in `scratch`.
void bw_file_work_words(BwChange *change, uint32_t number, const BwStoredWork *work,
                        BwArena *scratch);
void bw_file_entity_words(BwChange *change, uint32_t number, const BwEntity *entity,
                          uint64_t wanted_path, BwArena *scratch);
// For a mention that has become part of the entity with this number.
void bw_file_member_words(BwChange *change, uint32_t mention, uint32_t number,
                          const BwEntity *entity, BwArena *scratch);

#endif
