// Merges again the records that a change can reach: through an identifier, a rule, a likeness, or
// a path that two works want.
#include "store/update.h"

#include "identity/common/mint.h"
#include "identity/works/match.h"
#include "identity/works/near_pairs.h"
#include "store/finding.h"
#include "store/rebuild.h"
#include "store/resolving.h"

typedef struct {
    BwUpdate *update;
    BwClosure reached; // records
    size_t followed;   // how many of those have had their links followed
    BwKeys pairs;      // the alike ones, as indexes in `reached`
    BwMap seen_keys;
    BwMap seen_paths;
    BwMap verdicts; // a pair of records to 1 if they are unlike, or 2
    BwComparer comparer;
    BwMap blocks; // a blocking key to its index + 1 in `block_list`
    BW_VEC(BwKeys) block_list;
    BwMap places; // a record to its index + 1 in `place_list`
    BW_VEC(BwPlace) place_list;
    BwMap sources; // an id to its index + 1, or 0 once its places are known
    BwKeys found;
    BwArena arena;
    BwArena scratch;
} Reach;

static BwMatchKeys keys_of(const BwUpdate *update, uint64_t record) {
    return bw_stored_match_keys(update->after, (uint32_t)record);
}

// The records after the first `known` have no keys yet.
typedef struct {
    BwUpdate *update;
    uint32_t known;
} Keying;

static void give_records(void *context, BwSlice *slice) {
    const Keying *keying = context;
    for (size_t i = slice->start; i < slice->end; i++)
        BW_PUSH(slice->given, bw_stored_record(keying->update, keying->known + i + 1));
}

// Each record that was given makes way for its keys. What is found is a phrase and its record.
static void find_keys(void *context, BwSlice *slice) {
    const Keying *keying = context;
    BwArena arena = {0};
    for (size_t i = slice->start; i < slice->end; i++) {
        BwStr *given = &slice->given.at[i - slice->start];
        BwMatchKeys *keys = bw_arena_alloc(&slice->scratch, 1, sizeof *keys);
        BwRecord record;
        keys->hash = bw_hash(*given, 0);
        bw_record_unpack(&arena, *given, &record);
        *given = (BwStr){(const char *)keys, sizeof *keys};
        if (record.kind == BW_WORK) {
            const BwProfile profile = bw_profile_of(&arena, &record);
            uint64_t phrases[BW_MOST_WIDER_KEYS];
            bw_keys_set_identifiers(keys, &arena, &record);
            bw_keys_set_blocks(keys, &profile);
            for (size_t j = 0, count = bw_wider_keys(&profile, phrases); j < count; j++)
                BW_PUSH(slice->found, (BwEntry){phrases[j], keying->known + i + 1});
        }
        bw_arena_clear(&arena);
    }
    bw_arena_free(&arena);
}

static void store_keys(void *context, BwSlice *slice) {
    BwChange *after = ((const Keying *)context)->update->after;
    BW_EACH (keys, slice->given)
        bw_change_append(after, BW_STORED_KEYS, *keys);
    BW_EACH (phrase, slice->found)
        bw_change_put(after, BW_RECORDS_BY_PHRASE,
                      bw_pair(bw_short_key(phrase->key), (uint32_t)phrase->value));
}

static void add_missing_keys(BwUpdate *update) {
    Keying keying = {update, bw_change_item_count(update->after, BW_STORED_KEYS)};
    bw_loop((BwLoop){bw_change_item_count(update->after, BW_STORED_RECORDS) - keying.known,
                     BW_RECORD_GRAIN, find_keys, &keying, store_keys, .give = give_records});
}

static void find_hard_keys(Reach *reach, uint64_t record, BwEntries *found) {
    bw_find_hard_keys(reach->update->after, &reach->update->load->settings->rules, (uint32_t)record,
                      &reach->scratch, found);
}

