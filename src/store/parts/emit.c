#include "store/parts/emit.h"

#include "corpus/passthrough.h"
#include "store/filler.h"
#include "store/moves.h"
#include "store/parts/living.h"
#include "store/parts/lookup.h"

// Within a batch the store is read in its own order, so a larger one decodes less twice.
enum { BATCH = 1 << 14 };

typedef struct {
    const char *name;
    uint32_t number;
} Named;

typedef struct {
    const BwStore *store;
    BwWoven *woven;
    BwLiving works;
    BwMap source_iris; // with provenance: a source's id to an index + 1 in the set's `file_iris`
} Emission;

static bool is_sound(const Emission *emission) {
    return bw_store_is_sound(emission->store, &(BwDiag){0});
}

// These give what an item is sorted by, or NULL if it makes no statements. They borrow it.
static const char *name_of_work(const BwStore *store, uint32_t number, BwArena *scratch) {
    BwStoredWork stored;
    BwRecord record;
    bw_store_work(store->view, number, scratch, &stored);
    if (stored.work.kind != BW_PREAMBLE)
        return stored.work.iri;
    bw_record_unpack_fields(stored.work.packed, &record);
    return bw_either(record.field[BW_NOTE_TEXT], "");
}

static const char *name_of_entity(const BwStore *store, uint32_t number, BwArena *scratch) {
    (void)scratch;
    BwEntity entity;
    bw_store_entity(store->view, number, &entity);
    return bw_entity_is_own(&entity) ? NULL : entity.part[BW_ENTITY_PATH];
}

static int compare_named(const void *a, const void *b) {
    return strcmp(((const Named *)a)->name, ((const Named *)b)->name);
}

// The caller frees them.
static BwKeys sorted_numbers(const Named *batch, size_t count) {
    BwKeys numbers = {0};
    for (size_t i = 0; i < count; i++)
        BW_PUSH(numbers, batch[i].number);
    bw_sort_keys(numbers.at, numbers.count);
    return numbers;
}

static BwTexts files_of(const Emission *emission, uint32_t work, BwArena *arena) {
    BwTexts iris = {0};
    BwKeys sources = {0};
    BwStoredWork stored;
    bw_store_work(emission->store->view, work, arena, &stored);
    BW_EACH (member, stored.members)
        bw_find_in_table(emission->store->view, BW_RECORD_SOURCES, *member, &sources);
    BW_EACH (id, sources) {
        const uint64_t number = bw_map_get(&emission->source_iris, *id);
        if (number)
            BW_APPEND(arena, iris, emission->woven->set->file_iris.at[number - 1]);
    }
    bw_texts_sort_unique(&iris);
    free(sources.at);
    bw_state_trim(emission->store->state);
    return iris;
}

static void map_works(const Emission *emission, const Named *batch, size_t count,
                      BwMapper *mapper) {
    BwWeave weave = {0};
    BwFiller filler = {.store = emission->store, .weave = &weave, .is_streaming = true};
    const BwKeys numbers = sorted_numbers(batch, count);
    bw_fill_works(&filler, &numbers, BW_ALL_LINKS);
    BwTexts *files = bw_arena_alloc(&weave.arena, count, sizeof *files);
    for (size_t i = 0; emission->woven->settings->options.provenance && i < count; i++)
        files[i] = files_of(emission, (uint32_t)numbers.at[i], &weave.arena);
    count = is_sound(emission) ? count : 0;
    BwMapRun *run = bw_map_run_begin(mapper, bw_map_record_item, NULL);
    for (size_t i = 0; i < count; i++) {
        const size_t index = bw_map_get(&filler.works, batch[i].number) - 1;
        BwArena *arena = bw_map_run_arena(run);
        BwRecord *record = bw_arena_take(arena, sizeof *record);
        bw_weave_record(&weave, &weave.works.at[index], arena, record);
        record->derived_from = files[index];
        bw_map_run_add(run, record, weave.works.at[index].packed.size);
    }
    bw_map_run_end(run);
    bw_filler_free(&filler);
    bw_weave_free(&weave);
    free(numbers.at);
}

static void map_entities(const Emission *emission, const Named *batch, size_t count,
                         BwMapper *mapper) {
    BwWeave weave = {0};
    BwFiller filler = {.store = emission->store, .weave = &weave, .is_streaming = true};
    const BwKeys numbers = sorted_numbers(batch, count);
    bw_fill_entities(&filler, &numbers);
    count = is_sound(emission) ? count : 0;
    BwMapRun *run = bw_map_run_begin(mapper, bw_map_entity_item, NULL);
    for (size_t i = 0; i < count; i++)
        bw_map_run_add(run, &weave.entities.at[bw_map_get(&filler.entities, batch[i].number) - 1],
                       BW_ENTITY_WEIGHT);
    bw_map_run_end(run);
    bw_filler_free(&filler);
    bw_weave_free(&weave);
    free(numbers.at);
}

typedef struct {
    const char *(*name_of)(const BwStore *store, uint32_t number, BwArena *scratch);
    void (*map)(const Emission *emission, const Named *batch, size_t count, BwMapper *mapper);
} Kind;

