#include "graph/memory.h"

// An interner's slot takes this many bytes with its share of the strings, and of the table before
// it grew.
enum { SLOT_WEIGHT = 16, TRIPLES_BETWEEN_LOOKS = 1024 };

static BwId find(BwGraph *view, BwStr term) {
    return bw_interner_find(&((BwMemoryGraph *)view)->terms, term);
}

static BwStr term(BwGraph *view, BwId id) {
    return bw_interner_get(&((BwMemoryGraph *)view)->terms, id);
}

static BwPairs stretch(BwGraph *view, const BwRun *run, BwOrder order, uint64_t from) {
    const BwMemoryGraph *graph = (const BwMemoryGraph *)view;
    const BwKeys *pairs =
        &graph->runs.at[bw_map_get(&graph->run_of, bw_pair(run->graph, run->predicate)) - 1]
             .pairs[order];
    return BW_LAST(*pairs) < from ? (BwPairs){0} : (BwPairs){pairs->at, pairs->at + pairs->count};
}

BwMemoryGraph *bw_memory_graph_new(const BwWorld *world) {
    BwMemoryGraph *graph = bw_alloc(1, sizeof *graph);
    graph->view = (BwGraph){.find = find, .term = term, .stretch = stretch};
    graph->world = world;
    return graph;
}

void bw_memory_graph_free(BwMemoryGraph *graph) {
    if (!graph)
        return;
    BW_EACH (run, graph->runs) {
        free(run->pairs[BW_BY_SUBJECT].at);
        free(run->pairs[BW_BY_OBJECT].at);
        free(run->spilled.at);
    }
    bw_interner_free(&graph->terms);
    bw_spilled_strings_free(&graph->spilled_terms, graph->spill);
    bw_map_free(&graph->run_of);
    free(graph->runs.at);
    free(graph->listed.at);
    free(graph->roles.at);
    free(graph->scratch.data);
    free(graph);
}

static BwId spilled_count(const BwMemoryGraph *graph) {
    return (BwId)bw_interner_count(&graph->spilled_terms.strings);
}

// Statements about one subject come together, and a nested node's follow the one that names it.
static BwId intern_resource(BwMemoryGraph *graph, BwTerm resource) {
    for (size_t i = 0; i < 2; i++) {
        const BwId id = graph->recent[i];
        const BwStr bytes = id > spilled_count(graph)
                                ? bw_interner_get(&graph->terms, id - spilled_count(graph))
                                : BW_STR("?");
        if (bytes.data[0] == (char)resource.kind &&
            bw_str_equal(bw_str_from(bytes, 1), resource.text))
            return id;
    }
    return 0;
}

BwId bw_memory_graph_intern_hashed(BwMemoryGraph *graph, BwStr term, uint32_t hash) {
    return spilled_count(graph) + bw_intern_hashed(&graph->terms, term, hash);
}

BwId bw_memory_graph_intern(BwMemoryGraph *graph, const raptor_term *node) {
    if (!node)
        return 0;
    const BwTermId known = bw_term_id(graph->world, node);
    if (graph->vocabulary[known])
        return graph->vocabulary[known];
    const BwTerm view = bw_term_of_node(node);
    BwId id = bw_term_is_literal(view) ? 0 : intern_resource(graph, view);
    if (!id) {
        graph->scratch.size = 0;
        bw_term_encode(&graph->scratch, view);
        id = spilled_count(graph) + bw_intern(&graph->terms, bw_buffer_str(&graph->scratch));
    }
    if (known)
        graph->vocabulary[known] = id;
    if (view.kind == BW_BLANK)
        graph->recent[1] = id;
    return id;
}

static void spill_pairs(BwMemoryGraph *graph) {
    BW_EACH (run, graph->runs) {
        BwKeys *pairs = &run->pairs[BW_BY_SUBJECT];
        BwExtent extent;
        if (!bw_spill_keys(graph->spill, pairs, &extent))
            continue;
        BW_PUSH(run->spilled, extent);
        free(pairs->at);
        *pairs = (BwKeys){0};
    }
    graph->held = 0;
    graph->has_spilled = true;
}

static void spill_terms(BwMemoryGraph *graph) {
    bw_spilled_strings_take(&graph->spilled_terms, graph->spill, &graph->terms);
    graph->has_spilled = true;
}

