#include "identity/works/match.h"

#include "identity/works/matcher.h"

// More works than this under one identifier are told apart by their exact titles alone.
enum { MOST_RIVALS = 16 };

typedef struct {
    const BwMatcher *matcher;
    BwEntries order; // each record's hash and index
    // By record.
    BwMatchKeys *keys;
    bool *is_work;
} Collection;

static void find_identifiers(void *context, BwSlice *slice) {
    const Collection *all = context;
    for (size_t i = slice->start; i < slice->end; i++) {
        const BwStr packed = all->matcher->records[i].packed;
        BwRecord record;
        bw_record_unpack_fields(packed, &record);
        all->keys[i] = (BwMatchKeys){.hash = bw_hash(packed, 0)};
        all->order.at[i] = (BwEntry){all->keys[i].hash, i};
        all->is_work[i] = record.kind == BW_WORK;
        if (record.kind == BW_WORK && !all->matcher->options->no_merge)
            bw_keys_set_identifiers(&all->keys[i], &slice->scratch, &record);
    }
}

static void add_item(BwMatcher *matcher, uint32_t record, BwMatchKeys keys) {
    BwMatchItem item = {
        .record = record, .next = (uint32_t)matcher->items.count, .is_preprint = keys.is_preprint};
    memcpy(item.identifiers, keys.identifiers, sizeof item.identifiers);
    matcher->keys.at[matcher->keys.count++] = keys;
    matcher->items.at[matcher->items.count++] = item;
}

// Records with the same bytes are joined in `sets` at once, and only one of them becomes an item.
static void collect_items(BwMatcher *matcher, uint32_t *sets, size_t count) {
    Collection all = {matcher,
                      {bw_alloc(count, sizeof(BwEntry)), count, count},
                      bw_alloc(count, sizeof(BwMatchKeys)),
                      bw_alloc(count, sizeof(bool))};
    matcher->keys.at = bw_alloc(count, sizeof *matcher->keys.at);
    matcher->items.at = bw_alloc(count, sizeof *matcher->items.at);
    bw_loop((BwLoop){count, BW_RECORD_GRAIN, find_identifiers, .context = &all});
    bw_sort_entries(&all.order);
    for (size_t i = 0; i < count; i++) {
        const BwEntry *entry = &all.order.at[i];
        const uint32_t index = (uint32_t)entry->value;
        if (matcher->options->no_merge && all.is_work[index])
            continue;
        if (i && entry->key == entry[-1].key) {
            bw_sets_join(sets, index, (uint32_t)entry[-1].value);
            BW_PUSH(matcher->weave->reasons,
                    (BwRecordPair){(uint32_t)entry[-1].value, index, "they are the same record"});
        } else if (all.is_work[index])
            add_item(matcher, index, all.keys[index]);
    }
    free(all.keys);
    free(all.order.at);
    free(all.is_work);
}

// Whether two items are two works although they have an identifier of this kind in common.
static bool stay_apart(BwMatcher *matcher, BwIdentifier by, uint32_t a, uint32_t b) {
    if (bw_matcher_parted(matcher, a, b) || bw_matcher_differ_in(matcher, BW_BY_DBLP, a, b))
        return true;
    if (by == BW_BY_DBLP)
        return false;
    const BwProfile *ours = bw_matcher_profile(matcher, a);
    const BwProfile *theirs = bw_matcher_profile(matcher, b);
    if (by == BW_BY_ARXIV)
        return bw_matcher_conflict(matcher, a, b) ||
               (!ours->is_preprint && bw_compare_imprints(ours, theirs).objection);
    if (by == BW_BY_PMID && bw_matcher_differ_in(matcher, BW_BY_DOI, a, b))
        return bw_compare_titles(&ours->title, &theirs->title) < BW_TITLES_RESPELLED;
    return bw_matcher_differ_in(matcher, BW_BY_PMID, a, b) || bw_plainly_differ(ours, theirs);
}

static bool try_join(BwMatcher *matcher, BwIdentifier by, uint32_t a, uint32_t b) {
    static const char *const REASONS[BW_IDENTIFIER_COUNT] = {
        "they have the same dblp key", "they have the same DOI", "they have the same PMID",
        "they have the same arXiv id"};
    if (bw_matcher_leader(matcher, a) == bw_matcher_leader(matcher, b))
        return true;
    if (by == BW_BY_ARXIV && matcher->items.at[a].is_preprint != matcher->items.at[b].is_preprint) {
        bw_matcher_link_versions(matcher, a, b);
        return false;
    }
    if (stay_apart(matcher, by, a, b))
        return false;
    bw_matcher_join(matcher, a, b, REASONS[by]);
    return true;
}

