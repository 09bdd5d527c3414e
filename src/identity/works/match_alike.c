// Matching by likeness, among the pairs that blocking gives.
#include "identity/works/matcher.h"

enum { MEMBERS_CHECKED = 6, WEAK = BW_MOST_SCORE };

typedef struct {
    BwMatcher *matcher;
    BwKeys open;     // the pairs of items whose likeness matters
    BwEntries edges; // the surest first; each value is a pair of items
} Pairing;

typedef enum { NOT_COMPARED, IN_ACCORD, VENUES_DIFFER, CONTRADICTING } Discord;

static bool is_open(BwMatcher *matcher, uint32_t a, uint32_t b) {
    const bool may_be_versions =
        matcher->items.at[a].is_preprint != matcher->items.at[b].is_preprint;
    return bw_sets_find(matcher->sets, a) != bw_sets_find(matcher->sets, b) &&
           (may_be_versions || !bw_matcher_conflict(matcher, a, b));
}

// What is found has a pair as its value, and these in its key.
enum { TIER_BITS = 0xFFFF, HAS_SCORE = 1 << 16, IS_VERSION = 1 << 17 };

static void compare(void *context, BwSlice *slice) {
    const Pairing *pairing = context;
    const BwMatchItem *items = pairing->matcher->items.at;
    for (size_t i = slice->start; i < slice->end; i++) {
        const uint64_t pair = pairing->open.at[i];
        const BwLikeness likeness =
            bw_likeness(items[bw_first(pair)].profile, items[bw_second(pair)].profile);
        const unsigned tier =
            (likeness.is_weak ? WEAK : 0U) + (BW_MOST_SCORE - 1U - likeness.score);
        if (likeness.score || likeness.is_version)
            BW_PUSH(slice->found, (BwEntry){(likeness.score ? HAS_SCORE | tier : 0U) |
                                                (likeness.is_version ? IS_VERSION : 0U),
                                            pair});
    }
}

static void take_alike(void *context, BwSlice *slice) {
    Pairing *pairing = context;
    BwMatcher *matcher = pairing->matcher;
    BW_EACH (alike, slice->found) {
        const uint32_t a = bw_first(alike->value);
        const uint32_t b = bw_second(alike->value);
        if (alike->key & HAS_SCORE && !bw_matcher_conflict(matcher, a, b)) {
            BW_PUSH(pairing->edges, (BwEntry){alike->key & TIER_BITS, alike->value});
            *bw_map_at(&matcher->discords, alike->value) = IN_ACCORD;
        } else if (alike->key & IS_VERSION)
            bw_matcher_link_versions(matcher, a, b);
    }
}

static void compare_all(Pairing *pairing, const BwKeys *pairs) {
    BwMatcher *matcher = pairing->matcher;
    bool *is_compared = bw_alloc(matcher->items.count, sizeof *is_compared);
    BW_EACH (pair, *pairs) {
        if (!is_open(matcher, bw_first(*pair), bw_second(*pair)))
            continue;
        is_compared[bw_first(*pair)] = is_compared[bw_second(*pair)] = true;
        BW_PUSH(pairing->open, *pair);
    }
    bw_matcher_make_profiles(matcher, is_compared);
    bw_loop((BwLoop){pairing->open.count, BW_MENTION_GRAIN, compare, pairing, .take = take_alike});
    free(pairing->open.at);
    free(is_compared);
}

static Discord find_discord(const BwProfile *a, const BwProfile *b) {
    const BwLikeness likeness = bw_likeness(a, b);
    if (bw_wording_contradicts(&likeness))
        return CONTRADICTING;
    const BwImprintMatch imprints =
        likeness.titles == BW_TITLES_DIFFER ? bw_compare_imprints(a, b) : likeness.imprints;
    if (!imprints.objection)
        return IN_ACCORD;
    return imprints.only_venues_differ ? VENUES_DIFFER : CONTRADICTING;
}

static Discord discord_of(BwMatcher *matcher, uint32_t a, uint32_t b) {
    uint64_t *known = bw_map_at(&matcher->discords, bw_pair(BW_MIN(a, b), BW_MAX(a, b)));
    if (*known == NOT_COMPARED)
        *known = find_discord(bw_matcher_profile(matcher, a), bw_matcher_profile(matcher, b));
    return (Discord)*known;
}

// A record that says little must not tie together two that contradict each other.
static bool sets_clash(BwMatcher *matcher, uint32_t a, uint32_t b) {
    if (bw_sets_find(matcher->sets, a) == bw_sets_find(matcher->sets, b))
        return false;
    if (bw_matcher_conflict(matcher, a, b))
        return true;
    // Two spellings of a venue may each fit a third, and not each other.
    const bool have_venues =
        bw_matcher_profile(matcher, a)->venue && bw_matcher_profile(matcher, b)->venue;
    uint32_t ours = a;
    for (int i = 0; i < MEMBERS_CHECKED && (!i || ours != a);
         i++, ours = matcher->items.at[ours].next) {
        uint32_t theirs = b;
        for (int j = 0; j < MEMBERS_CHECKED && (!j || theirs != b);
             j++, theirs = matcher->items.at[theirs].next) {
            const Discord discord = discord_of(matcher, ours, theirs);
            if (discord == CONTRADICTING || (discord == VENUES_DIFFER && !have_venues))
                return true;
        }
    }
    return false;
}

