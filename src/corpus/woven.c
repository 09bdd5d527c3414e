#include "corpus/woven.h"

#include "corpus/passthrough.h"
#include "rdf/threaded_sink.h"
#include "record/ids.h"
#include "store/store.h"

bool bw_options_set_base(BwCorpusOptions *options, BwArena *arena, const char *url) {
    if (!bw_same(url, bw_url_iri(arena, url)) || strpbrk(url, "#?"))
        return false;
    options->base =
        bw_ends(url, "/") || bw_ends(url, ":") ? url : bw_arena_format(arena, "%s/", url);
    return true;
}

bool bw_options_set_vocabulary(BwCorpusOptions *options, const char *name) {
    for (BwVocabulary vocabulary = 0; vocabulary < BW_COUNT(BW_VOCABULARY_NAMES); vocabulary++) {
        if (!bw_same(name, BW_VOCABULARY_NAMES[vocabulary]))
            continue;
        options->vocabulary = vocabulary;
        options->has_vocabulary = true;
        return true;
    }
    return false;
}

void bw_corpus_init(BwCorpus *corpus, const BwCorpusOptions *options, BwDiag *diag) {
    *corpus = (BwCorpus){.options = *options, .diag = diag, .world = bw_world_new()};
}

void bw_corpus_free(BwCorpus *corpus) {
    if (corpus->model)
        librdf_free_model(corpus->model);
    bw_memory_graph_free(corpus->graph);
    bw_weave_free(&corpus->weave);
    bw_bib_macros_free(&corpus->macros);
    bw_interner_free(&corpus->passthrough);
    bw_rules_free(&corpus->rules);
    free(corpus->records.at);
    free(corpus->rule_files.data);
    bw_store_free(corpus->store);
    bw_arena_free(&corpus->arena);
    bw_world_free(corpus->world);
}

static BwWeaveOptions weave_options(BwCorpus *corpus) {
    return (BwWeaveOptions){.no_merge = corpus->options.no_merge,
                            .finds_near_pairs = corpus->finds_near_pairs,
                            .rules = &corpus->rules,
                            .diag = corpus->diag};
}

const BwWeave *bw_corpus_works(BwCorpus *corpus) {
    if (!corpus->has_works && corpus->is_stored)
        bw_store_read_weave(corpus, NULL);
    if (!corpus->has_works) {
        const BwWeaveOptions options = weave_options(corpus);
        bw_corpus_resolve_crossrefs(corpus, corpus->diag);
        bw_weave_works(&corpus->weave, corpus->records.at, corpus->records.count, &options);
    }
    corpus->has_works = true;
    return &corpus->weave;
}

const BwWeave *bw_corpus_weave(BwCorpus *corpus) {
    const BwWeaveOptions options = weave_options(corpus);
    bw_corpus_works(corpus);
    if (!corpus->has_entities) {
        bw_weave_entities(&corpus->weave, &options);
        if (!corpus->options.no_merge)
            bw_rules_report_unmatched(&corpus->rules, corpus->diag);
    }
    corpus->has_entities = true;
    return &corpus->weave;
}

typedef struct {
    const char *name;
    const void *item;
} Named;

typedef BW_VEC(Named) NamedItems;

static int compare_named(const void *a, const void *b) {
    return bw_compare(((const Named *)a)->name, ((const Named *)b)->name);
}

// In the order of their names, the entities lie scattered over memory.
static void expect_entities(const Named *next, const Named *end) {
    enum { FAR = 8, NEAR = 4, CACHE_LINE = 64 };
    if (end - next <= FAR)
        return;
    for (size_t offset = 0; offset < sizeof(BwEntity); offset += CACHE_LINE)
        __builtin_prefetch((const char *)next[FAR].item + offset);
    const BwEntity *entity = next[NEAR].item;
    for (BwEntityPart part = 0; part < BW_ENTITY_COMPANY; part++) {
        if (entity->part[part])
            __builtin_prefetch(entity->part[part]);
    }
}

static void map_all(const BwWeave *weave, BwMapper *mapper) {
    // Passthrough statements steer the mapper as it goes, so they keep all on one thread.
    BwThreadedSink *threaded =
        mapper->more ? NULL : bw_threaded_sink_begin(&mapper->sink, &mapper->nodes);
    NamedItems items = {0};
    BW_EACH (work, weave->works) {
        BwRecord record;
        bw_record_unpack_fields(work->packed, &record);
        if (work->kind != BW_AUTHORITY)
            BW_PUSH(items, (Named){bw_either(work->iri, record.field[BW_NOTE_TEXT]), work});
    }
    BW_SORT(items, compare_named);
    BW_EACH (named, items) {
        BwRecord record;
        bw_weave_record(weave, named->item, &mapper->nodes.arena, &record);
        bw_map_record(mapper, &record);
        bw_threaded_sink_mark(threaded);
    }
    items.count = 0;
    BW_EACH (entity, weave->entities) {
        if (!bw_entity_is_own(entity))
            BW_PUSH(items, (Named){entity->part[BW_ENTITY_PATH], entity});
    }
    BW_SORT(items, compare_named);
    BW_EACH (named, items) {
        expect_entities(named, items.at + items.count);
        bw_map_entity(mapper, named->item);
        bw_threaded_sink_mark(threaded);
    }
    bw_threaded_sink_end(threaded);
    free(items.at);
}

void bw_corpus_emit(BwCorpus *corpus, BwSink sink) {
    const BwWeave *weave = bw_corpus_weave(corpus);
    BwMap shared = {0};
    BwMapper mapper = {.sink = sink,
                       .vocabulary = corpus->options.vocabulary,
                       .base = corpus->options.base,
                       .shared = &shared,
                       .nodes.world = corpus->world};
    BwPassthrough *passthrough =
        bw_interner_count(&corpus->passthrough) ? bw_passthrough_begin(corpus, &mapper) : NULL;
    map_all(weave, &mapper);
    if (passthrough)
        bw_passthrough_end(passthrough);
    bw_mapper_free(&mapper);
    bw_map_free(&shared);
}

librdf_model *bw_corpus_model(BwCorpus *corpus) {
    if (!corpus->model) {
        corpus->graph = bw_memory_graph_new(corpus->world);
        corpus->model = bw_model_in_memory(corpus->world, corpus->graph);
    }
    return corpus->model;
}

BwGraph *bw_corpus_graph(BwCorpus *corpus) {
    if (corpus->is_stored)
        return bw_store_graph(corpus);
    if (!corpus->is_mapped)
        bw_corpus_emit(corpus, bw_model_sink(bw_corpus_model(corpus)));
    corpus->is_mapped = true;
    return bw_memory_graph_view(corpus->graph);
}
