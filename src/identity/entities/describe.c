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
    best.part[BW_ENTITY_IDS] = join_words(&resolver->weave->arena, &ids);
    best.part[BW_ENTITY_NODES] = join_words(&resolver->weave->arena, &nodes);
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

void bw_describe_entities(BwResolver *resolver) {
    BwWeave *weave = resolver->weave;
    BwEntries members = {0};
    BwEntries paths = {0};
    BW_VEC(BwEntries) members_of = {0}; // by entity
    BwIndexes to_rename = {0};
    for (uint32_t i = 0; i < resolver->count; i++)
        BW_PUSH(members, (BwEntry){bw_sets_find(resolver->sets, i), i});
    bw_sort_entries(&members);
    weave->entity_of =
        (BwIndexes){bw_alloc(resolver->count, sizeof(uint32_t)), resolver->count, resolver->count};
    for (size_t start = 0, end = 0; start < members.count; start = end) {
        end = bw_entries_run_end(&members, start);
        for (size_t i = start + BW_READ_AHEAD; i < BW_MIN(end + BW_READ_AHEAD, members.count); i++)
            bw_resolver_expect(resolver, members.at[i].value);
        bool has_other_names = false;
        BwEntity entity = summarize(resolver, members.at + start, end - start, &has_other_names);
        if (entity.kind == BW_JOURNAL && bw_meeting_tail(entity.part[BW_ENTITY_NAME]))
            has_other_names = true;
        // A minted IRI comes from the fullest name, so that it does not move with the majority.
        if (has_other_names && !bw_entity_is_citable(&entity)) {
            if (bw_public_iri(&resolver->scratch, &entity))
                bw_take_usual_name(resolver, members.at + start, end - start, &entity);
            else
                BW_PUSH(to_rename, (uint32_t)weave->entities.count);
        }
        if (!bw_entity_is_own(&entity)) {
            bw_name_entity(resolver, &entity, 0);
            BW_PUSH(paths,
                    (BwEntry){bw_hash_text(entity.part[BW_ENTITY_PATH], 0), weave->entities.count});
        }
        for (size_t i = start; i < end; i++)
            weave->entity_of.at[resolver->number[members.at[i].value] - 1] =
                (uint32_t)weave->entities.count;
        BW_PUSH(weave->entities, entity);
        BW_PUSH(members_of, (BwEntries){members.at + start, end - start, 0});
        BW_PUSH(weave->wanted_paths, bw_entity_is_own(&entity) ? 0 : BW_LAST(paths).key);
    }
    bw_settle_paths(resolver, members_of.at, &paths);
    BW_EACH (index, to_rename) {
        bw_take_usual_name(resolver, members_of.at[*index].at, members_of.at[*index].count,
                           &weave->entities.at[*index]);
        bw_arena_clear(&resolver->scratch);
    }
    free(to_rename.at);
    free(members_of.at);
    apply_preferred_names(resolver);
    free(members.at);
    free(paths.at);
}
