#include "store/resolving.h"

#include "identity/entities/resolver.h"
#include "identity/works/match.h"

BwMatchKeys bw_stored_match_keys(BwChange *view, uint32_t record) {
    const BwStr bytes = bw_change_item(view, BW_STORED_KEYS, record);
    BwMatchKeys keys = {0};
    memcpy(&keys, bytes.data, BW_MIN(bytes.size, sizeof keys));
    return keys;
}

void bw_find_hard_keys(BwChange *view, BwRules *rules, uint32_t record, BwArena *scratch,
                       BwEntries *found) {
    const BwMatchKeys keys = bw_stored_match_keys(view, record);
    found->count = 0;
    bw_rules_select_record(rules, scratch, bw_change_item(view, BW_STORED_RECORDS, record), 0,
                           found);
    BW_EACH (entry, *found)
        entry->key = bw_rule_key(rules, entry->key);
    for (size_t i = 0; i < BW_IDENTIFIER_COUNT; i++) {
        if (keys.identifiers[i])
            BW_PUSH(*found, (BwEntry){keys.identifiers[i], 0});
    }
}

static size_t profile_index(BwComparer *comparer, uint32_t number) {
    uint64_t *place = bw_map_at(&comparer->numbers, number);
    if (!*place) {
        BwRecord record;
        bw_record_unpack(&comparer->scratch,
                         bw_change_item(comparer->view, BW_STORED_RECORDS, number), &record);
        BW_APPEND(&comparer->arena, comparer->profiles, bw_profile_of(&comparer->arena, &record));
        *place = comparer->profiles.count;
        bw_arena_clear(&comparer->scratch);
    }
    return *place - 1;
}

bool bw_records_are_alike(BwComparer *comparer, uint64_t pair) {
    // The matcher compares them in the order of their hashes.
    if (bw_stored_match_keys(comparer->view, bw_first(pair)).hash >
        bw_stored_match_keys(comparer->view, bw_second(pair)).hash)
        pair = bw_pair(bw_second(pair), bw_first(pair));
    const size_t a = profile_index(comparer, bw_first(pair));
    const size_t b = profile_index(comparer, bw_second(pair));
    const BwLikeness likeness = bw_likeness(&comparer->profiles.at[a], &comparer->profiles.at[b]);
    return likeness.score || likeness.is_version;
}

void bw_comparer_free(BwComparer *comparer) {
    bw_map_free(&comparer->numbers);
    bw_arena_free(&comparer->arena);
    bw_arena_free(&comparer->scratch);
    *comparer = (BwComparer){.view = comparer->view};
}

void bw_stored_block_pairs(BwChange *view, const BwKeys *records, uint64_t block, BwKeys *pairs) {
    BW_VEC(BwMatchKeys) keys = {0};
    BwEntries members = {0};
    BW_EACH (record, *records) {
        BW_PUSH(keys, bw_stored_match_keys(view, (uint32_t)*record));
        for (size_t i = 0; i < BW_MOST_BLOCKS; i++) {
            if (BW_LAST(keys).blocks[i] == block)
                BW_PUSH(members, (BwEntry){0, keys.count - 1});
        }
    }
    const size_t start = pairs->count;
    bw_block_pairs(keys.at, members, false, pairs);
    for (size_t i = start; i < pairs->count; i++)
        pairs->at[i] = bw_pair((uint32_t)records->at[bw_first(pairs->at[i])],
                               (uint32_t)records->at[bw_second(pairs->at[i])]);
    free(keys.at);
    free(members.at);
}

static void pack_mention(const void *mentions, size_t index, BwBuffer *out) {
    bw_put_str(out, bw_interner_get(mentions, (uint32_t)index + 1));
}

static uint32_t stored_number(const BwKeys *numbers, uint32_t mention) {
    return mention ? (uint32_t)numbers->at[mention - 1] : 0;
}

BwKeys bw_intern_works(BwChange *change, BwWeave *weave, const BwKeys *records) {
    bw_weave_mentions(weave);
    const BwKeys numbers =
        bw_change_intern_all(change, BW_STORED_MENTIONS, bw_interner_count(&weave->mentions),
                             pack_mention, &weave->mentions);
    BW_EACH (link, weave->links)
        *link = stored_number(&numbers, *link);
    BW_EACH (member, weave->members)
        *member = (uint32_t)records->at[*member];
    BwKeys works = {0};
    BwBuffer scratch = {0};
    BW_EACH (work, weave->works) {
        work->own_mention = stored_number(&numbers, work->own_mention);
        const BwStoredWork stored = {
            *work,
            {weave->members.at + work->first_member, work->member_count, 0},
            {weave->links.at + work->first_link, work->link_count, 0}};
        BW_PUSH(works, bw_store_intern_work(change, &stored, &scratch));
    }
    free(scratch.data);
    free(numbers.at);
    return works;
}

static void pack_entity(const void *context, size_t index, BwBuffer *out) {
    const BwWeave *weave = context;
    bw_pack_stored_entity(out, &weave->entities.at[index], weave->wanted_paths.at[index]);
}

BwKeys bw_intern_entities(BwChange *change, const BwWeave *weave) {
    return bw_change_intern_all(change, BW_STORED_ENTITIES, weave->entities.count, pack_entity,
                                weave);
}

uint32_t bw_count_uses(BwChange *view, uint32_t mention, BwKeys *scratch) {
    BwEntity entity;
    bw_entity_unpack(bw_change_item(view, BW_STORED_MENTIONS, mention), &entity);
    if (!bw_counts_uses(&entity))
        return 0;
    bw_store_lookup(view, BW_MENTION_USES, mention, scratch);
    return (uint32_t)scratch->count;
}

void bw_resolve_stored(BwUpdate *update, BwCensus *census, const BwKeys *mentions, BwDiag *diag,
                       BwWeave *weave) {
    const BwWeave next = {.mentions = weave->mentions, .uses = weave->uses};
    weave->mentions = (BwInterner){0};
    weave->uses = (BwIndexes){0};
    bw_weave_free(weave);
    *weave = next;
    BwKeys scratch = {0};
    for (size_t i = bw_interner_count(&weave->mentions); i < mentions->count; i++) {
        const uint32_t mention = (uint32_t)mentions->at[i];
        bw_intern(&weave->mentions, bw_change_item(update->after, BW_STORED_MENTIONS, mention));
        BW_PUSH(weave->uses, bw_count_uses(update->after, mention, &scratch));
    }
    free(scratch.at);
    BwSettings *settings = update->load->settings;
    bw_resolve_mentions(weave,
                        &(BwWeaveOptions){.finds_near_pairs = settings->options.finds_near_pairs,
                                          .rules = &settings->rules,
                                          .census = census,
                                          .diag = diag});
}

void bw_find_mention_keys(BwUpdate *update, uint32_t mention, BwCensus *census,
                          BwMentionKeys *keys) {
    BwEntity entity;
    bw_entity_unpack(bw_change_item(update->after, BW_STORED_MENTIONS, mention), &entity);
    bw_mention_keys(keys, &entity, &update->load->settings->rules, census);
}

void bw_file_mention(BwUpdate *update, uint32_t mention, BwCensus *census, bool is_added,
                     BwMentionKeys *keys) {
    bw_find_mention_keys(update, mention, census, keys);
    BW_EACH (key, keys->filed)
        bw_update_file(update, BW_MENTIONS_BY_KEY, bw_pair(bw_short_key(*key), mention), is_added);
}
