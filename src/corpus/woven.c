#include "corpus/woven.h"

#include "base/named.h"
#include "corpus/chosen_people.h"
#include "corpus/passthrough.h"
#include "corpus/pins.h"

void bw_woven_free(BwWoven *woven) {
    if (woven->model)
        librdf_free_model(woven->model);
    bw_memory_graph_free(woven->graph);
    bw_weave_free(&woven->weave);
}

static BwWeaveOptions weave_options(BwSettings *settings) {
    return (BwWeaveOptions){.no_merge = settings->options.no_merge,
                            .finds_near_pairs = settings->options.finds_near_pairs,
                            .prefers_published = settings->options.prefers_published,
                            .rules = &settings->rules,
                            .diag = settings->diag};
}

// People are known only once all works are woven, so that is done aside, and again for the rest.
static void keep_chosen_works(BwWoven *woven) {
    BwWeaveOptions options = weave_options(woven->settings);
    options.diag = &(BwDiag){0};
    bw_weave_entities(&woven->weave, &options);
    woven->unchosen = bw_keep_chosen_works(&woven->weave, woven->settings);
}

static void emit_raw(const BwWoven *woven, BwSink sink) {
    BW_EACH (text, woven->set->raw_texts)
        bw_raw_text_parse(text, woven->settings, &(BwDiag){0}, sink);
    BwNodes nodes = {.world = woven->settings->world};
    BW_EACH (statement, woven->set->raw_statements.strings) {
        BwTerm terms[BW_POSITIONS];
        bw_passthrough_unpack(bw_interned(*statement), terms);
        bw_sink_add_terms(sink, &nodes, terms);
    }
    bw_nodes_free(&nodes);
}

// Raw triples stay as they stand, unless the user names something to leave out.
static void omit_raw(BwWoven *woven, BwOmitter *omitter) {
    if (!woven->settings->options.omission.omitted.count)
        return;
    emit_raw(woven, bw_passthrough_sink(&woven->set->raw_statements));
    woven->set->raw_texts.count = 0;
    bw_omit_statements(omitter, &woven->set->raw_statements);
}

// This follows the merging and the minting, so no IRI depends on what is left out.
static void omit_fields(BwWoven *woven) {
    BwOmitter *omitter = bw_omitter_new(&woven->settings->options.omission);
    if (!omitter)
        return;
    BwArena scratch = {0};
    BW_EACH (work, woven->weave.works) {
        BwRecord record;
        bw_record_unpack(&scratch, work->packed, &record);
        if (bw_omit_fields(omitter, &scratch, &record))
            bw_weave_replace(&woven->weave, work, &record);
        bw_arena_clear(&scratch);
    }
    bw_arena_free(&scratch);
    bw_omit_statements(omitter, &woven->set->passthrough);
    omit_raw(woven, omitter);
    bw_omitter_finish(omitter, woven->settings->diag);
}

static void add_lookups(BwRecordSet *set, const BwRecordSet *lookups) {
    BW_EACH (record, lookups->records) {
        BW_PUSH(set->records, *record);
        BW_LAST(set->records).is_lookup = true;
        const char *iri = bw_records_file_iri(lookups, record->place);
        if (iri && !bw_records_file_iri(set, record->place))
            bw_records_add_file(set, record->place.file, iri);
    }
}

const BwWeave *bw_woven_works(BwWoven *woven) {
    if (!woven->has_works) {
        BwWeaveOptions options = weave_options(woven->settings);
        options.paths = woven->paths;
        if (woven->lookups)
            add_lookups(woven->set, woven->lookups);
        bw_resolve_bibtex_parents(woven->set, woven->settings->diag);
        if (!options.no_merge) {
            bw_mark_parted_copies(options.rules, woven->set->records, &woven->set->arena);
            bw_pin_rules(options.rules, woven->set->records);
        }
        const size_t errors = options.diag->count[BW_ERROR];
        bw_weave_works(&woven->weave, woven->set->records.at, woven->set->records.count, &options);
        if (woven->settings->options.only_by.count)
            keep_chosen_works(woven);
        if (woven->settings->options.cited.count)
            woven->cited = bw_keep_cited_works(&woven->weave, woven->set, woven->settings);
        woven->has_refused_rule = options.diag->count[BW_ERROR] > errors;
        if (!woven->has_refused_rule)
            omit_fields(woven);
    }
    woven->has_works = true;
    return &woven->weave;
}

bool bw_woven_accepts_rules(BwWoven *woven) {
    if (woven->settings->rules.selectors.count || woven->settings->options.only_by.count ||
        woven->settings->options.cited.count)
        bw_woven_works(woven);
    return !woven->has_refused_rule;
}

uint32_t *bw_woven_work_of(BwWoven *woven) {
    return bw_weave_work_of(bw_woven_works(woven));
}

const BwWeave *bw_woven_entities(BwWoven *woven) {
    const BwWeaveOptions options = weave_options(woven->settings);
    bw_woven_works(woven);
    if (!woven->has_entities) {
        bw_weave_entities(&woven->weave, &options);
        if (!woven->settings->options.no_merge)
            bw_rules_report_unmatched(&woven->settings->rules, woven->settings->diag);
    }
    woven->has_entities = true;
    return &woven->weave;
}

