// The path and the IRI of each entity.
#include "base/minted.h"
#include "identity/common/mint.h"
#include "identity/entities/evidence.h"
#include "identity/entities/resolver.h"
#include "text/unicode.h"

const char *bw_public_iri(BwArena *arena, const BwEntity *entity) {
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
    // These kinds share a folder with others, whose paths they must not take.
    const bool is_salted = entity->kind == BW_BOOK || entity->kind == BW_CITED ||
                           (entity->kind == BW_CONFERENCE && !dblp);
    const uint64_t hash = bw_hash_text(
        *text ? text : bw_either(bw_public_iri(scratch, entity), entity->part[BW_ENTITY_NODES]),
        is_salted ? entity->kind + salt : salt);
    return bw_mint_path(arena, folder, text, 7, hash);
}

void bw_name_entity(BwResolver *resolver, BwEntity *entity, uint64_t salt) {
    BwArena *arena = resolver->arena;
    const char *iri = bw_public_iri(arena, entity);
    entity->part[BW_ENTITY_PATH] = bw_entity_path(arena, &resolver->scratch, entity, salt);
    entity->part[BW_ENTITY_IRI] = iri ? iri : bw_mint_iri(arena, entity->part[BW_ENTITY_PATH]);
    bw_arena_clear(&resolver->scratch);
}

// Those with a minted IRI come first, and of those the shortest name.
static uint64_t rank_in_clash(BwArena *scratch, const BwEntity *entity) {
    enum { LONGEST = 127, HASH_BITS = 56 };
    const char *name = entity->part[BW_ENTITY_NAME];
    const char *iri = entity->part[BW_ENTITY_IRI];
    if (!bw_starts(iri, BW_DEFAULT_BASE))
        return (uint64_t)(LONGEST + 1) << HASH_BITS | bw_hash_text(iri, 0) >> (64 - HASH_BITS);
    const uint64_t length = BW_MIN(bw_str(name).size, (size_t)LONGEST);
    return length << HASH_BITS | bw_hash_text(bw_fold(scratch, name), 0) >> (64 - HASH_BITS);
}

// What a person is told from namesakes by: the first paper, which later ones leave as it is.
static uint64_t first_paper(const BwResolver *resolver, BwEntries members) {
    BwEntry first = {UINT64_MAX, UINT64_MAX};
    BW_EACH (member, members) {
        BwEntity mention;
        bw_resolver_get(resolver, (uint32_t)member->value, &mention);
        const BwEvidence evidence = bw_evidence_of(&mention);
        const BwEntry paper = {evidence.year ? (uint64_t)evidence.year : UINT64_MAX - 1,
                               evidence.paper};
        if (paper.key < first.key || (paper.key == first.key && paper.value < first.value))
            first = paper;
    }
    return first.value;
}

static bool has_full_name(const BwResolver *resolver, BwEntries members) {
    BW_EACH (member, members) {
        BwEntity mention;
        bw_resolver_get(resolver, (uint32_t)member->value, &mention);
        if (bw_tag_is_full(bw_evidence_of(&mention).tag))
            return true;
    }
    return false;
}

// People with the very same name. One who has most papers under a full name keeps the path that the
// name alone would have; else nobody has it, so that it cannot pass from one of them to another.
static void settle_namesakes(BwResolver *resolver, const BwEntries *members_of, BwEntries twins,
                             bool are_first) {
    size_t papers = 0;
    BW_EACH (twin, twins)
        papers += members_of[twin->value].count;
    BwMap taken = {0};
    BW_EACH (twin, twins) {
        const BwEntries members = members_of[twin->value];
        BwEntity *entity = &resolver->weave->entities.at[twin->value];

        if (members.count * 2 > papers && has_full_name(resolver, members)) {
            bw_name_entity(resolver, entity, are_first ? 0 : twin->key);
            continue;
        }
        uint64_t salt = bw_combine(twin->key, first_paper(resolver, members));
        while (!bw_map_first_visit(&taken, salt)) // that paper has two of them
            salt++;
        bw_name_entity(resolver, entity, salt);
    }
    bw_map_free(&taken);
}

static void settle_clash(BwResolver *resolver, const BwEntries *members_of, BwEntries clash) {
    enum { SALT_OF_TWIN = 16 };
    BwEntity *entities = resolver->weave->entities.at;
    BW_EACH (entry, clash)
        entry->key = rank_in_clash(&resolver->scratch, &entities[entry->value]);
    bw_sort_entries(&clash);
    for (size_t start = 0, end = 0; start < clash.count; start = end) {
        end = bw_entries_run_end(&clash, start);
        if (end > start + 1 && entities[clash.at[start].value].kind == BW_PERSON) {
            settle_namesakes(resolver, members_of, (BwEntries){clash.at + start, end - start, 0},
                             !start);
            continue;
        }
        for (size_t i = BW_MAX(start, 1U); i < end; i++)
            bw_name_entity(resolver, &entities[clash.at[i].value],
                           clash.at[i].key + (i - start) * SALT_OF_TWIN);
    }
}

void bw_settle_paths(BwResolver *resolver, const BwEntries *members_of, BwEntries *paths) {
    bw_sort_entries(paths);
    for (size_t start = 0, end = 0; start < paths->count; start = end) {
        end = bw_entries_run_end(paths, start);
        if (end > start + 1)
            settle_clash(resolver, members_of, (BwEntries){paths->at + start, end - start, 0});
    }
}