static void map_by_name(const Emission *emission, const BwLiving *living, Kind kind,
                        BwMapper *mapper) {
    BwSpill *spill = bw_temporary_spill();
    BwBacking *table = bw_spill_backing(spill, BW_FOR_TABLES);
    BwArena names = {.backing = bw_spill_backing(spill, BW_FOR_TEXTS)};
    BwArena scratch = {0};
    Named *order = bw_backed_alloc(table, living->count + 1, sizeof *order);
    size_t count = 0;
    for (uint32_t number = 1; number <= living->last; number++) {
        const char *name =
            bw_lives(living, number) ? kind.name_of(emission->store, number, &scratch) : NULL;
        if (name)
            order[count++] = (Named){bw_arena_text(&names, name), number};
        bw_arena_clear(&scratch);
        bw_state_trim(emission->store->state);
    }
    qsort(order, count, sizeof *order, compare_named);
    bw_arena_free(&names);
    for (size_t first = 0; first < count && is_sound(emission); first += BATCH)
        kind.map(emission, order + first, BW_MIN(count - first, (size_t)BATCH), mapper);
    bw_backed_free(table, order, living->count + 1, sizeof *order);
    bw_arena_free(&scratch);
    bw_spill_free(spill);
}

static void map_all(void *context, BwMapper *mapper) {
    const Emission *emission = context;
    map_by_name(emission, &emission->works, (Kind){name_of_work, map_works}, mapper);
    const BwLiving entities = bw_living_entities(emission->store, true);
    map_by_name(emission, &entities, (Kind){name_of_entity, map_entities}, mapper);
    free(entities.bits);
}

static void read_sources(Emission *emission) {
    BwRecordSet *set = emission->woven->set;
    const BwStoredSources sources = bw_store_located_sources(emission->store, &set->arena);
    BW_EACH (source, sources) {
        const char *iri = bw_source_iri(&set->arena, source);
        if (iri) {
            bw_records_add_file(set, source->name, iri);
            *bw_map_at(&emission->source_iris, source->id) = set->file_iris.count;
        }
        if (source->raw_triples)
            BW_APPEND(&set->arena, set->raw_texts,
                      bw_store_raw_text(emission->store->view, &set->arena, source));
    }
}

// Appends the works that may give an alias to a node of those that it reads.
static void read_statements(const Emission *emission, BwKeys *works) {
    const BwStore *store = emission->store;
    BwKeys pairs = {0};
    BwKeys nodes = {0};
    bw_change_pairs(store->view, BW_STATEMENT_SOURCES, 0, UINT64_MAX, &pairs);
    BW_EACH (pair, pairs) {
        const BwStr packed = bw_change_item(store->view, BW_STORED_STATEMENTS, bw_first(*pair));
        BwTerm terms[BW_POSITIONS];
        bw_intern(&emission->woven->set->passthrough, packed);
        bw_passthrough_unpack(packed, terms);
        for (size_t i = BW_SUBJECT; i <= BW_OBJECT; i += 2) {
            if (!bw_term_is_literal(terms[i]))
                BW_PUSH(nodes, bw_short_key(bw_node_hash(terms[i])));
        }
        bw_state_trim(store->state);
    }
    bw_keys_sort_unique(&nodes);
    BW_EACH (node, nodes)
        bw_find_in_table(store->view, BW_WORKS_BY_ALIAS, (uint32_t)*node, works);
    free(pairs.at);
    free(nodes.at);
}

// Or 0.
static uint32_t work_with_signature_node(const Emission *emission) {
    BwArena scratch = {0};
    uint32_t found = 0;
    for (uint32_t number = 1; !found && number <= emission->works.last; number++) {
        if (!bw_lives(&emission->works, number))
            continue;
        BwStoredWork stored;
        BwRecord record;
        bw_store_work(emission->store->view, number, &scratch, &stored);
        bw_record_unpack(&scratch, stored.work.packed, &record);
        BW_EACH (name, record.names)
            found = name->part[BW_SIGNATURE_NODE] ? number : found;
        bw_arena_clear(&scratch);
        bw_state_trim(emission->store->state);
    }
    bw_arena_free(&scratch);
    return found;
}

void bw_store_emit(const BwStore *store, BwWoven *woven, BwSink sink) {
    Emission emission = {store, woven, .works = bw_living_works(store, true)};
    BwFiller filler = {.store = store, .weave = &woven->weave, .is_streaming = true};
    BwKeys aliasing = {0};
    read_sources(&emission);
    read_statements(&emission, &aliasing);
    if (bw_interner_count(&woven->set->passthrough))
        BW_PUSH(aliasing, work_with_signature_node(&emission));
    bw_keys_sort_unique(&aliasing);
    bw_fill_works(&filler, &aliasing, BW_ALL_LINKS);
    woven->has_works = woven->has_entities = true;
    if (is_sound(&emission))
        bw_woven_emit_around(woven, sink, map_all, &emission);
    bw_filler_free(&filler);
    bw_map_free(&emission.source_iris);
    free(emission.works.bits);
    free(aliasing.at);
}
