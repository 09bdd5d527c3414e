#include "identity/weave.h"

#include "identity/common/mint.h"
#include "identity/entities/mention.h"
#include "identity/entities/resolve.h"
#include "identity/ruled_people.h"
#include "identity/works/complete.h"
#include "identity/works/merge.h"
#include "identity/works/ruled.h"

// Lists each set's records together, sets in order of first appearance.
static void group_members(BwWeave *weave, uint32_t *sets, size_t count) {
    BwEntries order = {0};
    for (uint32_t i = 0; i < count; i++)
        BW_PUSH(order, (BwEntry){bw_sets_find(sets, i), i});
    bw_sort_entries(&order);
    for (size_t start = 0, end = 0; start < order.count; start = end) {
        end = bw_entries_run_end(&order, start);
        BW_PUSH(weave->works, (BwWork){.is_merged = end - start > 1,
                                       .first_member = (uint32_t)start,
                                       .member_count = (uint32_t)(end - start)});
    }
    BW_EACH (entry, order)
        BW_PUSH(weave->members, (uint32_t)entry->value);
    free(order.at);
}

// Puts the IRIs of each work's other versions into its record.
static void link_versions(BwWeave *weave) {
    uint32_t *work_of = bw_weave_work_of(weave);
    BwEntries links = {0};
    BW_EACH (pair, weave->versions) {
        if (work_of[pair->a] == work_of[pair->b] || !weave->works.at[work_of[pair->a]].iri ||
            !weave->works.at[work_of[pair->b]].iri)
            continue;
        BW_PUSH(links, (BwEntry){work_of[pair->a], (uint64_t)work_of[pair->b] * 2});
        BW_PUSH(links, (BwEntry){work_of[pair->b], (uint64_t)work_of[pair->a] * 2 + 1});
    }
    bw_sort_entries(&links);
    BwArena scratch = {0};
    for (size_t start = 0, end = 0; start < links.count; start = end) {
        BwWork *work = &weave->works.at[links.at[start].key];
        BwRecord record;
        bw_record_unpack(&scratch, work->packed, &record);
        for (; end < links.count && links.at[end].key == links.at[start].key; end++)
            BW_APPEND(&scratch, record.list[BW_PUBLISHED_AS + links.at[end].value % 2],
                      weave->works.at[links.at[end].value / 2].iri);
        bw_record_finish(&scratch, &record);
        work->packed = bw_record_pack_into(&weave->arena, &record);
        bw_arena_clear(&scratch);
    }
    bw_arena_free(&scratch);
    free(links.at);
    free(work_of);
}

typedef struct {
    const BwWeave *weave;
    const BwSourceRecord *records;
    const bool *gives_way;
} Merging;

static void merge_members(void *context, BwSlice *slice) {
    const Merging *merging = context;
    const BwSourceRecord *records = merging->records;
    const bool *gives_way = merging->gives_way;
    for (size_t index = slice->start; index < slice->end; index++) {
        BwWork *work = &merging->weave->works.at[index];
        uint32_t *members = merging->weave->members.at + work->first_member;
        bool are_equals = true;
        for (size_t i = 0; i < work->member_count; i++)
            are_equals = are_equals && !records[members[i]].is_lookup &&
                         !(gives_way && gives_way[members[i]]);
        work->packed =
            are_equals
                ? bw_merge_records(slice->arena, records, members, work->member_count)
                : bw_merge_unequals(slice->arena, records, gives_way, members, work->member_count);
    }
}

void bw_weave_works(BwWeave *weave, const BwSourceRecord *records, size_t count,
                    const BwWeaveOptions *options) {
    const BwSourceRecords all = {(BwSourceRecord *)records, count, 0};
    uint32_t *sets = bw_match_with_rules(weave, records, count, options);
    bool *gives_way =
        options->prefers_published ? bw_join_published(weave, all, sets, options->diag) : NULL;
    group_members(weave, sets, count);
    bw_loop((BwLoop){weave->works.count, BW_RECORD_GRAIN, merge_members,
                     &(Merging){weave, records, gives_way}, .arena = &weave->arena});
    free(sets);
    free(gives_way);
    bw_mint_works(weave, options);
    if (count && records[count - 1].is_lookup)
        bw_drop_unused_preambles(weave, records);
    if (weave->versions.count)
        link_versions(weave);
    bw_find_ruled_bylines(weave, all, options->rules);
}

// The mentions of some works: one string for each slot, and then one for the work itself.
typedef struct {
    BwBuffer packed;
    BwMap titles;
} Mentioned;

static void add_mention(BwSlice *slice, const BwEntity *mention) {
    BwBuffer *packed = &((Mentioned *)slice->state)->packed;
    const size_t start = packed->size;
    if (mention)
        bw_entity_pack(packed, mention);
    bw_slice_add_string(slice, packed, start);
}

static void find_mentions(void *context, BwSlice *slice) {
    const BwWeave *weave = context;
    Mentioned *mentioned = slice->state;
    BwArena *arena = &slice->scratch;
    mentioned->packed.size = 0;
    for (size_t i = slice->start; i < slice->end; i++) {
        BwWork *work = &weave->works.at[i];
        BwRecord record;
        bw_record_unpack(arena, work->packed, &record);
        record.iri = work->iri;
        const BwMentions mentions = bw_mentions_of(arena, &mentioned->titles, &record);
        work->link_count = (uint32_t)mentions.count;
        BW_EACH (mention, mentions)
            add_mention(slice, bw_ruled_mention(weave, work, arena, *mention));
        add_mention(slice,
                    work->kind == BW_WORK ? bw_mention_of_own(arena, &record, work->path) : NULL);
        bw_arena_clear(arena);
    }
}

