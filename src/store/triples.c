// Maps what has gone as it was mapped before, and what has come; the store counts the difference.
#include "store/update.h"

#include "corpus/passthrough.h"
#include "graph/storage.h"
#include "mapping/to_rdf/run.h"
#include "store/finding.h"
#include "store/linked.h"
#include "store/outline.h"

enum { UNUSED = 1 }; // since a map has 0 for a key that it lacks

// The store before or after the change, and the triples that are taken from or given to it.
typedef struct {
    BwUpdate *update;
    BwChange *view;
    bool is_after;
    BwMemoryGraph *graph;
    librdf_model *model;
    BwMapper mapper;
    BwOutliner *outliner;
    BwMap *editors; // a key to UNUSED plus the number of works that name that editor
    BwKeys *nodes;  // those that the mapped works give an alias
    BwAliases aliases;
    BwMap known_nodes; // of those that several works name
    BwMap known_works;
    const BwMap *source_numbers; // an id to its index + 1

    BwArena scratch;
    BwKeys found;
} Side;

// An editor comes with the first work that names it, and goes with the last.
static bool wants_editor(void *context, uint64_t key) {
    Side *side = context;
    uint64_t *count = bw_map_at(side->editors, key);
    if (!*count) {
        BwStr stored = bw_change_value(side->update->before, BW_STORED_EDITORS, key);
        *count = bw_unpack_number(&stored) + UNUSED;
    }
    if (side->is_after) {
        ++*count;
        const bool is_first_use = *count == UNUSED + 1;
        return is_first_use;
    }
    --*count;
    const bool was_last_use = *count <= UNUSED;
    return was_last_use;
}

static void store_editors(BwChange *after, const BwMap *editors) {
    BwBuffer value = {0};
    for (size_t i = 0; i < editors->capacity; i++) {
        const BwEntry *slot = &editors->slots[i];
        value.size = 0;
        if (slot->value > UNUSED)
            bw_pack_number(&value, slot->value - UNUSED);
        if (slot->key)
            bw_change_set(after, BW_STORED_EDITORS, slot->key, bw_buffer_str(&value));
    }
    free(value.data);
}

static BwTexts files_of(Side *side, uint64_t work, BwArena *arena) {
    BwTexts iris = {0};
    BwStoredWork stored;
    bw_store_work(side->view, (uint32_t)work, arena, &stored);
    BW_EACH (member, stored.members) {
        bw_store_lookup(side->view, BW_RECORD_SOURCES, *member, &side->found);
        BW_EACH (id, side->found) {
            const uint64_t number = bw_map_get(side->source_numbers, *id);
            const char *iri =
                number ? bw_source_iri(arena, &side->update->sources->at[number - 1]) : NULL;
            if (iri)
                BW_APPEND(arena, iris, iri);
        }
    }
    bw_texts_sort_unique(&iris);
    return iris;
}

// A work may stay as it is while one of its records comes to another source, or leaves one.
static void relink_refiled(BwUpdate *update) {
    BwKeys before = {0};
    BwKeys after = {0};
    bw_keys_sort_unique(&update->refiled);
    BW_EACH (record, update->refiled) {
        bw_store_lookup(update->before, BW_RECORD_SOURCES, (uint32_t)*record, &before);
        bw_store_lookup(update->after, BW_RECORD_SOURCES, (uint32_t)*record, &after);
        if (!before.count || (before.count == after.count &&
                              !memcmp(before.at, after.at, before.count * sizeof *before.at)))
            continue;
        BW_PUSH(update->relinked,
                bw_store_lookup_one(update->before, BW_WORK_OF, (uint32_t)*record, &before));
    }
    free(before.at);
    free(after.at);
}

