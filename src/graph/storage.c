#include "graph/storage.h"

#include "graph/parts.h"

#include <rdf_storage_module.h>

#define STORAGE_NAME "bibweave"

typedef struct {
    BwWorld *world;
    BwMemoryGraph *writable;
    BwGraph *fixed;
} Storage;

typedef struct {
    Storage *storage;
    BwMatch match;
    bool more;
    librdf_statement *statement;
    librdf_node *context;
} Walk;

static Storage *storage_of(librdf_storage *handle) {
    return librdf_storage_get_instance(handle);
}

static BwGraph *graph_of(const Storage *storage) {
    return storage->writable ? bw_memory_graph_view(storage->writable) : storage->fixed;
}

static librdf_node *new_node(const Storage *storage, BwId id) {
    raptor_world *raptor = storage->world->raptor;
    const BwTerm term = bw_graph_term(graph_of(storage), id);
    const unsigned char *text = (const unsigned char *)term.text.data;
    if (term.kind == BW_UNBOUND)
        return NULL;
    if (term.kind == BW_IRI)
        return raptor_new_term_from_counted_uri_string(raptor, text, term.text.size);
    if (term.kind == BW_BLANK)
        return raptor_new_term_from_counted_blank(raptor, text, term.text.size);
    const unsigned char *tag = (const unsigned char *)term.tag.data;
    raptor_uri *datatype = term.kind == BW_TYPED
                               ? raptor_new_uri_from_counted_string(raptor, tag, term.tag.size)
                               : NULL;
    librdf_node *node = raptor_new_term_from_counted_literal(
        raptor, text, term.text.size, datatype, term.kind == BW_TAGGED ? tag : NULL,
        term.kind == BW_TAGGED ? (unsigned char)term.tag.size : 0);
    raptor_free_uri(datatype);
    return node;
}

static int walk_ended(void *context) {
    return !((Walk *)context)->more;
}

static void forget_current(Walk *walk) {
    raptor_free_statement(walk->statement);
    raptor_free_term(walk->context);
    walk->statement = NULL;
    walk->context = NULL;
}

static int walk_next(void *context) {
    Walk *walk = context;
    forget_current(walk);
    walk->more = walk->more && bw_match_next(&walk->match);
    return !walk->more;
}

static librdf_node *walk_context(Walk *walk) {
    if (!walk->context)
        walk->context = new_node(walk->storage, walk->match.found.graph);
    return walk->context;
}

static void *walk_get(void *context, int wanted) {
    Walk *walk = context;
    const Storage *storage = walk->storage;
    const BwQuad found = walk->match.found;
    if (wanted == LIBRDF_STREAM_GET_METHOD_GET_CONTEXT)
        return walk_context(walk);
    if (!walk->statement)
        walk->statement = raptor_new_statement_from_nodes(
            storage->world->raptor, new_node(storage, found.subject),
            new_node(storage, found.predicate), new_node(storage, found.object), NULL);
    return walk->statement;
}

static void walk_free(void *context) {
    forget_current(context);
    free(context);
}

static Walk *new_walk(librdf_storage *handle, const librdf_statement *pattern,
                      const librdf_node *context, bool in_any_graph) {
    Walk *walk = bw_alloc(1, sizeof *walk);
    walk->storage = storage_of(handle);
    BwGraph *graph = graph_of(walk->storage);
    const librdf_node *nodes[] = {pattern ? pattern->subject : NULL,
                                  pattern ? pattern->predicate : NULL,
                                  pattern ? pattern->object : NULL, context};
    BwId ids[4] = {0};
    for (size_t i = 0; i < 4; i++) {
        if (nodes[i])
            ids[i] = bw_graph_find(graph, bw_term_of_node(nodes[i]));
        if (nodes[i] && !ids[i])
            return walk;
    }
    walk->match = bw_match(graph, (BwQuad){ids[0], ids[1], ids[2], ids[3]}, in_any_graph);
    walk->more = bw_match_next(&walk->match);
    return walk;
}

static librdf_stream *stream_of(Walk *walk) {
    return librdf_new_stream(walk->storage->world->redland, walk, walk_ended, walk_next, walk_get,
                             walk_free);
}

// Without a context librdf expects every graph, but SPARQL's default graph holds no named one's
// triples.
static librdf_stream *find_in_context(librdf_storage *handle, librdf_statement *pattern,
                                      librdf_node *context) {
    return stream_of(new_walk(handle, pattern, context, false));
}

static librdf_stream *find_statements(librdf_storage *handle, librdf_statement *pattern) {
    return find_in_context(handle, pattern, NULL);
}

static librdf_stream *serialise_context(librdf_storage *handle, librdf_node *context) {
    return find_in_context(handle, NULL, context);
}

static librdf_stream *serialise(librdf_storage *handle) {
    return stream_of(new_walk(handle, NULL, NULL, true));
}

static int contains_statement(librdf_storage *handle, librdf_statement *statement) {
    Walk *walk = new_walk(handle, statement, NULL, false);
    const bool found = walk->more;
    walk_free(walk);
    return found;
}