static BwTexts files_of(const BwWoven *woven, const BwWork *work, BwArena *arena) {
    BwTexts iris = {0};
    for (size_t i = 0; i < work->member_count; i++) {
        const uint32_t member = woven->weave.members.at[work->first_member + i];
        const char *iri = bw_records_file_iri(woven->set, woven->set->records.at[member].place);
        if (iri)
            BW_APPEND(arena, iris, iri);
    }
    bw_texts_sort_unique(&iris);
    return iris;
}

static void map_work(const void *context, BwMapper *mapper, const void *work) {
    const BwWoven *woven = context;
    BwRecord record;
    bw_weave_record(&woven->weave, work, &mapper->nodes.arena, &record);
    if (woven->settings->options.provenance)
        record.derived_from = files_of(woven, work, &mapper->nodes.arena);
    bw_map_record(mapper, &record);
}

static void map_works(const BwWoven *woven, BwMapper *mapper) {
    BwNamedItems works = {0};
    BW_EACH (work, woven->weave.works) {
        if (work->kind == BW_WORK)
            BW_PUSH(works, (BwNamedItem){work->iri, work});
        else if (work->kind == BW_PREAMBLE) {
            BwRecord record;
            bw_record_unpack_fields(work->packed, &record);
            BW_PUSH(works, (BwNamedItem){bw_either(record.field[BW_NOTE_TEXT], ""), work});
        }
    }
    bw_sort_named(&works);
    BwMapRun *run = bw_map_run_begin(mapper, map_work, woven);
    BW_EACH (named, works)
        bw_map_run_add(run, named->item, ((const BwWork *)named->item)->packed.size);
    bw_map_run_end(run);
    free(works.at);
}

// In the order of their names, the entities lie scattered over memory.
static void map_entity(const void *context, BwMapper *mapper, const void *item) {
    enum { FAR = 8, NEAR = 4, CACHE_LINE = 64 };
    const BwNamedItems *entities = context;
    const BwNamedItem *named = item;
    if (entities->at + entities->count - named > FAR) {
        for (size_t offset = 0; offset < sizeof(BwEntity); offset += CACHE_LINE)
            __builtin_prefetch((const char *)named[FAR].item + offset);
        const BwEntity *soon = named[NEAR].item;
        for (BwEntityPart part = 0; part < BW_ENTITY_COMPANY; part++) {
            if (soon->part[part])
                __builtin_prefetch(soon->part[part]);
        }
    }
    bw_map_entity(mapper, named->item);
}

static void map_entities(const BwWeave *weave, BwMapper *mapper) {
    BwNamedItems entities = {0};
    BW_EACH (entity, weave->entities) {
        if (!bw_entity_is_own(entity))
            BW_PUSH(entities, (BwNamedItem){entity->part[BW_ENTITY_PATH], entity});
    }
    bw_sort_named(&entities);
    BwMapRun *run = bw_map_run_begin(mapper, map_entity, &entities);
    BW_EACH (named, entities)
        bw_map_run_add(run, named, BW_ENTITY_WEIGHT);
    bw_map_run_end(run);
    free(entities.at);
}

static void map_all(void *context, BwMapper *mapper) {
    const BwWoven *woven = context;
    map_works(woven, mapper);
    map_entities(&woven->weave, mapper);
}

void bw_woven_emit(BwWoven *woven, BwSink sink) {
    bw_woven_emit_around(woven, sink, map_all, woven);
}

void bw_woven_emit_around(BwWoven *woven, BwSink sink, void (*map)(void *context, BwMapper *mapper),
                          void *context) {
    const BwWeave *weave = bw_woven_entities(woven);
    const BwInterner *statements = &woven->set->passthrough;
    BwMap shared = {0};
    BwMapper mapper = {.sink = sink,
                       .vocabulary = woven->settings->options.vocabulary,
                       .base = woven->settings->options.base,
                       .shared = &shared,
                       .nodes.world = woven->settings->world};
    BwPassthrough *passthrough =
        bw_interner_count(statements) ? bw_passthrough_begin(weave, statements, &mapper) : NULL;
    map(context, &mapper);
    if (passthrough)
        bw_passthrough_end(passthrough, woven->unchosen + woven->cited.dropped > 0);
    const BwCorpusOptions *options = &woven->settings->options;
    if (!options->only_by.count && !options->cited.count)
        emit_raw(woven, sink);
    bw_mapper_free(&mapper);
    bw_map_free(&shared);
}

BwSink bw_woven_graph_sink(BwWoven *woven) {
    if (!woven->model) {
        woven->graph = bw_memory_graph_new(woven->settings->world);
        woven->model = bw_model_in_memory(woven->settings->world, woven->graph);
    }
    return bw_model_sink(woven->model);
}

BwGraph *bw_woven_graph(BwWoven *woven) {
    if (!woven->is_mapped)
        bw_woven_emit(woven, bw_woven_graph_sink(woven));
    woven->is_mapped = true;
    return bw_memory_graph_view(woven->graph);
}
