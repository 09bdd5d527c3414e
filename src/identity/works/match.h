// Which records are one work: by the user's rules, by identifier, and then by likeness.
#ifndef BW_IDENTITY_WORKS_MATCH_H
#define BW_IDENTITY_WORKS_MATCH_H

#include "identity/weave.h"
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

// What the files of this step share. Items are the distinct works among the records, in the order
// of their hashes.
typedef struct {
    uint32_t record;
    uint32_t next; // in the ring of its set's members
    uint64_t dblp; // these three hashes are those of the whole set, at its leader
    uint64_t doi;
    uint64_t arxiv;
    bool is_preprint;
    bool is_ambiguous;
    const BwProfile *profile;
} BwMatchItem;

typedef struct {
    BwWeave *weave;
    const BwSourceRecord *records;
    const BwWeaveOptions *options;
    BW_VEC(BwMatchItem) items;
    BW_VEC(BwMatchKeys) keys; // of each item
    uint32_t *sets;
    BwBarriers barriers;
    BwArena arena;
    BwArena scratch;
} BwMatcher;

const BwProfile *bw_matcher_profile(BwMatcher *matcher, uint32_t item);
// What forbids joining two items' sets by likeness, or NULL.
const char *bw_matcher_conflict(BwMatcher *matcher, uint32_t a, uint32_t b);
void bw_matcher_join(BwMatcher *matcher, uint32_t a, uint32_t b, const char *why);
BwRecordPair bw_matcher_pair(const BwMatcher *matcher, uint32_t a, uint32_t b, const char *why);
void bw_matcher_link_versions(BwMatcher *matcher, uint32_t a, uint32_t b);
void bw_match_alike(BwMatcher *matcher);

#endif
