#include "identity/entities/resolver.h"

#include "identity/entities/journal_name.h"
#include "record/name.h"
#include "text/unicode.h"

static void collect_words(BwArena *arena, BwTexts *words, const char *text) {
    BwStr rest = bw_str(text);
    for (BwStr word; bw_str_split(&rest, " ", &word);) {
        if (!words->count || !bw_str_is(word, BW_LAST(*words)))
            BW_APPEND(arena, *words, bw_arena_str(arena, word));
    }
}

static const char *join_words(BwArena *arena, BwTexts *words) {
    BwBuffer text = {0};
    bw_texts_sort_unique(words);
    BW_EACH (word, *words)
        bw_put_format(&text, "%s%s", text.size ? " " : "", *word);
    return text.data ? bw_buffer_finish(&text, arena) : NULL;
}

// The entity has the fullest of its names.
static BwEntity summarize(BwResolver *resolver, const BwEntry *members, size_t count,
                          bool *has_other_names) {
    BwEntity best;
    BwEntity rest = {0};
    BwTexts ids = {0};
    BwTexts nodes = {0};
    bw_resolver_get(resolver, (uint32_t)members->value, &best);
    unsigned kinds = 0;
    for (size_t i = 0; i < count; i++) {
        BwEntity mention;
        bw_resolver_get(resolver, (uint32_t)members[i].value, &mention);
        const bool has_same_name = bw_same(mention.part[BW_ENTITY_NAME], best.part[BW_ENTITY_NAME]);
        const bool is_alike = has_same_name && mention.weight == best.weight &&
                              mention.kind == best.kind &&
                              bw_same(mention.part[BW_ENTITY_FAMILY], best.part[BW_ENTITY_FAMILY]);
        *has_other_names = *has_other_names || !has_same_name;
        if (!is_alike && bw_has_fuller_name(&mention, &best))
            best = mention;
        kinds |= 1U << mention.kind;
        collect_words(&resolver->scratch, &ids, mention.part[BW_ENTITY_IDS]);
        collect_words(&resolver->scratch, &nodes, mention.part[BW_ENTITY_NODES]);
        for (BwEntityPart part = 0; part < BW_ENTITY_COMPANY; part++) {
            if (mention.part[part] &&
                (!rest.part[part] || strcmp(mention.part[part], rest.part[part]) < 0))
                rest.part[part] = mention.part[part];
        }
    }
    for (BwEntityPart part = 0; part < BW_ENTITY_PART_COUNT && !bw_entity_is_own(&best); part++) {
        if (part < BW_ENTITY_NAME || part > BW_ENTITY_FAMILY)
            best.part[part] = rest.part[part];
    }
    if (best.kind == BW_PERSON && !resolver->claims[members->key].dblp)
        best.part[BW_ENTITY_DBLP] = NULL; // it is that of a disambiguation page
    best.part[BW_ENTITY_IDS] = join_words(resolver->arena, &ids);
    best.part[BW_ENTITY_NODES] = join_words(resolver->arena, &nodes);
    if (kinds & 1U << BW_GROUP)
        best.kind = BW_GROUP;
    else if (!bw_entity_is_own(&best))
        best.kind = (BwEntityKind)__builtin_ctz(kinds);
    return best;
}

// A preferred name changes what is shown, and neither the IRI nor any byline.
static void apply_preferred_names(BwResolver *resolver) {
    BwWeave *weave = resolver->weave;
    BW_EACH (entry, resolver->selected) {
        const BwSelector *selector = &resolver->options->rules->selectors.at[entry->key];
        BwEntity *entity =
            &weave->entities.at[weave->entity_of.at[resolver->number[entry->value] - 1]];
        if (selector->kind != BW_RULE_NAME || bw_entity_is_own(entity))
            continue;
        entity->part[BW_ENTITY_NAME] = bw_clean(&weave->arena, bw_str(selector->name));
        if (entity->kind != BW_PERSON)
            continue;
        BwName name = {0};
        bw_name_parse(&weave->arena, entity->part[BW_ENTITY_NAME], &name);
        entity->part[BW_ENTITY_NAME] = bw_name_display(&weave->arena, &name, false);
        entity->part[BW_ENTITY_GIVEN] = name.part[BW_GIVEN];
        entity->part[BW_ENTITY_FAMILY] = bw_name_family(&weave->arena, &name);
    }
}