// Links a work, and files what a store keeps about it beside its triples.
static BwRecord *take_work(Side *side, uint32_t number, BwArena *arena) {
    BwKeys *nodes = side->nodes;
    BwRecord *record = bw_arena_take(arena, sizeof *record);
    const size_t start = nodes->count;
    const char *path = bw_linked_record(side->view, number, arena, record);
    bw_outline_work(side->outliner, number, path, record, side->is_after);
    bw_record_aliased_nodes(arena, record, nodes);
    for (size_t i = start; i < nodes->count; i++)
        bw_update_file(side->update, BW_WORKS_BY_ALIAS, bw_pair(bw_short_key(nodes->at[i]), number),
                       side->is_after);
    if (side->update->is_rebuild)
        nodes->count = 0;
    if (side->update->head.provenance)
        record->derived_from = files_of(side, number, arena);
    return record;
}

// An editor goes with the last work that names it, which no run can foresee.
static void map_removed_works(Side *side, const BwKeys *works) {
    for (size_t i = 0; i < works->count && !bw_update_has_stopped(side->update); i++)
        bw_map_record(&side->mapper,
                      take_work(side, (uint32_t)works->at[i], &side->mapper.nodes.arena));
}

static void map_added_works(Side *side, const BwKeys *works) {
    BwMapRun *run = bw_map_run_begin(&side->mapper, bw_map_record_item, NULL);
    for (size_t i = 0; i < works->count && !bw_update_has_stopped(side->update); i++) {
        const uint32_t number = (uint32_t)works->at[i];
        bw_map_run_add(run, take_work(side, number, bw_map_run_arena(run)),
                       bw_change_item(side->view, BW_STORED_WORKS, number).size);
        bw_report_progress(side->update->load->settings, "works mapped", i + 1);
    }
    bw_map_run_end(run);
}

static void map_entities(Side *side, const BwKeys *entities) {
    BwMapRun *run = bw_map_run_begin(&side->mapper, bw_map_entity_item, NULL);
    BW_EACH (number, *entities) {
        BwEntity *entity = bw_arena_take(bw_map_run_arena(run), sizeof *entity);
        const uint64_t wanted_path = bw_store_entity(side->view, (uint32_t)*number, entity);
        bw_outline_entity(side->outliner, entity, side->is_after);
        if (side->is_after)
            bw_file_entity_words(side->view, (uint32_t)*number, entity, wanted_path,
                                 &side->scratch);
        bw_arena_clear(&side->scratch);
        bw_map_run_add(run, entity, BW_ENTITY_WEIGHT);
    }
    bw_map_run_end(run);
}

static const char *alias_of(Side *side, uint64_t node) {
    BwKeys works = {0};
    if (!bw_map_get(&side->known_nodes, node))
        bw_store_lookup(side->view, BW_WORKS_BY_ALIAS, bw_short_key(node), &works);
    if (works.count > 1)
        bw_map_first_visit(&side->known_nodes, node);
    BW_EACH (number, works) {
        if (!bw_map_first_visit(&side->known_works, *number))
            continue;
        BwRecord record;
        bw_linked_record(side->view, (uint32_t)*number, &side->scratch, &record);
        bw_aliases_add(&side->aliases, &side->scratch, &record);
        bw_arena_clear(&side->scratch);
    }
    free(works.at);
    return bw_alias_of(&side->aliases, node);
}

static void map_statements(Side *side, const BwKeys *statements) {
    BW_EACH (number, *statements) {
        BwTerm terms[BW_POSITIONS];
        bw_passthrough_unpack(bw_change_item(side->view, BW_STORED_STATEMENTS, (uint32_t)*number),
                              terms);
        for (size_t i = BW_SUBJECT; i <= BW_OBJECT; i += 2) {
            if (!bw_term_is_literal(terms[i]))
                alias_of(side, bw_node_hash(terms[i]));
        }
        bw_aliases_apply(&side->aliases, terms);
        bw_sink_add_terms(side->mapper.sink, &side->mapper.nodes, terms);
    }
}

// The statements, as they were before, that name one of these nodes whose alias has changed.
static BwKeys moved_statements(Side sides[2], BwKeys *nodes) {
    BwKeys moved = {0};
    BwKeys found = {0};
    bw_keys_sort_unique(nodes);
    BW_EACH (node, *nodes) {
        bw_store_lookup(sides[0].view, BW_STATEMENTS_AT, bw_short_key(*node), &found);
        if (!found.count || bw_same(alias_of(&sides[0], *node), alias_of(&sides[1], *node)))
            continue;
        BW_EACH (statement, found)
            BW_PUSH(moved, *statement);
    }
    free(found.at);
    return moved;
}

