// The dataset's description in the Vocabulary of Interlinked Datasets.
#include "pages/model.h"
#include "pages/triples.h"

#define VOID "http://rdfs.org/ns/void#"
#define DCT "http://purl.org/dc/terms/"
#define FORMATS "http://www.w3.org/ns/formats/"

typedef struct {
    BwSink sink;
    BwNodes nodes;

    const raptor_term *subject;
} Dataset;

static void add(Dataset *dataset, const char *predicate, const raptor_term *object) {
    bw_sink_add(dataset->sink, dataset->subject, bw_node_iri(&dataset->nodes, bw_str(predicate)),
                object, NULL, BW_PLAIN);
}

static const raptor_term *iri(Dataset *dataset, const char *start, const char *rest) {
    return bw_node_iri(&dataset->nodes,
                       bw_str(bw_arena_format(&dataset->nodes.arena, "%s%s", start, rest)));
}

static const raptor_term *text(Dataset *dataset, const char *value) {
    return bw_node_literal(&dataset->nodes, bw_str(value), NULL, NULL);
}

static void add_count(Dataset *dataset, const char *predicate, uint64_t count) {
    const char *digits = bw_arena_format(&dataset->nodes.arena, "%llu", (unsigned long long)count);
    add(dataset, predicate,
        bw_node_literal(&dataset->nodes, bw_str(digits),
                        bw_term(dataset->nodes.world, BW_xsd_integer), NULL));
}

static void add_vocabularies(Dataset *dataset, BwGraph *graph) {
    for (size_t i = 0; i < BW_NAMESPACE_COUNT; i++) {
        bool is_used = false;
        for (size_t run = 0; run < graph->run_count && !is_used; run++)
            is_used = bw_str_starts(bw_graph_term(graph, graph->runs[run].predicate).text,
                                    BW_PREFIXES[i].iri.data);
        if (is_used)
            add(dataset, VOID "vocabulary", iri(dataset, BW_PREFIXES[i].iri.data, ""));
    }
}

bool bw_write_void(const BwRenderer *renderer, BwSyntax syntax, BwOutput *output) {
    const BwPages *pages = renderer->pages;
    BwGraph *graph = renderer->graph;
    BwRdfWriter *writer = bw_rdf_writer_new(renderer->world, syntax, output, renderer->diag);
    Dataset dataset = {.sink = bw_rdf_writer_sink(writer), .nodes.world = renderer->world};
    dataset.subject = iri(&dataset, pages->base, "#dataset");
    add(&dataset, BW_RDF "type", iri(&dataset, VOID, "Dataset"));
    add(&dataset, DCT "title", text(&dataset, pages->title));
    add(&dataset, "http://xmlns.com/foaf/0.1/homepage", iri(&dataset, pages->base, ""));
    add(&dataset, VOID "uriSpace", text(&dataset, pages->base));
    add(&dataset, VOID "dataDump", iri(&dataset, pages->base, "dump.nt.gz"));
    add(&dataset, VOID "dataDump", iri(&dataset, pages->base, "dump.ttl.gz"));
    add(&dataset, VOID "feature", iri(&dataset, FORMATS, "N-Triples"));
    add(&dataset, VOID "feature", iri(&dataset, FORMATS, "Turtle"));
    if (pages->is_served)
        add(&dataset, VOID "sparqlEndpoint", iri(&dataset, pages->base, "sparql"));
    // The dumps hold a triple once, however many named graphs have it.
    if (!graph->run_count || !graph->runs[graph->run_count - 1].graph) {
        add_count(&dataset, VOID "triples", bw_graph_size(graph));
        add_count(&dataset, VOID "properties", graph->run_count);
    }
    add_vocabularies(&dataset, graph);
    if (pages->items.count)
        add(&dataset, VOID "exampleResource",
            iri(&dataset, bw_published_iri(pages, &dataset.nodes.arena, pages->items.at->iri), ""));
    const bool ok = bw_rdf_writer_finish(writer);
    bw_nodes_free(&dataset.nodes);
    return ok;
}
