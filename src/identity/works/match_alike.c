// Matching by likeness, among the pairs that blocking gives.
#include "identity/works/matcher.h"

enum { MEMBERS_CHECKED = 6, WEAK = 256 };

typedef struct {
    BwMatcher *matcher;
    BwEntries edges; // the surest first; each value is a pair of items
    BwEntries near;
} Pairing;

static void compare(Pairing *pairing, uint64_t pair) {
    BwMatcher *matcher = pairing->matcher;
    const uint32_t a = (uint32_t)(pair >> 32);
    const uint32_t b = (uint32_t)pair;
    const bool may_be_versions =
        matcher->items.at[a].is_preprint != matcher->items.at[b].is_preprint;
    const char *conflict = bw_matcher_conflict(matcher, a, b);
    if (bw_sets_find(matcher->sets, a) == bw_sets_find(matcher->sets, b) ||
        (conflict && !may_be_versions && !matcher->options->finds_near_pairs))
        return;
    const BwLikeness likeness =
        bw_likeness(bw_matcher_profile(matcher, a), bw_matcher_profile(matcher, b));
    if (likeness.score && !conflict)
        BW_PUSH(pairing->edges,
                (BwEntry){(likeness.is_weak ? WEAK + 255U : 255U) - likeness.score, pair});
    else if (likeness.is_version)
        bw_matcher_link_versions(matcher, a, b);
    if (likeness.is_near && !likeness.is_version && matcher->options->finds_near_pairs)
        BW_PUSH(pairing->near, (BwEntry){pair, pair});
}

// A record that says little must not tie together two that contradict each other.
static bool sets_clash(BwMatcher *matcher, uint32_t a, uint32_t b) {
    if (bw_sets_find(matcher->sets, a) == bw_sets_find(matcher->sets, b))
        return false;
    if (bw_matcher_conflict(matcher, a, b))
        return true;
    uint32_t ours = a;
    for (int i = 0; i < MEMBERS_CHECKED && (!i || ours != a);
         i++, ours = matcher->items.at[ours].next) {
        uint32_t theirs = b;
        for (int j = 0; j < MEMBERS_CHECKED && (!j || theirs != b);
             j++, theirs = matcher->items.at[theirs].next) {
            const char *objection = bw_objection(bw_matcher_profile(matcher, ours),
                                                 bw_matcher_profile(matcher, theirs));
            // Two spellings of a venue may each fit a third, and not each other.
            if (objection &&
                !(strstr(objection, "venues") && bw_matcher_profile(matcher, a)->venue &&
                  bw_matcher_profile(matcher, b)->venue))
                return true;
        }
    }
    return false;
}

static bool is_alone(const BwMatcher *matcher, uint32_t item) {
    return matcher->items.at[item].next == item;
}

// Whether `a` and `b` cannot both be the work `from`. What fits only in part may fit a whole column
// of a journal, so there the two must be alike themselves.
static bool are_rivals(BwMatcher *matcher, uint32_t from, uint32_t a, uint32_t b, bool is_weak) {
    if (bw_sets_find(matcher->sets, a) == bw_sets_find(matcher->sets, b))
        return false;
    const BwProfile *profile = bw_matcher_profile(matcher, from);
    const BwLikeness likeness =
        bw_likeness(bw_matcher_profile(matcher, a), bw_matcher_profile(matcher, b));
    return bw_matcher_conflict(matcher, a, b) ||
           (is_weak && (!likeness.score || likeness.is_weak)) ||
           ((!profile->venue || !profile->year || !profile->first_page) && !likeness.score &&
            !(profile->venue && likeness.objection && strstr(likeness.objection, "venues")) &&
            sets_clash(matcher, a, b));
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
        // Two spellings that several records each confirm are two works.
        if (is_weak && !is_alone(matcher, a) && !is_alone(matcher, b))
            continue;
        if (!matcher->items.at[a].is_ambiguous && !matcher->items.at[b].is_ambiguous &&
            !sets_clash(matcher, a, b))
            bw_matcher_join(matcher, a, b,
                            "their titles and authors agree, and year and venue do not disagree");
    }
}

static void list_near_pairs(Pairing *pairing) {
    BwMatcher *matcher = pairing->matcher;
    BwMap listed = {0};
    bw_sort_entries(&pairing->near);
    BW_EACH (entry, pairing->near) {
        const uint32_t a = (uint32_t)(entry->value >> 32);
        const uint32_t b = (uint32_t)entry->value;
        const uint32_t first = bw_sets_find(matcher->sets, a);
        const uint32_t second = bw_sets_find(matcher->sets, b);
        if (first == second || bw_barriers_part(&matcher->barriers, first, second) ||
            !bw_map_first_visit(&listed,
                                (uint64_t)BW_MIN(first, second) << 32 | BW_MAX(first, second)))
            continue;
        const char *why = bw_either(
            bw_matcher_conflict(matcher, a, b),
            bw_likeness(bw_matcher_profile(matcher, a), bw_matcher_profile(matcher, b)).objection);
        BW_PUSH(matcher->weave->near_pairs,
                bw_matcher_pair(matcher, a, b, bw_either(why, "another record fits as well")));
    }
    bw_map_free(&listed);
}

static void take_given_pairs(const BwMatcher *matcher, BwKeys *pairs) {
    BwMap item_of = {0};
    for (size_t i = 0; i < matcher->items.count; i++)
        *bw_map_at(&item_of, matcher->items.at[i].record) = i;
    BW_EACH (pair, *matcher->options->pairs) {
        const uint64_t a = bw_map_get(&item_of, *pair >> 32);
        const uint64_t b = bw_map_get(&item_of, (uint32_t)*pair);
        BW_PUSH(*pairs, BW_MIN(a, b) << 32 | BW_MAX(a, b));
    }
    bw_map_free(&item_of);
}

static void find_pairs(BwMatcher *matcher, BwKeys *pairs) {
    bool is_needed = matcher->options->finds_near_pairs;
    BW_EACH (item, matcher->items)
        is_needed = is_needed || !item->dblp || item->is_preprint;
    if (!is_needed)
        return;
    for (uint32_t i = 0; i < matcher->items.count; i++)
        bw_keys_set_blocks(&matcher->keys.at[i], bw_matcher_profile(matcher, i));
    bw_candidate_pairs(matcher->keys.at, matcher->keys.count, matcher->options->finds_near_pairs,
                       pairs);
}

void bw_match_alike(BwMatcher *matcher) {
    Pairing pairing = {.matcher = matcher};
    BwKeys pairs = {0};
    if (matcher->options->pairs)
        take_given_pairs(matcher, &pairs);
    else
        find_pairs(matcher, &pairs);
    bw_keys_sort_unique(&pairs);
    BW_EACH (pair, pairs)
        compare(&pairing, *pair);
    bw_sort_entries(&pairing.edges);
    for (size_t start = 0, end = 0; start < pairing.edges.count; start = end) {
        end = bw_entries_run_end(&pairing.edges, start);
        join_tier(matcher, pairing.edges.at + start, end - start);
    }
    list_near_pairs(&pairing);

    free(pairing.edges.at);
    free(pairing.near.at);
    free(pairs.at);
}
