// The words of rules that no record's content answers to: FILE:LINE, and the keys and IRIs that
// only the output has. Each is pinned to the bytes of its records before the works are woven.
#ifndef BW_CORPUS_PINS_H
#define BW_CORPUS_PINS_H

#include "identity/weave.h"

// Records with the same bytes are one to the matcher. Where a `different` rule names several of
// them by their places, this makes them differ in something that is never written.
void bw_mark_parted_copies(const BwRules *rules, BwSourceRecords records, BwArena *arena);
// All of the below, after any earlier pins are dropped. A written word names what it would without
// the rules that have such words.
void bw_pin_rules(BwRules *rules, BwSourceRecords records);

void bw_pin_places(BwRules *rules, BwSourceRecords records);
// Sets `is_written` of the words that need it, given all records that the rules name by content.
// False if there is none.
bool bw_find_written_words(BwRules *rules, BwSourceRecords records);
void bw_pin_written_words(BwRules *rules, const BwWeave *weave, BwSourceRecords records);

#endif
