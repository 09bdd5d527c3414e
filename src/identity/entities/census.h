// How contested a name is, estimated from the names of the corpus itself.
//
// A name is contested where many others have its family name and many its given name. Each count is
// rounded, so that a small change of the corpus changes the standing of few names.
#ifndef BW_IDENTITY_ENTITIES_CENSUS_H
#define BW_IDENTITY_ENTITIES_CENSUS_H

#include "base/table.h"
#include "identity/entities/spelling.h"

// A name in 56 bits: hashes of its last word, its initial and its first full given name, which is 0
// if it has none. Tags with one family name sort by their initials.
typedef uint64_t BwNameTag;
enum { BW_TAG_GIVEN_BITS = 23, BW_TAG_INITIAL_BITS = 5, BW_TAG_HALF_BITS = 28 };

BwNameTag bw_name_tag(BwNameWords name);
static inline uint32_t bw_tag_family(BwNameTag tag) {
    return (uint32_t)(tag >> BW_TAG_HALF_BITS);
}
static inline uint32_t bw_tag_given(BwNameTag tag) { // with the initial
    return (uint32_t)tag & ((1U << BW_TAG_HALF_BITS) - 1);
}
static inline BwNameTag bw_tag_of_halves(uint32_t family, uint32_t given) {
    return (BwNameTag)family << BW_TAG_HALF_BITS | given;
}
static inline BwNameTag bw_tag_abbreviated(BwNameTag tag) {
    return tag >> BW_TAG_GIVEN_BITS << BW_TAG_GIVEN_BITS;
}
static inline bool bw_tag_is_full(BwNameTag tag) {
    return tag != bw_tag_abbreviated(tag);
}

// Whether they can be one name, either of them abbreviated.
static inline bool bw_tags_fit(BwNameTag a, BwNameTag b) {
    return a == b || a == bw_tag_abbreviated(b) || b == bw_tag_abbreviated(a);
}

// Counts of distinct tags. Zeroed is an empty one, for bw_census_add to fill.
typedef struct BwCensus BwCensus;
struct BwCensus {
    BwMap counts;
    uint64_t total;
    // If not NULL, the census is kept elsewhere. These add the tags with that half through
    // bw_census_count_family and bw_census_count_given, when it is first asked for.
    void (*fetch_family)(BwCensus *census, uint32_t family);
    void (*fetch_given)(BwCensus *census, uint32_t given);
    void *context;
    BwMap known; // the tags that were added, or the halves that were fetched
};

void bw_census_add(BwCensus *census, BwNameTag tag); // it may repeat
void bw_census_count_family(BwCensus *census, BwNameTag tag);
void bw_census_count_given(BwCensus *census, BwNameTag tag);
void bw_census_free(BwCensus *census);

// A level is 0 for a rare name, and one more for each doubling of the namesakes to be expected.
enum { BW_LEVEL_RARE = 0, BW_LEVEL_CONTESTED = 3 };

typedef struct {
    uint8_t level;
    uint8_t level_as_initial; // of a coauthor under this name, with only the initial to go by
    bool is_crowded;          // so many given names have that initial that it points to none
    bool is_plain;            // as Yan Wang, it has more namesakes than so thin a corpus can show
} BwStanding;

BwStanding bw_standing(BwCensus *census, BwNameTag tag);
// Whether it is one of the family names that are common in the world, whatever the corpus has.
bool bw_tag_is_common(BwNameTag tag);

// Unless these differ between two censuses, the names that they concern stand alike in both.
bool bw_census_same_total(const BwCensus *a, const BwCensus *b);
bool bw_census_same_family(BwCensus *a, BwCensus *b, BwNameTag tag);
bool bw_census_same_given(BwCensus *a, BwCensus *b, BwNameTag tag);

#endif