static int next_context(void *context) {
    Walk *walk = context;
    BwMatch *match = &walk->match;
    forget_current(walk);
    while (match->run != match->end && match->run->graph == match->found.graph)
        match->run++;
    walk->more = match->run != match->end;
    if (walk->more)
        match->found.graph = match->run->graph;
    return !walk->more;
}

static void *get_context(void *context, int wanted) {
    return wanted == LIBRDF_ITERATOR_GET_METHOD_GET_OBJECT ? walk_context(context) : NULL;
}

static librdf_iterator *get_contexts(librdf_storage *handle) {
    Walk *walk = new_walk(handle, NULL, NULL, true);
    if (!walk->match.found.graph)
        next_context(walk);
    return librdf_new_iterator(walk->storage->world->redland, walk, walk_ended, next_context,
                               get_context, walk_free);
}

static int add_in_context(librdf_storage *handle, librdf_node *context,
                          librdf_statement *statement) {
    const Storage *storage = storage_of(handle);
    if (!storage->writable)
        return -1;
    raptor_statement quad = *statement;
    quad.graph = context;
    bw_memory_graph_add_statement(storage->writable, &quad);
    return 0;
}

static int add_statement(librdf_storage *handle, librdf_statement *statement) {
    return add_in_context(handle, NULL, statement);
}

static int size(librdf_storage *handle) {
    const uint64_t triples = bw_graph_size(graph_of(storage_of(handle)));
    return triples > INT32_MAX ? -1 : (int)triples;
}

static librdf_node *get_feature(librdf_storage *handle, librdf_uri *feature) {
    if (!bw_str_is(bw_uri_text(feature), LIBRDF_MODEL_FEATURE_CONTEXTS))
        return NULL;
    return raptor_new_term_from_literal(storage_of(handle)->world->raptor,
                                        (const unsigned char *)"1", NULL, NULL);
}

static int init(librdf_storage *handle, const char *name, librdf_hash *options) {
    (void)name;
    if (options)
        librdf_free_hash(options);
    librdf_storage_set_instance(handle, bw_alloc(1, sizeof(Storage)));
    return 0;
}

static void terminate(librdf_storage *handle) {
    free(storage_of(handle));
}

static int open_storage(librdf_storage *handle, librdf_model *model) {
    (void)handle;
    (void)model;
    return 0;
}

static int close_storage(librdf_storage *handle) {
    return open_storage(handle, NULL);
}

static void describe(librdf_storage_factory *factory) {
    factory->version = LIBRDF_STORAGE_INTERFACE_VERSION;
    factory->init = init;
    factory->terminate = terminate;
    factory->open = open_storage;
    factory->close = close_storage;
    factory->size = size;
    factory->add_statement = add_statement;
    factory->contains_statement = contains_statement;
    factory->serialise = serialise;
    factory->find_statements = find_statements;
    factory->context_add_statement = add_in_context;
    factory->context_serialise = serialise_context;
    factory->find_statements_in_context = find_in_context;
    factory->get_contexts = get_contexts;
    factory->get_feature = get_feature;
}

static librdf_model *new_model(Storage storage) {
    librdf_world *redland = bw_world_redland(storage.world);
    const char *name = NULL;
    for (unsigned i = 0;
         !bw_same(name, STORAGE_NAME) && !librdf_storage_enumerate(redland, i, &name, NULL); i++) {
    }
    if (!bw_same(name, STORAGE_NAME))
        librdf_storage_register_factory(redland, STORAGE_NAME, "Indexed by bibweave", describe);
    librdf_storage *handle = bw_must(librdf_new_storage(redland, STORAGE_NAME, NULL, NULL));
    *storage_of(handle) = storage;
    librdf_model *model = bw_must(librdf_new_model(redland, handle, NULL));
    librdf_free_storage(handle);
    return model;
}

librdf_model *bw_model_in_memory(BwWorld *world, BwMemoryGraph *graph) {
    return new_model((Storage){world, graph, NULL});
}

librdf_model *bw_model_read_only(BwWorld *world, BwGraph *graph) {
    return new_model((Storage){world, NULL, graph});
}

static void add_to_model(void *context, const raptor_statement *statement, BwNesting nesting) {
    (void)nesting;
    if (statement->graph)
        librdf_model_context_add_statement(context, statement->graph,
                                           (librdf_statement *)statement);
    else
        librdf_model_add_statement(context, (librdf_statement *)statement);
}

static BwMemoryGraph *writable_of(librdf_model *model) {
    return storage_of(librdf_model_get_storage(model))->writable;
}

static BwSink open_part(void *model, BwOutput *bytes) {
    return bw_graph_part_open(writable_of(model)->world, bytes);
}

static void join_part(void *model, BwStr bytes) {
    bw_memory_graph_join(writable_of(model), bytes);
}

BwSink bw_model_sink(librdf_model *model) {
    static const BwSinkParts PARTS = {open_part, bw_graph_part_cut, bw_graph_part_close, join_part};
    return (BwSink){add_to_model, model, &PARTS};
}