// Adds the `changed` items that stay to both sides of a delta. Frees them.
static void add_to_both(BwDelta *delta, BwKeys *changed) {
    BW_EACH (item, *changed) {
        if (bw_keys_contain(&delta->removed, *item))
            *item = 0;
    }
    bw_keys_sort_unique(changed);
    BW_EACH (item, *changed) {
        if (!*item)
            continue;
        BW_PUSH(delta->removed, *item);
        BW_PUSH(delta->added, *item);
    }
    free(changed->at);
    *changed = (BwKeys){0};
}

static void begin_side(Side *side) {
    BwLoad *load = side->update->load;
    side->view = side->is_after ? side->update->after : side->update->before;
    side->graph = bw_memory_graph_new(load->settings->world);
    side->graph->spill = load->settings->spill;
    side->known_nodes.backing = side->known_works.backing = side->aliases.target.backing =
        bw_spill_backing(load->settings->spill, BW_FOR_TABLES);
    bw_spill_back_interner(load->settings->spill, &side->aliases.names);
    side->model = bw_model_in_memory(load->settings->world, side->graph);
    side->mapper = (BwMapper){.sink = bw_model_sink(side->model),
                              .vocabulary = load->settings->options.vocabulary,
                              .wants_editor = wants_editor,
                              .context = side,
                              .nodes.world = load->settings->world};
}

static void end_side(Side *side) {
    librdf_free_model(side->model);
    bw_mapper_free(&side->mapper);
    bw_aliases_free(&side->aliases);
    bw_map_free(&side->known_nodes);
    bw_map_free(&side->known_works);
    bw_arena_free(&side->scratch);
    free(side->found.at);
}

bool bw_update_triples(BwUpdate *update) {
    BwBacking *tables = bw_spill_backing(update->load->settings->spill, BW_FOR_TABLES);
    BwMap editors = {.backing = tables};
    BwKeys nodes = {0};
    Side sides[2];
    BwMap source_numbers = {0};
    for (size_t i = 0; update->head.provenance && i < update->sources->count; i++)
        *bw_map_at(&source_numbers, update->sources->at[i].id) = i + 1;
    BwOutliner *outliner = bw_outliner_new(update->before, update->after, tables);
    relink_refiled(update);
    add_to_both(&update->works, &update->relinked);
    for (size_t i = 0; i < 2; i++) {
        sides[i] = (Side){.update = update,
                          .is_after = i,
                          .outliner = outliner,
                          .editors = &editors,
                          .nodes = &nodes,
                          .source_numbers = &source_numbers};
        begin_side(&sides[i]);
        if (sides[i].is_after)
            map_added_works(&sides[i], &update->works.added);
        else
            map_removed_works(&sides[i], &update->works.removed);
        map_entities(&sides[i], i ? &update->entities.added : &update->entities.removed);
    }
    bw_outliner_finish(outliner);
    BwKeys moved = moved_statements(sides, &nodes);
    add_to_both(&update->statements, &moved);
    for (size_t i = 0; i < 2; i++) {
        map_statements(&sides[i], i ? &update->statements.added : &update->statements.removed);
        bw_update_raw(update, sides[i].is_after, sides[i].mapper.sink);
        end_side(&sides[i]);
    }
    store_editors(update->after, &editors);
    bw_map_free(&editors);
    bw_map_free(&source_numbers);
    free(nodes.at);
    update->is_too_large =
        !update->is_rebuild && (sides[0].graph->has_spilled || sides[1].graph->has_spilled);
    if (bw_update_has_stopped(update)) {
        bw_memory_graph_free(sides[0].graph);
        bw_memory_graph_free(sides[1].graph);
        return false;
    }
    bw_report_progress(update->load->settings, "indexing", 0);
    return bw_change_triples(update->after, sides[1].graph, sides[0].graph);
}
