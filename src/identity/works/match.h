// Which records are one work: by the user's rules, by identifier, and then by likeness.
#ifndef BW_IDENTITY_WORKS_MATCH_H
#define BW_IDENTITY_WORKS_MATCH_H

#include "identity/common/model.h"
#include "identity/works/blocks.h"

// Disjoint sets over the records; the caller frees them. Adds the weave's reasons, versions and
// near pairs.
uint32_t *bw_match_works(BwWeave *weave, const BwSourceRecord *records, size_t count,
                         const BwWeaveOptions *options);
// Appends an entry (selector index, item) for each rule's word that names the record.
void bw_rules_select_record(BwRules *rules, BwArena *scratch, BwStr packed, uint32_t item,
                            BwEntries *selected);
// Appends what a rule may call a record by: its keys, DOI, dblp IRI and own path.
void bw_record_selectors(BwArena *arena, const BwRecord *record, BwTexts *selectors);

#endif