static bool is_alone(const BwMatcher *matcher, uint32_t item) {
    return matcher->items.at[item].next == item;
}

// Whether they are one work beyond doubt, however their bylines are spelt.
static bool are_copies(const BwLikeness *likeness) {
    return likeness->score &&
           (likeness->titles >= BW_TITLES_FOOTNOTED || likeness->imprints.place >= BW_ON_PAGE);
}

// Whether `a` and `b` cannot both be the work `from`. What fits only in part may fit a whole column
// of a journal, so there the two must be copies of each other.
static bool are_rivals(BwMatcher *matcher, uint32_t from, uint32_t a, uint32_t b, bool is_weak) {
    if (bw_sets_find(matcher->sets, a) == bw_sets_find(matcher->sets, b))
        return false;
    if (bw_matcher_conflict(matcher, a, b))
        return true;
    const BwLikeness likeness = bw_matcher_likeness(matcher, a, b);
    if (are_copies(&likeness))
        return false;
    if (is_weak || bw_wording_contradicts(&likeness) ||
        (!likeness.score && likeness.titles <= BW_TITLES_NEAR))
        return true;
    const BwProfile *profile = bw_matcher_profile(matcher, from);
    const bool is_placed = profile->venue && profile->year && profile->pages.first;
    return !is_placed && !likeness.score && sets_clash(matcher, a, b);
}

// A set that fits two others equally well, which cannot both be it, joins neither.
static void join_tier(BwMatcher *matcher, const BwEntry *edges, size_t count) {
    const bool is_weak = edges->key >= WEAK;
    BwMap suitor = {0};
    for (size_t i = 0; i < 2 * count; i++) {
        const uint32_t from = (uint32_t)(edges[i / 2].value >> (i % 2 * 32));
        const uint32_t to = (uint32_t)(edges[i / 2].value >> (32 - i % 2 * 32));
        if (bw_sets_find(matcher->sets, from) == bw_sets_find(matcher->sets, to) ||
            sets_clash(matcher, from, to))
            continue;
        uint64_t *first = bw_map_at(&suitor, bw_sets_find(matcher->sets, from));
        if (!*first)
            *first = to + 1;
        else if (are_rivals(matcher, from, (uint32_t)*first - 1, to, is_weak))
            matcher->items.at[from].is_ambiguous = true;
    }
    bw_map_free(&suitor);
    for (size_t i = 0; i < count; i++) {
        const uint32_t a = (uint32_t)(edges[i].value >> 32);
        const uint32_t b = (uint32_t)edges[i].value;
        if (matcher->items.at[a].is_ambiguous || matcher->items.at[b].is_ambiguous ||
            bw_sets_find(matcher->sets, a) == bw_sets_find(matcher->sets, b))
            continue;
        const BwLikeness likeness = bw_matcher_likeness(matcher, a, b);
        // Two titles that several records each confirm are two works.
        const bool are_confirmed =
            !is_alone(matcher, a) && !is_alone(matcher, b) && likeness.imprints.place < BW_IN_ISSUE;
        if ((are_copies(&likeness) || !are_confirmed) && !sets_clash(matcher, a, b))
            bw_matcher_join(matcher, a, b, bw_likeness_reason(&matcher->weave->arena, &likeness));
    }
}

static void find_blocks(void *context, BwSlice *slice) {
    const BwMatcher *matcher = context;
    for (size_t i = slice->start; i < slice->end; i++)
        bw_keys_set_blocks(&matcher->keys.at[i], matcher->items.at[i].profile);
}

static void find_pairs(BwMatcher *matcher, BwKeys *pairs) {
    bool is_needed = matcher->options->finds_near_pairs;
    BW_EACH (item, matcher->items)
        is_needed = is_needed || !item->identifiers[BW_BY_DBLP] || item->is_preprint;
    if (!is_needed)
        return;
    bw_matcher_make_profiles(matcher, NULL);
    bw_loop((BwLoop){matcher->items.count, BW_MENTION_GRAIN, find_blocks, .context = matcher});
    bw_candidate_pairs(matcher->keys.at, matcher->keys.count, matcher->options->finds_near_pairs,
                       pairs);
}

void bw_match_alike(BwMatcher *matcher) {
    Pairing pairing = {.matcher = matcher};
    BwKeys pairs = {0};
    if (matcher->options->pairs)
        bw_matcher_take_pairs(matcher, matcher->options->pairs, &pairs);
    else
        find_pairs(matcher, &pairs);
    bw_keys_sort_unique(&pairs);
    compare_all(&pairing, &pairs);
    bw_sort_entries(&pairing.edges);
    for (size_t start = 0, end = 0; start < pairing.edges.count; start = end) {
        end = bw_entries_run_end(&pairing.edges, start);
        join_tier(matcher, pairing.edges.at + start, end - start);
    }
    if (matcher->options->finds_near_pairs)
        bw_list_near_works(matcher, &pairs);
    free(pairing.edges.at);
    free(pairs.at);
}