void bw_memory_graph_add(BwMemoryGraph *graph, BwQuad quad) {
    uint64_t *number = bw_map_at(&graph->run_of, bw_pair(quad.graph, quad.predicate));
    if (!*number) {
        BW_PUSH(graph->runs, (BwMemoryRun){.graph = quad.graph, .predicate = quad.predicate});
        *number = graph->runs.count;
    }
    BwMemoryRun *run = &graph->runs.at[*number - 1];
    BW_PUSH(run->pairs[BW_BY_SUBJECT], bw_pair(quad.subject, quad.object));
    run->indexed = false;
    graph->changed = true;
}

static void note_roles(BwMemoryGraph *graph, BwQuad quad) {
    while (graph->roles.count < bw_memory_graph_last_id(graph)) {
        const bool is_object = graph->roles.count + 1 == quad.object;
        const uint64_t run =
            is_object ? bw_map_get(&graph->run_of, bw_pair(quad.graph, quad.predicate)) : 0;
        BW_PUSH(graph->roles, (uint8_t)run);
    }
}

void bw_memory_graph_add_statement(BwMemoryGraph *graph, const raptor_statement *statement) {
    BwQuad quad = {.subject = bw_memory_graph_intern(graph, statement->subject)};
    if (statement->subject->type == RAPTOR_TERM_TYPE_URI)
        graph->recent[0] = quad.subject;
    quad.predicate = bw_memory_graph_intern(graph, statement->predicate);
    quad.object = bw_memory_graph_intern(graph, statement->object);
    quad.graph = bw_memory_graph_intern(graph, statement->graph);
    bw_memory_graph_add_spilling(graph, quad);
}

void bw_memory_graph_add_spilling(BwMemoryGraph *graph, BwQuad quad) {
    bw_memory_graph_add(graph, quad);
    if (!graph->spill)
        return;
    note_roles(graph, quad);
    if (++graph->held % TRIPLES_BETWEEN_LOOKS)
        return;
    if (graph->held * sizeof(uint64_t) >= bw_spill_share(graph->spill, BW_FOR_SORTING))
        spill_pairs(graph);
    if (graph->terms.arena.total + graph->terms.capacity * SLOT_WEIGHT >
        bw_spill_share(graph->spill, BW_FOR_A_BATCH))
        spill_terms(graph);
}

static void index_run(BwMemoryRun *run) {
    BwKeys *forward = &run->pairs[BW_BY_SUBJECT];
    BwKeys *reverse = &run->pairs[BW_BY_OBJECT];
    bw_keys_sort_unique(forward);
    *forward = (BwKeys){bw_resize(forward->at, forward->count, sizeof(uint64_t)), forward->count,
                        forward->count};
    *reverse = (BwKeys){bw_resize(reverse->at, forward->count, sizeof(uint64_t)), forward->count,
                        forward->count};
    for (size_t i = 0; i < forward->count; i++)
        reverse->at[i] = bw_pair(bw_second(forward->at[i]), bw_first(forward->at[i]));
    bw_sort_keys(reverse->at, reverse->count);
    run->indexed = true;
}

static uint64_t count_distinct(const BwKeys *pairs) {
    uint64_t count = 1;
    for (size_t i = 1; i < pairs->count; i++)
        count += bw_first(pairs->at[i]) != bw_first(pairs->at[i - 1]);
    return count;
}

static int compare_runs(const void *left, const void *right) {
    const BwRun *a = left;
    const BwRun *b = right;
    return BW_ORDER(bw_pair(a->graph, a->predicate), bw_pair(b->graph, b->predicate));
}

BwGraph *bw_memory_graph_view(BwMemoryGraph *graph) {
    if (!graph->changed && graph->view.last_id == bw_interner_count(&graph->terms))
        return &graph->view;
    graph->listed.count = 0;
    BW_EACH (run, graph->runs) {
        if (!run->indexed)
            index_run(run);
        BW_PUSH(graph->listed,
                (BwRun){run->graph,
                        run->predicate,
                        run->pairs[0].count,
                        {count_distinct(&run->pairs[0]), count_distinct(&run->pairs[1])}});
    }
    BW_SORT(graph->listed, compare_runs);
    graph->view.runs = graph->listed.at;
    graph->view.run_count = graph->listed.count;
    graph->view.last_id = (BwId)bw_interner_count(&graph->terms);
    graph->changed = false;
    return &graph->view;
}
