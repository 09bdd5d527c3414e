#include "identity/works/matcher.h"

static const BwProfile *profile_in(const BwMatcher *matcher, size_t item, BwArena *arena,
                                   BwArena *scratch) {
    BwMatchItem *held = &matcher->items.at[item];
    if (!held->profile) {
        BwRecord record;
        bw_record_unpack(scratch, matcher->records[held->record].packed, &record);
        BwProfile *profile = bw_arena_alloc(arena, 1, sizeof *profile);
        *profile = bw_profile_of(arena, &record);
        held->profile = profile;
        bw_arena_clear(scratch);
    }
    return held->profile;
}

const BwProfile *bw_matcher_profile(BwMatcher *matcher, uint32_t item) {
    return profile_in(matcher, item, &matcher->arena, &matcher->scratch);
}

typedef struct {
    const BwMatcher *matcher;
    const bool *marks;
} Profiling;

static void make_profiles(void *context, BwSlice *slice) {
    const Profiling *profiling = context;
    for (size_t i = slice->start; i < slice->end; i++) {
        if (!profiling->marks || profiling->marks[i])
            profile_in(profiling->matcher, i, slice->arena, &slice->scratch);
    }
}

void bw_matcher_make_profiles(BwMatcher *matcher, const bool *marks) {
    bw_loop((BwLoop){matcher->items.count, BW_RECORD_GRAIN, make_profiles,
                     &(Profiling){matcher, marks}, .arena = &matcher->arena});
}

BwMatchItem *bw_matcher_leader(BwMatcher *matcher, uint32_t item) {
    return &matcher->items.at[bw_sets_find(matcher->sets, item)];
}

bool bw_matcher_parted(BwMatcher *matcher, uint32_t a, uint32_t b) {
    return bw_barriers_part(&matcher->barriers, bw_sets_find(matcher->sets, a),
                            bw_sets_find(matcher->sets, b));
}

bool bw_matcher_differ_in(BwMatcher *matcher, BwIdentifier by, uint32_t a, uint32_t b) {
    return bw_hashes_differ(bw_matcher_leader(matcher, a)->identifiers[by],
                            bw_matcher_leader(matcher, b)->identifiers[by]);
}

BwLikeness bw_matcher_likeness(BwMatcher *matcher, uint32_t a, uint32_t b) {
    return bw_likeness(bw_matcher_profile(matcher, a), bw_matcher_profile(matcher, b));
}

const char *bw_matcher_conflict(BwMatcher *matcher, uint32_t a, uint32_t b) {
    static const char *const CONFLICTS[BW_IDENTIFIER_COUNT] = {
        "the dblp keys differ", "the DOIs differ", "the PMIDs differ", "the arXiv ids differ"};
    if (bw_matcher_parted(matcher, a, b))
        return "a rule parts them";
    const uint64_t *ours = bw_matcher_leader(matcher, a)->identifiers;
    const uint64_t *theirs = bw_matcher_leader(matcher, b)->identifiers;
    for (size_t by = 0; by < BW_IDENTIFIER_COUNT; by++) {
        if (bw_hashes_differ(ours[by], theirs[by]))
            return CONFLICTS[by];
    }
    return NULL;
}

BwRecordPair bw_matcher_pair(const BwMatcher *matcher, uint32_t a, uint32_t b, const char *why) {
    return (BwRecordPair){matcher->items.at[a].record, matcher->items.at[b].record, why};
}

void bw_matcher_join(BwMatcher *matcher, uint32_t a, uint32_t b, const char *why) {
    BwMatchItem *kept = bw_matcher_leader(matcher, a);
    BwMatchItem *other = bw_matcher_leader(matcher, b);
    if (kept == other)
        return;
    if (other < kept) {
        kept = other;
        other = bw_matcher_leader(matcher, a);
    }
    BW_PUSH(matcher->weave->reasons, bw_matcher_pair(matcher, a, b, why));
    bw_barriers_join(&matcher->barriers, (uint32_t)(kept - matcher->items.at),
                     (uint32_t)(other - matcher->items.at));
    bw_sets_join(matcher->sets, a, b);
    const uint32_t next = kept->next;
    kept->next = other->next;
    other->next = next;
    for (size_t by = 0; by < BW_IDENTIFIER_COUNT; by++) {
        if (!kept->identifiers[by])
            kept->identifiers[by] = other->identifiers[by];
    }
}

void bw_matcher_link_versions(BwMatcher *matcher, uint32_t a, uint32_t b) {
    const bool is_first = matcher->items.at[a].is_preprint;
    BW_PUSH(matcher->weave->versions,
            bw_matcher_pair(matcher, is_first ? a : b, is_first ? b : a, NULL));
}

void bw_matcher_take_pairs(const BwMatcher *matcher, const BwKeys *of_records, BwKeys *pairs) {
    BwMap item_of = {0};
    for (size_t i = 0; i < matcher->items.count; i++)
        *bw_map_at(&item_of, matcher->items.at[i].record) = i;
    BW_EACH (pair, *of_records) {
        const uint64_t a = bw_map_get(&item_of, *pair >> 32);
        const uint64_t b = bw_map_get(&item_of, (uint32_t)*pair);
        BW_PUSH(*pairs, BW_MIN(a, b) << 32 | BW_MAX(a, b));
    }
    bw_map_free(&item_of);
}