static void file_keys(Reach *reach, const BwKeys *records, bool is_added) {
    BwEntries hard = {0};
    BW_EACH (record, *records) {
        const BwMatchKeys keys = keys_of(reach->update, *record);
        find_hard_keys(reach, *record, &hard);
        BW_EACH (entry, hard)
            bw_update_file(reach->update, BW_RECORDS_BY_KEY,
                           bw_pair(bw_short_key(entry->key), (uint32_t)*record), is_added);
        for (size_t i = 0; i < BW_MOST_BLOCKS; i++) {
            if (keys.blocks[i])
                bw_update_file(reach->update, BW_RECORDS_BY_BLOCK,
                               bw_pair(bw_short_key(keys.blocks[i]), (uint32_t)*record), is_added);
        }
    }
    free(hard.at);
}

// The pairs of records that a block compares, each both ways round. The caller frees them.
static BwKeys pairs_in_block(Reach *reach, BwChange *view, uint64_t block) {
    BwKeys pairs = {0};
    bw_store_lookup(view, BW_RECORDS_BY_BLOCK, bw_short_key(block), &reach->found);
    bw_stored_block_pairs(reach->update->after, &reach->found, block, &pairs);
    for (size_t i = 0, count = pairs.count; i < count; i++) {
        const uint64_t pair = pairs.at[i];
        BW_PUSH(pairs, bw_pair(bw_second(pair), bw_first(pair)));
    }
    return pairs;
}

static bool are_alike(Reach *reach, uint64_t pair) {
    const uint64_t reversed = bw_pair(bw_second(pair), bw_first(pair));
    uint64_t *verdict = bw_map_at(&reach->verdicts, BW_MIN(pair, reversed));
    if (!*verdict)
        *verdict = bw_records_are_alike(&reach->comparer, pair) ? 2 : 1;
    return *verdict == 2;
}

static void add_if_alive(Reach *reach, uint32_t record) {
    if (bw_store_lookup_one(reach->update->after, BW_RECORD_SOURCES, record, &reach->found))
        bw_closure_add(&reach->reached, record);
}

static void follow_hard_keys(Reach *reach, uint64_t record) {
    BwEntries hard = {0};
    find_hard_keys(reach, record, &hard);
    BW_EACH (entry, hard) {
        if (!bw_map_first_visit(&reach->seen_keys, entry->key))
            continue;
        bw_store_lookup(reach->update->after, BW_RECORDS_BY_KEY, bw_short_key(entry->key),
                        &reach->found);
        BW_EACH (other, reach->found)
            bw_closure_add(&reach->reached, *other);
    }
    free(hard.at);
}

// A record that comes or goes also changes which of its neighbours are compared with each other.
static void seed(Reach *reach, const BwKeys *records) {
    BW_EACH (record, *records) {
        const BwMatchKeys keys = keys_of(reach->update, *record);
        add_if_alive(reach, (uint32_t)*record);
        follow_hard_keys(reach, *record);
        for (size_t i = 0; i < BW_MOST_BLOCKS; i++) {
            if (!keys.blocks[i] || !bw_map_first_visit(&reach->seen_keys, ~keys.blocks[i]))
                continue;
            const BwKeys before = pairs_in_block(reach, reach->update->before, keys.blocks[i]);
            const BwDelta change = bw_delta_between(
                before, pairs_in_block(reach, reach->update->after, keys.blocks[i]));
            for (size_t side = 0; side < 2; side++) {
                const BwKeys pairs = side ? change.added : change.removed;
                BW_EACH (pair, pairs) {
                    if (are_alike(reach, *pair))
                        add_if_alive(reach, bw_first(*pair));
                }
                free(pairs.at);
            }
        }
    }
}

static void follow_block(Reach *reach, uint32_t index, uint64_t block) {
    uint64_t *place = bw_map_at(&reach->blocks, block);
    if (!*place) {
        BW_APPEND(&reach->arena, reach->block_list,
                  pairs_in_block(reach, reach->update->after, block));
        bw_keys_sort_unique(&BW_LAST(reach->block_list));
        *place = reach->block_list.count;
    }
    const BwKeys pairs = reach->block_list.at[*place - 1];
    const uint32_t record = (uint32_t)reach->reached.items.at[index];
    for (size_t i = bw_keys_lower_bound(&pairs, bw_pair(record, 0));
         i < pairs.count && bw_first(pairs.at[i]) == record; i++) {
        if (are_alike(reach, pairs.at[i]))
            BW_PUSH(reach->pairs,
                    bw_pair(index, bw_closure_add(&reach->reached, bw_second(pairs.at[i]))));
    }
}