static const char *rival_name(BwMatcher *matcher, uint32_t item, uint32_t rival) {
    if (bw_matcher_differ_in(matcher, BW_BY_DBLP, item, rival))
        return "another dblp record";
    if (bw_matcher_differ_in(matcher, BW_BY_PMID, item, rival))
        return "another PubMed record";
    return bw_matcher_likeness(matcher, item, rival).titles == BW_TITLES_EQUAL
               ? "another part of the book"
               : "a different title";
}

static void warn_of_shared_doi(BwMatcher *matcher, uint32_t item, uint32_t rival) {
    const BwSourceRecord *source = &matcher->records[matcher->items.at[item].record];
    const BwSourceRecord *other = &matcher->records[matcher->items.at[rival].record];
    BwRecord record;
    bw_record_unpack_fields(source->packed, &record);
    if (!bw_matcher_parted(matcher, item, rival) && !(source->is_lookup && other->is_lookup))
        bw_report(matcher->options->diag, BW_WARNING, source->place, "shared-doi",
                  "the DOI %.100s is also that of %s, at %.200s:%u; the two stay apart",
                  record.field[BW_DOI], rival_name(matcher, item, rival), other->place.file,
                  other->place.line);
}

static void join_run(BwMatcher *matcher, BwIdentifier by, const BwEntry *run, size_t count) {
    uint32_t rivals[MOST_RIVALS];
    size_t rival_count = 0;
    BwMap by_title = {0};
    // Records without a title come last, so that they never tie two titles together.
    for (size_t i = 0; i < 2 * count; i++) {
        const uint32_t item = (uint32_t)run[i % count].value;
        const char *title = bw_matcher_profile(matcher, item)->title.text.data;
        if (!*title != (i >= count))
            continue;
        uint64_t *namesake = bw_map_at(&by_title, bw_hash_text(title, 0));
        bool joined = *namesake && try_join(matcher, by, (uint32_t)*namesake - 1, item);
        for (size_t rival = 0;
             !joined && rival < rival_count &&
             (*title || rival_count == 1 || (by != BW_BY_DOI && by != BW_BY_PMID));
             rival++)
            joined = try_join(matcher, by, rivals[rival], item);
        if (!*namesake)
            *namesake = item + 1;
        if (!joined && rival_count && by == BW_BY_DOI)
            warn_of_shared_doi(matcher, item, rivals[0]);
        if (!joined && rival_count < MOST_RIVALS)
            rivals[rival_count++] = item;
    }
    bw_map_free(&by_title);
}

static void join_by_identifiers(BwMatcher *matcher) {
    for (BwIdentifier by = BW_BY_DBLP; by < BW_IDENTIFIER_COUNT; by++) {
        BwEntries keys = {0};
        for (size_t i = 0; i < matcher->keys.count; i++) {
            if (matcher->keys.at[i].identifiers[by])
                BW_PUSH(keys, (BwEntry){matcher->keys.at[i].identifiers[by], i});
        }
        bw_sort_entries(&keys);
        for (size_t start = 0, end = 0; start < keys.count; start = end) {
            end = bw_entries_run_end(&keys, start);
            if (end > start + 1)
                join_run(matcher, by, keys.at + start, end - start);
        }
        free(keys.at);
    }
}

uint32_t *bw_match_works(BwWeave *weave, const BwSourceRecord *records, size_t count,
                         const BwWeaveOptions *options) {
    uint32_t *sets = bw_sets_new(count);
    BwMatcher matcher = {.weave = weave, .records = records, .options = options};
    collect_items(&matcher, sets, count);
    matcher.sets = bw_sets_new(matcher.items.count);
    bw_match_by_rules(&matcher);
    join_by_identifiers(&matcher);
    if (matcher.items.count > 1)
        bw_match_alike(&matcher);
    for (uint32_t i = 0; i < matcher.items.count; i++)
        bw_sets_join(sets, matcher.items.at[i].record, bw_matcher_leader(&matcher, i)->record);
    bw_barriers_free(&matcher.barriers);
    bw_map_free(&matcher.discords);
    bw_arena_free(&matcher.arena);
    bw_arena_free(&matcher.scratch);
    free(matcher.items.at);
    free(matcher.keys.at);
    free(matcher.sets);
    return sets;
}
