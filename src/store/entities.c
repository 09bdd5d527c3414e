// Resolves again the mentions that a change can reach: through a key that they share, or a path
// that two entities want.
#include "store/update.h"

#include "identity/entities/resolver.h"
#include "store/census.h"
#include "store/finding.h"
#include "store/rebuild.h"
#include "store/resolving.h"

typedef struct {
    BwUpdate *update;
    BwClosure reached; // mentions
    size_t followed;
    BwMap seen_keys;
    BwCensus old_census;
    BwCensus census;
    BwMentionKeys keys;
    BwKeys sought; // keys that are still to be looked up
    BwKeys candidates;
    BwKeys found;
    BwKeys former; // the entities of the removed and the reached mentions
} Reach;

static BwStr mention_of(const BwUpdate *update, uint64_t number) {
    return bw_change_item(update->after, BW_STORED_MENTIONS, (uint32_t)number);
}

static void file_keys(Reach *reach, const BwKeys *mentions, bool is_added) {
    BW_EACH (mention, *mentions)
        bw_file_mention(reach->update, (uint32_t)*mention,
                        is_added ? &reach->census : &reach->old_census, is_added, &reach->keys);
}

// Gives the entity that it was part of, or 0.
static uint32_t former_entity(Reach *reach, uint64_t mention) {
    return bw_store_lookup_one(reach->update->before, BW_ENTITY_OF, (uint32_t)mention,
                               &reach->found);
}

static bool is_filed_under(Reach *reach, BwPairTable table, uint64_t key, uint32_t mention) {
    if (table == BW_MENTIONS_BY_PATH)
        return bw_store_wanted_path(reach->update->before, former_entity(reach, mention)) == key;
    bw_find_mention_keys(reach->update, mention, &reach->census, &reach->keys);
    BW_EACH (filed, reach->keys.filed) {
        if (*filed == key)
            return true;
    }
    return false;
}

// Among millions of keys many share a short one. A stranger would bring all its namesakes along,
// and those more strangers, so each candidate is asked for its whole key.
static void follow_key(Reach *reach, BwPairTable table, uint64_t key) {
    if (!key || !bw_map_first_visit(&reach->seen_keys, key + table))
        return;
    bw_store_lookup(reach->update->after, table, bw_short_key(key), &reach->candidates);
    BW_EACH (other, reach->candidates) {
        if (!bw_map_get(&reach->reached.place, *other) &&
            is_filed_under(reach, table, key, (uint32_t)*other))
            bw_closure_add(&reach->reached, *other);
    }
}

static void follow_mention(Reach *reach, uint64_t mention) {
    bw_find_mention_keys(reach->update, (uint32_t)mention, &reach->census, &reach->keys);
    BW_EACH (key, reach->keys.sought)
        BW_PUSH(reach->sought, *key);

    const uint32_t number = former_entity(reach, mention);
    if (number)
        BW_PUSH(reach->former, number);
    follow_key(reach, BW_MENTIONS_BY_PATH, bw_store_wanted_path(reach->update->before, number));
}

// In waves, each sorted, so that the store is read in its own order.
static void follow_all(Reach *reach) {
    BwKeys wave = {0};
    do {
        for (wave.count = 0; reach->followed < reach->reached.items.count;)
            BW_PUSH(wave, reach->reached.items.at[reach->followed++]);
        bw_sort_keys(wave.at, wave.count);
        for (size_t i = 0; i < wave.count; i++) {
            if (i + BW_READ_AHEAD < wave.count)
                __builtin_prefetch(mention_of(reach->update, wave.at[i + BW_READ_AHEAD]).data);
            follow_mention(reach, wave.at[i]);
        }
        bw_keys_sort_unique(&reach->sought);
        BW_EACH (key, reach->sought)
            follow_key(reach, BW_MENTIONS_BY_KEY, *key);
        reach->sought.count = 0;
    } while (!bw_update_outgrows(reach->update, reach->reached.items.count, BW_MENTION_WEIGHT) &&
             reach->followed < reach->reached.items.count);
    free(wave.at);
}

static void file_member(BwUpdate *update, uint64_t mention, uint32_t entity, uint64_t wanted_path,
                        bool is_added) {
    bw_update_file(update, BW_ENTITY_OF, bw_pair((uint32_t)mention, entity), is_added);
    if (wanted_path)
        bw_update_file(update, BW_MENTIONS_BY_PATH,
                       bw_pair(bw_short_key(wanted_path), (uint32_t)mention), is_added);
}

