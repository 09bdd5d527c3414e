// The mentions with one initial and last word, and the people that they are being joined into.
#ifndef BW_IDENTITY_ENTITIES_NAMESAKES_H
#define BW_IDENTITY_ENTITIES_NAMESAKES_H

#include "identity/entities/evidence.h"
#include "identity/entities/resolver.h"

typedef struct {
    uint32_t mention;
    uint32_t form; // an index of the block's
    BwSpelling spelling;
    BwEvidence evidence;
    bool is_authority; // a name on a person record of dblp
    bool is_page;      // a disambiguation page, which only shows that the name is several people's
    uint16_t homonym;
} BwMember;

BwSpelling bw_mention_spelling(BwArena *arena, BwBuffer *scratch, const BwEntity *mention);

// The members with one spelling, but for spaces and hyphens.
typedef struct {
    BwSpelling spelling;
    BwMember *members;
    size_t count;
    unsigned level;        // see BwStanding
    bool is_plain;         // contested only for that: see BwStanding
    bool has_namesake;     // identifiers or rules show that several people have it
    bool has_several_tags; // as "Wei Nan" and "Weinan" have
    bool is_ambiguous;     // dblp says that it has not told them apart
} BwForm;

// What is known of a set from its members in this block.
typedef struct {
    BwIndexes forms;
    BwKeys papers; // those whose bylines have namesakes
    BwKeys affiliations;
    size_t size;
    int first_year;
    int last_year;
    bool has_first_name;
} BwPerson;

typedef struct {
    BwResolver *resolver;
    BW_VEC(BwMember) members; // by form
    BW_VEC(BwForm) forms;     // those that say most come first
    BwMap forms_of_tag;       // how many have each first name; empty if there is one form in all
    bool is_crowded;
    BW_VEC(BwPerson) people; // made when one is first needed
    BwMap person_of;         // a set's leader to its index + 1 there
    // An index of the witnesses, made when it is first needed.
    BwEntries by_witness;
    BwMap first_with;
} BwNamesakes;

void bw_namesakes_begin(BwNamesakes *block, BwResolver *resolver, const BwEntry *run, size_t count);
void bw_namesakes_end(BwNamesakes *block);

static inline uint32_t bw_member_set(const BwNamesakes *block, const BwMember *member) {
    return bw_sets_find(block->resolver->sets, member->mention);
}
BwPerson *bw_person_of(BwNamesakes *block, const BwMember *member);
// How well the two people's names fit. It is a conflict too if they are one already, share a
// byline, or have identifiers or rules that part them.
BwNameFit bw_people_fit(BwNamesakes *block, const BwMember *a, const BwMember *b);
void bw_join_people(BwNamesakes *block, const BwMember *a, const BwMember *b, const char *why);

// Another person, and the points that the witnesses which it shares with a member are worth.
typedef struct {
    const BwMember *member;
    BwNameFit fit;
    unsigned points;
    bool shares_coauthor;
} BwCandidate;

enum { BW_MOST_CANDIDATES = 24, BW_POINTS_OF_RARE_NAME = 10 };

// Fills `found`, the best first, and gives their number. With `same_first_name` it looks only among
// those with the member's first name.
size_t bw_find_by_witnesses(BwNamesakes *block, const BwMember *member, bool same_first_name,
                            BwCandidate found[BW_MOST_CANDIDATES]);
// What two mentions of the same witness have in common, however it is abbreviated.
uint64_t bw_witness_key(const BwEvidence *evidence, size_t index);

#endif