static void intern_mentions(void *context, BwSlice *slice) {
    BwWeave *weave = context;
    bw_slice_intern(slice, ((const Mentioned *)slice->state)->packed.data, &weave->mentions);
    const BwEntry *next = slice->found.at;
    for (size_t i = slice->start; i < slice->end; i++) {
        BwWork *work = &weave->works.at[i];
        work->first_link = (uint32_t)weave->links.count;
        for (size_t slot = 0; slot < work->link_count; slot++)
            BW_PUSH(weave->links, (uint32_t)next[slot].value);
        work->own_mention = (uint32_t)next[work->link_count].value;
        next += work->link_count + 1;
    }
}

static void free_mentioned(void *state) {
    Mentioned *mentioned = state;
    free(mentioned->packed.data);
    bw_map_free(&mentioned->titles);
}

void bw_weave_mentions(BwWeave *weave) {
    enum { GRAIN = BW_RECORD_GRAIN / 4 };
    bw_loop((BwLoop){weave->works.count, GRAIN, find_mentions, weave, intern_mentions,
                     .state_size = sizeof(Mentioned), .end = free_mentioned});
}

static void count_uses(BwWeave *weave) {
    const size_t count = bw_interner_count(&weave->mentions);
    weave->uses = (BwIndexes){bw_alloc(count, sizeof(uint32_t)), count, count};
    uint32_t *last_user = bw_alloc(count + 1, sizeof *last_user); // a work's index + 1
    for (uint32_t i = 0; i < weave->works.count; i++) {
        const BwWork *work = &weave->works.at[i];
        for (size_t slot = 0; slot < work->link_count; slot++) {
            const uint32_t mention = weave->links.at[work->first_link + slot];
            if (mention && last_user[mention] != i + 1)
                weave->uses.at[mention - 1]++;
            last_user[mention] = i + 1;
        }
    }
    free(last_user);
}

void bw_weave_entities(BwWeave *weave, const BwWeaveOptions *options) {
    bw_weave_mentions(weave);
    count_uses(weave);
    bw_resolve_mentions(weave, options);
}

void bw_apply_links(BwArena *arena, BwRecord *record,
                    const BwEntity *(*entity_at)(const void *context, size_t slot),
                    const void *context) {
    const BwLinkSlots slots = bw_record_links(arena, record);
    BwName *name = record->names.at;
    for (size_t i = 0; i < slots.count; i++) {
        const BwEntity *entity = entity_at(context, i);
        if (entity)
            *slots.at[i] = entity->part[BW_ENTITY_IRI];
        if (entity && i == BW_LINK_VOLUME)
            record->volume_is_own = bw_entity_is_own(entity);
        if (!name || name == record->names.at + record->names.count || slots.at[i] != &name->link)
            continue;
        // dblp's older records list only the IRIs of their authors.
        if (entity && bw_name_is_blank(name)) {
            bw_name_parse_display(arena, entity->part[BW_ENTITY_NAME], name);
            name->part[BW_HOMONYM] =
                bw_name_is_blank(name) ? NULL : entity->part[BW_ENTITY_HOMONYM];
        }
        name++;
    }
}

typedef struct {
    const BwWeave *weave;
    const uint32_t *links;
    size_t count; // fewer than the record's slots only in a damaged store
} Links;

static const BwEntity *linked_entity(const void *context, size_t slot) {
    const Links *links = context;
    return slot < links->count && links->links[slot]
               ? &links->weave->entities.at[links->weave->entity_of.at[links->links[slot] - 1]]
               : NULL;
}

void bw_weave_record(const BwWeave *weave, const BwWork *work, BwArena *arena, BwRecord *record) {
    bw_record_unpack(arena, work->packed, record);
    record->iri = work->iri;
    if (!weave->entity_of.count)
        return;
    const Links links = {weave, weave->links.at + work->first_link, work->link_count};
    // The entities lie scattered. Asked for all at once, their cache misses overlap.
    for (size_t slot = 0; slot < work->link_count; slot++) {
        const BwEntity *entity = linked_entity(&links, slot);
        if (entity)
            __builtin_prefetch(entity->part[BW_ENTITY_IRI]);
    }
    bw_apply_links(arena, record, linked_entity, &links);
}

void bw_weave_replace(BwWeave *weave, BwWork *work, const BwRecord *record) {
    work->packed = bw_record_pack_into(&weave->arena, record);
    work->kind = record->kind;
}

void bw_weave_forget_entities(BwWeave *weave) {
    bw_interner_free(&weave->mentions);
    free(weave->uses.at);
    free(weave->entity_of.at);
    weave->mentions = (BwInterner){0};
    weave->uses = weave->entity_of = (BwIndexes){0};
    weave->links.count = weave->entities.count = 0;
    weave->wanted_paths.count = weave->person_reasons.count = 0;
    BW_EACH (work, weave->works)
        work->link_count = work->own_mention = 0;
}

void bw_weave_free(BwWeave *weave) {
    bw_arena_free(&weave->arena);
    bw_interner_free(&weave->mentions);
    free(weave->works.at);
    free(weave->members.at);
    free(weave->links.at);
    free(weave->uses.at);
    free(weave->entity_of.at);
    free(weave->entities.at);
    free(weave->wanted_paths.at);
    free(weave->reasons.at);
    free(weave->person_reasons.at);
    free(weave->versions.at);
    free(weave->ruled_bylines.at);
    free(weave->near_pairs.at);
    *weave = (BwWeave){0};
}