static void resolve_reached(Reach *reach, BwWeave *weave) {
    bw_resolve_stored(reach->update, &reach->census, &reach->reached.items,
                      reach->update->load->settings->diag, weave);
}

// A new person most often wants the path of its own name. Following that at once saves a round.
static void follow_own_path(Reach *reach, uint64_t number) {
    BwEntity mention;
    bw_entity_unpack(mention_of(reach->update, number), &mention);
    if (mention.kind != BW_PERSON)
        return;
    BwArena *arena = &reach->keys.scratch;
    follow_key(reach, BW_MENTIONS_BY_PATH,
               bw_hash_text(bw_entity_path(arena, arena, &mention, 0), 0));
    bw_arena_clear(arena);
}

// Which path an entity wants is known only once it is resolved, so this goes on until nothing is
// added.
static void reach_affected(Reach *reach, BwWeave *weave) {
    BwUpdate *update = reach->update;
    BW_EACH (mention, update->mentions.removed) {
        const uint32_t number = former_entity(reach, *mention);
        file_member(update, *mention, number, bw_store_wanted_path(update->before, number), false);
    }
    BW_EACH (mention, update->mentions.removed)
        follow_mention(reach, *mention);
    BW_EACH (mention, update->mentions.added) {
        bw_closure_add(&reach->reached, *mention);
        follow_own_path(reach, *mention);
    }
    BW_EACH (mention, update->recounted) {
        if (bw_count_uses(update->after, (uint32_t)*mention, &reach->found))
            bw_closure_add(&reach->reached, *mention);
    }
    do {
        follow_all(reach);
        if (bw_update_has_stopped(update))
            return;
        resolve_reached(reach, weave);
        BW_EACH (path, weave->wanted_paths)
            follow_key(reach, BW_MENTIONS_BY_PATH, *path);
    } while (reach->followed < reach->reached.items.count);
}

// Whether a work with this mention maps to the same triples with entity `a` as with `b`. The work
// takes the entity's IRI, and its name too if the mention has none.
static bool link_alike(const BwEntity *a, const BwEntity *b, BwStr packed_mention) {
    BwEntity mention;
    bw_entity_unpack(packed_mention, &mention);
    const bool has_name = mention.kind != BW_PERSON || mention.part[BW_ENTITY_GIVEN] ||
                          mention.part[BW_ENTITY_FAMILY];
    return bw_same(a->part[BW_ENTITY_IRI], b->part[BW_ENTITY_IRI]) &&
           bw_entity_is_own(a) == bw_entity_is_own(b) &&
           (has_name || (bw_same(a->part[BW_ENTITY_NAME], b->part[BW_ENTITY_NAME]) &&
                         bw_same(a->part[BW_ENTITY_HOMONYM], b->part[BW_ENTITY_HOMONYM])));
}

static void file_members(Reach *reach, const BwWeave *weave, const BwKeys *numbers) {
    BwUpdate *update = reach->update;
    for (size_t i = 0; i < weave->entity_of.count; i++) {
        const uint64_t mention = reach->reached.items.at[i];
        const uint32_t index = weave->entity_of.at[i];
        const uint32_t old_number = former_entity(reach, mention);
        if (old_number == numbers->at[index])
            continue;
        file_member(update, mention, (uint32_t)numbers->at[index], weave->wanted_paths.at[index],
                    true);
        bw_file_member_words(update->after, (uint32_t)mention, (uint32_t)numbers->at[index],
                             &weave->entities.at[index], &reach->keys.scratch);
        bw_arena_clear(&reach->keys.scratch);
        if (!old_number)
            continue;
        BwEntity old;
        const uint64_t old_path = bw_store_entity(update->before, old_number, &old);
        file_member(update, mention, old_number, old_path, false);
        if (link_alike(&old, &weave->entities.at[index], mention_of(update, mention)))
            continue;
        bw_store_lookup(update->before, BW_MENTION_USES, (uint32_t)mention, &reach->found);
        BW_EACH (work, reach->found)
            BW_PUSH(update->relinked, *work);
    }
}

