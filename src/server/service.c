// The SPARQL 1.1 Service Description.
#include "server/endpoint.h"

#define SD "http://www.w3.org/ns/sparql-service-description#"
#define TYPE "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"

static void add(BwNodes *nodes, BwSink sink, const char *subject, const char *predicate,
                const char *object) {
    bw_sink_add(sink, bw_node_iri(nodes, bw_str(subject)), bw_node_iri(nodes, bw_str(predicate)),
                bw_node_iri(nodes, bw_str(object)), NULL, BW_PLAIN);
}

void bw_describe_service(const BwServer *server, BwWorld *world, BwSink sink) {
    BwNodes nodes = {.world = world};
    const char *endpoint = bw_arena_format(&nodes.arena, "%s" BW_ENDPOINT, server->base);
    const char *service = bw_arena_format(&nodes.arena, "%s#service", endpoint);
    const char *dataset = bw_arena_format(&nodes.arena, "%s#dataset", endpoint);
    const char *graph = bw_arena_format(&nodes.arena, "%s#graph", endpoint);
    add(&nodes, sink, service, TYPE, SD "Service");
    add(&nodes, sink, service, SD "endpoint", endpoint);
    add(&nodes, sink, service, SD "supportedLanguage", SD "SPARQL11Query");
    for (const BwOffer *offer = BW_OFFERS; offer->names; offer++) {
        if (offer->iri)
            add(&nodes, sink, service, SD "resultFormat", offer->iri);
    }
    add(&nodes, sink, service, SD "defaultDataset", dataset);
    add(&nodes, sink, dataset, TYPE, SD "Dataset");
    add(&nodes, sink, dataset, SD "defaultGraph", graph);
    add(&nodes, sink, graph, TYPE, SD "Graph");
    add(&nodes, sink, graph, "http://www.w3.org/2000/01/rdf-schema#seeAlso",
        bw_arena_format(&nodes.arena, "%svoid.ttl", server->base));
    bw_nodes_free(&nodes);
}
