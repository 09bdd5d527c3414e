// Finds the namesakes that share coauthors or affiliations with a mention, and weighs those.
#include "identity/entities/namesakes.h"

// A witness points to no more mentions than this.
enum { MOST_MENTIONS_OF_WITNESS = 32 };
enum { POINTS_OF_AFFILIATION = 8 };

uint64_t bw_witness_key(const BwEvidence *evidence, size_t index) {
    const uint64_t witness = bw_evidence_witness(evidence, index);
    return index < evidence->coauthor_count ? bw_tag_abbreviated(witness) : witness;
}

static uint64_t key_for(const BwMember *member, size_t index, bool with_first_name) {
    return bw_combine(bw_witness_key(&member->evidence, index),
                      with_first_name ? member->evidence.tag : 0);
}

// Each entry has a member, and the index of the witness in its evidence.
static void index_witnesses(BwNamesakes *block) {
    const bool meets_all = !block->is_crowded || BW_LAST(block->forms).spelling.starts_with_initial;
    BW_EACH (member, block->members) {
        for (uint32_t i = 0; i < member->evidence.witness_count; i++) {
            const uint64_t place = bw_pair((uint32_t)(member - block->members.at), i);
            if (meets_all)
                BW_PUSH(block->by_witness, (BwEntry){key_for(member, i, false), place});
            if (!member->spelling.starts_with_initial)
                BW_PUSH(block->by_witness, (BwEntry){key_for(member, i, true), place});
        }
    }
    bw_sort_entries(&block->by_witness);
    for (size_t i = block->by_witness.count; i > 0; i--)
        *bw_map_at(&block->first_with, block->by_witness.at[i - 1].key) = i;
}

// The more people have a coauthor's name, the less it says that two bylines have it.
static unsigned points_of_coauthor(BwCensus *census, BwNameTag ours, BwNameTag theirs) {
    const bool are_full = bw_tag_is_full(ours) && bw_tag_is_full(theirs);
    if (!bw_tags_fit(ours, theirs))
        return 0;
    const BwStanding standing = bw_standing(census, ours);
    const unsigned level = are_full ? standing.level : standing.level_as_initial;
    return BW_POINTS_OF_RARE_NAME - BW_MIN(level, BW_POINTS_OF_RARE_NAME - 1U);
}

typedef struct {
    BwCandidate candidate;
    uint32_t set;
    unsigned of_witness; // its points from the witness that is being followed
} Tally;

typedef struct {
    Tally at[BW_MOST_CANDIDATES];
    size_t count;
} Tallies;

// NULL if there is no room for another.
static Tally *tally_of(BwNamesakes *block, Tallies *tallies, const BwMember *member,
                       const BwMember *other) {
    const uint32_t set = bw_member_set(block, other);
    for (size_t i = 0; i < tallies->count; i++) {
        if (tallies->at[i].set == set)
            return &tallies->at[i];
    }
    if (tallies->count == BW_MOST_CANDIDATES)
        return NULL;
    tallies->at[tallies->count] =
        (Tally){{other, bw_people_fit(block, member, other), 0, false}, set, 0};
    return &tallies->at[tallies->count++];
}

static void follow_witness(BwNamesakes *block, const BwMember *member, size_t index,
                           bool same_first_name, Tallies *tallies) {
    const bool is_coauthor = index < member->evidence.coauthor_count;
    const uint64_t key = key_for(member, index, same_first_name);
    const uint32_t own_set = bw_member_set(block, member);
    const size_t start = bw_map_get(&block->first_with, key) - 1;
    const size_t end = BW_MIN(start + MOST_MENTIONS_OF_WITNESS, block->by_witness.count);
    for (size_t i = start; i < end && block->by_witness.at[i].key == key; i++) {
        const uint64_t place = block->by_witness.at[i].value;
        const BwMember *other = &block->members.at[bw_first(place)];
        if (bw_member_set(block, other) == own_set ||
            bw_spellings_fit(&member->spelling, &other->spelling) == BW_NAMES_CONFLICT)
            continue;
        const unsigned points =
            is_coauthor
                ? points_of_coauthor(block->resolver->census,
                                     bw_evidence_witness(&member->evidence, index),
                                     bw_evidence_witness(&other->evidence, bw_second(place)))
                : POINTS_OF_AFFILIATION;
        Tally *tally = points ? tally_of(block, tallies, member, other) : NULL;
        if (tally)
            tally->of_witness = BW_MAX(tally->of_witness, points);
    }
    for (Tally *tally = tallies->at; tally < tallies->at + tallies->count; tally++) {
        tally->candidate.points += tally->of_witness;
        if (tally->of_witness && is_coauthor)
            tally->candidate.shares_coauthor = true;
        tally->of_witness = 0;
    }
}

size_t bw_find_by_witnesses(BwNamesakes *block, const BwMember *member, bool same_first_name,
                            BwCandidate found[BW_MOST_CANDIDATES]) {
    if (member->evidence.witness_count && !block->by_witness.count)
        index_witnesses(block);
    Tallies tallies;
    tallies.count = 0;
    for (size_t i = 0; i < member->evidence.witness_count; i++)
        follow_witness(block, member, i, same_first_name, &tallies);
    size_t count = 0;
    for (size_t i = 0; i < tallies.count; i++) {
        const BwCandidate *candidate = &tallies.at[i].candidate;
        if (candidate->fit == BW_NAMES_CONFLICT)
            continue;
        size_t place = count++;
        for (; place && found[place - 1].points < candidate->points; place--)
            found[place] = found[place - 1];
        found[place] = *candidate;
    }
    return count;
}
