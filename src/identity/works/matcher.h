// The sets of records that are being joined into works.
#ifndef BW_IDENTITY_WORKS_MATCHER_H
#define BW_IDENTITY_WORKS_MATCHER_H

#include "identity/common/model.h"
#include "identity/works/blocks.h"

// Items are the distinct works among the records, in the order
// of their hashes.
typedef struct {
    uint32_t record;
    uint32_t next;                             // in the ring of its set's members
    uint64_t identifiers[BW_IDENTIFIER_COUNT]; // those of the whole set, at its leader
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
    BwMap discords; // pairs of items, to how far they contradict each other
    BwArena arena;
    BwArena scratch;
} BwMatcher;

const BwProfile *bw_matcher_profile(BwMatcher *matcher, uint32_t item);
// Makes the profiles of the marked items, or with NULL of all, on the pool.
void bw_matcher_make_profiles(BwMatcher *matcher, const bool *marks);
BwMatchItem *bw_matcher_leader(BwMatcher *matcher, uint32_t item);
bool bw_matcher_parted(BwMatcher *matcher, uint32_t a, uint32_t b); // by a rule
bool bw_matcher_differ_in(BwMatcher *matcher, BwIdentifier by, uint32_t a,
                          uint32_t b); // their sets
BwLikeness bw_matcher_likeness(BwMatcher *matcher, uint32_t a, uint32_t b);
// What forbids joining two items' sets by likeness, or NULL.
const char *bw_matcher_conflict(BwMatcher *matcher, uint32_t a, uint32_t b);
void bw_matcher_join(BwMatcher *matcher, uint32_t a, uint32_t b, const char *why);
BwRecordPair bw_matcher_pair(const BwMatcher *matcher, uint32_t a, uint32_t b, const char *why);
void bw_matcher_link_versions(BwMatcher *matcher, uint32_t a, uint32_t b);
// Appends the pairs of items that pairs of distinct records stand for.
void bw_matcher_take_pairs(const BwMatcher *matcher, const BwKeys *of_records, BwKeys *pairs);
// The steps.
void bw_match_by_rules(BwMatcher *matcher);
void bw_match_alike(BwMatcher *matcher);
void bw_list_near_works(BwMatcher *matcher, const BwKeys *compared); // pairs of items

#endif