static void follow_links(Reach *reach) {
    for (; reach->followed < reach->reached.items.count; reach->followed++) {
        const uint64_t record = reach->reached.items.at[reach->followed];
        const BwMatchKeys keys = keys_of(reach->update, record);
        follow_hard_keys(reach, record);
        for (size_t i = 0; i < BW_MOST_BLOCKS; i++) {
            if (keys.blocks[i])
                follow_block(reach, (uint32_t)reach->followed, keys.blocks[i]);
        }
    }
}

static void follow_path(Reach *reach, const char *path) {
    if (!path || !bw_map_first_visit(&reach->seen_paths, bw_wanted_path_hash(path)))
        return;
    BwKeys works = {0};
    bw_store_lookup(reach->update->before, BW_WORKS_BY_NAME,
                    bw_short_key(bw_wanted_path_hash(path)), &works);
    BW_EACH (number, works) {
        BwStoredWork work;
        bw_store_work(reach->update->before, (uint32_t)*number, &reach->arena, &work);
        BW_EACH (member, work.members)
            add_if_alive(reach, *member);
    }
    free(works.at);
}

// The works that the removed and the reached records were part of. The caller frees them.
static BwKeys former_works(Reach *reach) {
    BwKeys works = {0};
    const BwKeys lists[] = {reach->update->records.removed, reach->reached.items};
    for (size_t i = 0; i < BW_COUNT(lists); i++) {
        BW_EACH (record, lists[i]) {
            const uint32_t work = bw_store_lookup_one(reach->update->before, BW_WORK_OF,
                                                      (uint32_t)*record, &reach->found);
            if (work)
                BW_PUSH(works, work);
        }
    }
    bw_keys_sort_unique(&works);
    return works;
}

static BwPlace place_of(Reach *reach, uint32_t record) {
    BwUpdate *update = reach->update;
    uint64_t *number =
        bw_map_get(&reach->places, record)
            ? NULL
            : bw_map_at(&reach->sources, bw_store_lookup_one(update->after, BW_RECORD_SOURCES,
                                                             record, &reach->found));
    if (number && *number) {
        BwStoredSource *source = &update->sources->at[*number - 1];
        *number = 0;
        bw_store_open_source(update->before, &update->load->set.arena, source, NULL);
        BW_EACH (entry, source->entries) {
            BW_PUSH(reach->place_list, entry->place);
            *bw_map_at(&reach->places, entry->resolved) = reach->place_list.count;
        }
    }
    const uint64_t place = bw_map_get(&reach->places, record);
    return place ? reach->place_list.at[place - 1] : bw_in_file(NULL);
}

// Finding the places reads whole sources, and only warnings need them.
static void weave_reached(Reach *reach, BwWeave *weave, BwDiag *diag, bool with_places) {
    BW_VEC(BwSourceRecord) records = {0};
    BW_EACH (record, reach->reached.items)
        BW_PUSH(records,
                (BwSourceRecord){bw_stored_record(reach->update, *record),
                                 with_places ? place_of(reach, (uint32_t)*record) : bw_in_file(""),
                                 0, false});
    bw_weave_works(weave, records.at, records.count,
                   &(BwWeaveOptions){.rules = &reach->update->load->settings->rules,
                                     .pairs = &reach->pairs,
                                     .diag = diag});
    free(records.at);
}

// Which path a work wants is known only once it is merged, so this goes on until nothing is added.
static void reach_affected(Reach *reach, BwWeave *weave) {
    seed(reach, &reach->update->records.removed);
    seed(reach, &reach->update->records.added);
    BwDiag heard = {0};
    do {
        follow_links(reach);
        if (bw_update_outgrows(reach->update, reach->reached.items.count, BW_RECORD_WEIGHT))
            return;
        bw_weave_free(weave);
        heard = (BwDiag){0};
        weave_reached(reach, weave, &heard, false);
        const BwKeys former = former_works(reach);
        BW_EACH (number, former) {
            BwStoredWork work;
            bw_store_work(reach->update->before, (uint32_t)*number, &reach->arena, &work);
            follow_path(reach, work.work.path);
        }
        free(former.at);
        BW_EACH (work, weave->works)
            follow_path(reach, work->path);
    } while (reach->followed < reach->reached.items.count);
    if (!heard.count[BW_WARNING] && !heard.count[BW_ERROR])
        return;
    bw_weave_free(weave);
    weave_reached(reach, weave, reach->update->load->settings->diag, true);
}