typedef struct {
    BwEntries members;            // a set's leader and a mention, sorted
    BW_VEC(BwEntries) members_of; // by entity
} Description;

// It finds the entities that get their usual name only once the paths are settled.
static void describe(void *context, BwSlice *slice) {
    const Description *all = context;
    BwResolver *resolver = slice->state;
    const BwWeave *weave = resolver->weave;
    const BwEntry *last = all->members.at + all->members.count;
    for (size_t index = slice->start; index < slice->end; index++) {
        const BwEntries members = all->members_of.at[index];
        BW_EACH (member, members) {
            if (last - member > BW_READ_AHEAD)
                bw_resolver_expect(resolver, member[BW_READ_AHEAD].value);
            weave->entity_of.at[resolver->number[member->value] - 1] = (uint32_t)index;
        }
        bool has_other_names = false;
        BwEntity entity = summarize(resolver, members.at, members.count, &has_other_names);
        if (entity.kind == BW_JOURNAL && bw_meeting_tail(entity.part[BW_ENTITY_NAME]))
            has_other_names = true;
        // A minted IRI comes from the fullest name, so that it does not move with the majority.
        if (has_other_names && !bw_entity_is_citable(&entity)) {
            if (bw_public_iri(&resolver->scratch, &entity))
                bw_take_usual_name(resolver, members.at, members.count, &entity);
            else
                BW_PUSH(slice->found, (BwEntry){0, index});
        }
        if (!bw_entity_is_own(&entity))
            bw_name_entity(resolver, &entity, 0);
        weave->wanted_paths.at[index] =
            bw_entity_is_own(&entity) ? 0 : bw_hash_text(entity.part[BW_ENTITY_PATH], 0);
        weave->entities.at[index] = entity;
    }
}

static void list_members(BwResolver *resolver, Description *all) {
    BwEntries *members = &all->members;
    *members = (BwEntries){bw_resize(NULL, resolver->count, sizeof(BwEntry)), resolver->count, 0};
    for (uint32_t i = 0; i < resolver->count; i++)
        members->at[i] = (BwEntry){bw_sets_find(resolver->sets, i), i};
    bw_sort_entries(members);
    for (size_t start = 0, end = 0; start < members->count; start = end) {
        end = bw_entries_run_end(members, start);
        BW_PUSH(all->members_of, (BwEntries){members->at + start, end - start, 0});
    }
}

void bw_describe_entities(BwResolver *resolver) {
    BwWeave *weave = resolver->weave;
    Description all = {0};
    list_members(resolver, &all);
    const size_t count = all.members_of.count;
    weave->entity_of =
        (BwIndexes){bw_alloc(resolver->count, sizeof(uint32_t)), resolver->count, resolver->count};
    weave->entities.at = bw_resize(weave->entities.at, count, sizeof(BwEntity));
    weave->entities.count = weave->entities.capacity = count;
    weave->wanted_paths =
        (BwKeys){bw_resize(weave->wanted_paths.at, count, sizeof(uint64_t)), count, count};
    BwEntries to_rename = {0};
    bw_resolver_loop(resolver,
                     (BwLoop){count, BW_MENTION_GRAIN / 2, describe, &all, .found = &to_rename});
    BwEntries paths = {0};
    for (size_t i = 0; i < count; i++) {
        if (weave->wanted_paths.at[i])
            BW_PUSH(paths, (BwEntry){weave->wanted_paths.at[i], i});
    }
    bw_settle_paths(resolver, all.members_of.at, &paths);
    BW_EACH (entry, to_rename) {
        const BwEntries members = all.members_of.at[entry->value];
        bw_take_usual_name(resolver, members.at, members.count, &weave->entities.at[entry->value]);
        bw_arena_clear(&resolver->scratch);
    }
    apply_preferred_names(resolver);
    free(to_rename.at);
    free(all.members_of.at);
    free(all.members.at);
    free(paths.at);
}