static uint64_t count_people(BwChange *view, const BwKeys *entities) {
    uint64_t count = 0;
    BW_EACH (number, *entities) {
        BwEntity entity;
        bw_store_entity(view, (uint32_t)*number, &entity);
        count += entity.kind == BW_PERSON;
    }
    return count;
}

// A name counts as a witness too, so all people in its bylines are reached.
static void reach_bylines(Reach *reach, const BwKeys *mentions) {
    BwUpdate *update = reach->update;
    BwArena arena = {0};
    BW_EACH (mention, *mentions) {
        BwStoredWork work;
        bw_store_work(
            update->after,
            bw_store_lookup_one(update->after, BW_MENTION_USES, (uint32_t)*mention, &reach->found),
            &arena, &work);
        BW_EACH (link, work.links) {
            BwEntity other;
            bw_entity_unpack(mention_of(update, *link), &other);
            if (*link && other.kind == BW_PERSON)
                bw_closure_add(&reach->reached, *link);
        }
        bw_arena_clear(&arena);
    }
    bw_arena_free(&arena);
}

// The mentions that stay, and whose names stand otherwise now. The caller frees them.
static BwKeys shifted_mentions(Reach *reach, const BwKeys *changed_tags) {
    const BwKeys tags =
        bw_shifted_tags(reach->update, &reach->old_census, &reach->census, changed_tags);
    BwKeys mentions = {0};
    BW_EACH (tag, tags) {
        bw_mentions_with_tag(reach->update, *tag, &reach->found);
        BW_EACH (mention, reach->found)
            BW_PUSH(mentions, *mention);
    }
    free(tags.at);
    return mentions;
}

// How a mention is filed depends on the census, so the shifted ones are filed anew.
static void file_mentions(Reach *reach) {
    BwUpdate *update = reach->update;
    const BwKeys tags = bw_update_census(update);
    reach->old_census = bw_stored_census(update->before);
    reach->census = bw_stored_census(update->after);
    const BwKeys shifted = shifted_mentions(reach, &tags);
    reach_bylines(reach, &shifted);
    file_keys(reach, &update->mentions.removed, false);
    file_keys(reach, &shifted, false);
    file_keys(reach, &shifted, true);
    file_keys(reach, &update->mentions.added, true);
    free(tags.at);
    free(shifted.at);
}

static BwDelta resolve_affected(Reach *reach) {
    BwWeave weave = {0};
    file_mentions(reach);
    reach_affected(reach, &weave);
    const BwKeys numbers = bw_intern_entities(reach->update->after, &weave);
    if (numbers.count)
        file_members(reach, &weave, &numbers);
    bw_weave_free(&weave);
    return bw_delta_between(reach->former, numbers);
}

static BwDelta resolve_all(Reach *reach) {
    const BwKeys tags = bw_update_census(reach->update);
    reach->census.counts.backing = reach->census.known.backing =
        bw_spill_backing(reach->update->load->settings->spill, BW_FOR_TABLES);
    BW_EACH (tag, tags)
        bw_census_add(&reach->census, *tag);
    free(tags.at);
    return (BwDelta){.added = bw_resolve_all_entities(reach->update, &reach->census)};
}

static void free_reach(Reach *reach) {
    bw_census_free(&reach->old_census);
    bw_census_free(&reach->census);
    bw_closure_free(&reach->reached);
    bw_map_free(&reach->seen_keys);
    bw_mention_keys_free(&reach->keys);
    free(reach->candidates.at);
    free(reach->found.at);
    free(reach->sought.at);
}

void bw_update_entities(BwUpdate *update) {
    Reach reach = {.update = update};
    update->entities = (update->is_rebuild ? resolve_all : resolve_affected)(&reach);
    update->head.counts.people += count_people(update->after, &update->entities.added) -
                                  count_people(update->after, &update->entities.removed);
    free_reach(&reach);
}

void bw_resolve_around(BwChange *view, BwSettings *settings, const BwKeys *mentions,
                       BwWeave *weave) {
    BwUpdate unchanged = {.load = &(BwLoad){.settings = settings}, .before = view, .after = view};
    Reach reach = {.update = &unchanged, .census = bw_stored_census(view)};
    BW_EACH (mention, *mentions)
        bw_closure_add(&reach.reached, *mention);
    follow_all(&reach);
    resolve_reached(&reach, weave);
    free(reach.former.at);
    free_reach(&reach);
}