static BwDelta reweave_affected(Reach *reach) {
    BwWeave weave = {0};
    reach_affected(reach, &weave);
    const BwDelta works = bw_delta_between(
        former_works(reach), bw_intern_works(reach->update->after, &weave, &reach->reached.items));
    bw_weave_free(&weave);
    return works;
}

// Marks its mentions in `is_touched`.
static void file_work(Reach *reach, uint32_t number, bool is_added, bool *is_touched) {
    BwUpdate *update = reach->update;
    BwStoredWork stored;
    bw_store_work(update->after, number, &reach->scratch, &stored);
    const BwWork *work = &stored.work;
    BW_EACH (member, stored.members)
        bw_update_file(update, BW_WORK_OF, bw_pair(*member, number), is_added);
    for (size_t i = 0; i <= stored.links.count; i++) {
        const uint32_t mention = i < stored.links.count ? stored.links.at[i] : work->own_mention;
        if (!mention)
            continue;
        bw_update_file(update, BW_MENTION_USES, bw_pair(mention, number), is_added);
        is_touched[mention] = true;
    }
    if (work->kind == BW_PREAMBLE)
        bw_update_file(update, BW_WORKS_BY_NAME, bw_pair(BW_PREAMBLE_KEY, number), is_added);
    if (work->kind == BW_WORK) {
        bw_update_file(update, BW_WORKS_BY_NAME,
                       bw_pair(bw_short_key(bw_hash_text(work->iri, 0)), number), is_added);
        bw_update_file(update, BW_WORKS_BY_NAME,
                       bw_pair(bw_short_key(bw_wanted_path_hash(work->path)), number), is_added);
        if (is_added)
            bw_file_work_words(update->after, number, &stored, &reach->scratch);
        if (is_added)
            update->head.counts.works++;
        else
            update->head.counts.works--;
    }
    bw_arena_clear(&reach->scratch);
}

static void free_reach(Reach *reach) {
    BwMap *const maps[] = {&reach->seen_keys, &reach->seen_paths, &reach->verdicts,
                           &reach->blocks,    &reach->places,     &reach->sources};
    for (size_t i = 0; i < BW_COUNT(maps); i++)
        bw_map_free(maps[i]);
    BW_EACH (pairs, reach->block_list)
        free(pairs->at);
    bw_comparer_free(&reach->comparer);
    bw_closure_free(&reach->reached);
    free(reach->pairs.at);
    free(reach->place_list.at);
    free(reach->found.at);
    bw_arena_free(&reach->arena);
    bw_arena_free(&reach->scratch);
}

void bw_update_works(BwUpdate *update) {
    Reach reach = {.update = update, .comparer.view = update->after};
    for (size_t i = 0; i < update->sources->count; i++)
        *bw_map_at(&reach.sources, update->sources->at[i].id) = i + 1;
    add_missing_keys(update);
    file_keys(&reach, &update->records.removed, false);
    file_keys(&reach, &update->records.added, true);
    update->works = update->is_rebuild ? (BwDelta){.added = bw_weave_all_works(update)}
                                       : reweave_affected(&reach);
    const uint32_t last_mention = bw_change_item_count(update->after, BW_STORED_MENTIONS);
    bool *is_touched = bw_alloc((size_t)last_mention + 1, sizeof *is_touched);
    BW_EACH (work, update->works.removed)
        file_work(&reach, (uint32_t)*work, false, is_touched);
    BW_EACH (work, update->works.added)
        file_work(&reach, (uint32_t)*work, true, is_touched);
    BwKeys mentions = bw_keys_of_marks(is_touched, last_mention);
    free(is_touched);
    for (size_t i = 0; i < mentions.count && !update->is_rebuild; i++)
        BW_PUSH(update->recounted, mentions.at[i]);
    update->mentions = bw_delta_of(update, BW_MENTION_USES, &mentions);
    free_reach(&reach);
}
