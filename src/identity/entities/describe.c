#include "identity/entities/resolver.h"

#include "base/minted.h"
#include "identity/common/mint.h"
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
    best.part[BW_ENTITY_IDS] = join_words(&resolver->weave->arena, &ids);
    best.part[BW_ENTITY_NODES] = join_words(&resolver->weave->arena, &nodes);
    if (kinds & 1U << BW_GROUP)
        best.kind = BW_GROUP;
    else if (!bw_entity_is_own(&best))
        best.kind = (BwEntityKind)__builtin_ctz(kinds);
    return best;
}

static const char *public_iri(BwArena *arena, const BwEntity *entity) {
    const char *const *part = entity->part;
    if (part[BW_ENTITY_DBLP])
        return part[BW_ENTITY_DBLP];
    if (part[BW_ENTITY_IDS])
        return bw_arena_copy(arena, part[BW_ENTITY_IDS], strcspn(part[BW_ENTITY_IDS], " "));
    BwStr nodes = bw_str(entity->kind == BW_CITED ? part[BW_ENTITY_NODES] : NULL);
    for (BwStr node; bw_str_split(&nodes, " ", &node);) {
        if (!bw_str_starts(node, "_:") && !bw_minted_path(node))
            return bw_arena_str(arena, node);
    }
    return NULL;
}

// A person's path has only the first given name, so that it outlasts a middle name's arrival.
static const char *slug_text(BwArena *arena, const BwEntity *entity) {
    if (entity->kind != BW_PERSON || !entity->part[BW_ENTITY_FAMILY])
        return bw_mention_name_key(arena, entity);
    BwBuffer text = {0};
    bw_put_folded(&text, entity->part[BW_ENTITY_GIVEN]);
    text.size = strcspn(bw_buffer_text(&text), " ");
    bw_put_char(&text, ' ');
    bw_put_folded(&text, entity->part[BW_ENTITY_FAMILY]);
    if (entity->part[BW_ENTITY_HOMONYM])
        bw_put_format(&text, " %s", entity->part[BW_ENTITY_HOMONYM]);
    return bw_buffer_finish(&text, arena);
}

const char *bw_entity_path(BwArena *arena, BwArena *scratch, const BwEntity *entity,
                           uint64_t salt) {
    static const char *const FOLDERS[] = {[BW_CLASS_PERSON] = "person/",
                                          [BW_CLASS_ORGANIZATION] = "org/",
                                          [BW_CLASS_PERIODICAL] = "venue/",
                                          [BW_CLASS_WORK] = "venue/"};
    const char *folder = entity->kind == BW_CITED ? "pub/" : FOLDERS[bw_entity_class(entity)];
    const char *dblp = entity->part[BW_ENTITY_DBLP];
    // A dblp stream keeps its page when a better name for it turns up.
    const bool is_stream = (entity->kind == BW_JOURNAL || entity->kind == BW_CONFERENCE) && dblp;
    const char *text = is_stream ? bw_fold(scratch, strchr(dblp + strlen("https://dblp.org/"), '/'))
                                 : slug_text(scratch, entity);
    const uint64_t hash = bw_hash_text(
        *text ? text : bw_either(public_iri(scratch, entity), entity->part[BW_ENTITY_NODES]),
        entity->kind == BW_BOOK || entity->kind == BW_CITED ? entity->kind + salt : salt);
    return bw_mint_path(arena, folder, text, 7, hash);
}

static void name_entity(BwResolver *resolver, BwEntity *entity, uint64_t salt) {
    BwArena *arena = &resolver->weave->arena;
    const char *iri = public_iri(arena, entity);
    entity->part[BW_ENTITY_PATH] = bw_entity_path(arena, &resolver->scratch, entity, salt);
    entity->part[BW_ENTITY_IRI] = iri ? iri : bw_mint_iri(arena, entity->part[BW_ENTITY_PATH]);
    bw_arena_clear(&resolver->scratch);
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

// Of entities that would share a path, one without a public IRI keeps it; the others' paths take in
// what sets them apart.
static void settle_paths(BwResolver *resolver, BwEntries *paths) {
    BwEntity *entities = resolver->weave->entities.at;
    bw_sort_entries(paths);
    for (size_t start = 0, end = 0; start < paths->count; start = end) {
        end = bw_entries_run_end(paths, start);
        BwEntries clash = {paths->at + start, end - start, 0};
        if (clash.count == 1)
            continue;
        BW_EACH (entry, clash) {
            const BwEntity *entity = &entities[entry->value];
            const bool is_minted = bw_starts(entity->part[BW_ENTITY_IRI], BW_DEFAULT_BASE);
            const uint64_t hash =
                bw_hash_text(is_minted ? bw_fold(&resolver->scratch, entity->part[BW_ENTITY_NAME])
                                       : entity->part[BW_ENTITY_IRI],
                             0);
            entry->key =
                (uint64_t)!is_minted << 63 |
                (is_minted ? BW_MIN(bw_str(entity->part[BW_ENTITY_NAME]).size, (size_t)127) << 56
                           : 0) |
                hash >> 8;
        }
        bw_sort_entries(&clash);
        for (size_t i = 1, twins = 0; i < clash.count; i++) {
            twins = clash.at[i].key == clash.at[i - 1].key ? twins + 1 : 0;
            name_entity(resolver, &entities[clash.at[i].value], clash.at[i].key + twins * 16);
        }
    }
}

void bw_describe_entities(BwResolver *resolver) {
    BwWeave *weave = resolver->weave;
    BwEntries members = {0};
    BwEntries paths = {0};
    BwKeys to_rename = {0}; // an entity, and where its members start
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
        // A minted IRI comes from the fullest name, so that it does not move with the majority.
        if (has_other_names && !bw_entity_is_citable(&entity)) {
            if (public_iri(&resolver->scratch, &entity))
                bw_take_usual_name(resolver, members.at + start, end - start, &entity);
            else
                BW_PUSH(to_rename, bw_pair((uint32_t)weave->entities.count, (uint32_t)start));
        }
        if (!bw_entity_is_own(&entity)) {
            name_entity(resolver, &entity, 0);
            BW_PUSH(paths,
                    (BwEntry){bw_hash_text(entity.part[BW_ENTITY_PATH], 0), weave->entities.count});
        }
        for (size_t i = start; i < end; i++)
            weave->entity_of.at[resolver->number[members.at[i].value] - 1] =
                (uint32_t)weave->entities.count;
        BW_PUSH(weave->entities, entity);
        BW_PUSH(weave->wanted_paths, bw_entity_is_own(&entity) ? 0 : BW_LAST(paths).key);
    }
    settle_paths(resolver, &paths);
    BW_EACH (pair, to_rename) {
        const size_t start = bw_second(*pair);
        bw_take_usual_name(resolver, members.at + start,
                           bw_entries_run_end(&members, start) - start,
                           &weave->entities.at[bw_first(*pair)]);
        bw_arena_clear(&resolver->scratch);
    }
    free(to_rename.at);
    apply_preferred_names(resolver);
    free(members.at);
    free(paths.at);
}
