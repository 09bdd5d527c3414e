#include "rdf/world.h"

#include <pthread.h>

static void pass_log(const BwWorld *world, bool is_error, const raptor_locator *locator,
                     const char *text) {
    if (world->log)
        world->log(world->log_context, is_error, locator ? locator->line : 0, text);
}

static void on_raptor_log(void *context, raptor_log_message *message) {
    if (message->level >= RAPTOR_LOG_LEVEL_WARN)
        pass_log(context, message->level > RAPTOR_LOG_LEVEL_WARN, message->locator, message->text);
}

// librdf's locator points at garbage for query warnings, so only an error's is used.
static int on_redland_log(void *context, librdf_log_message *message) {
    const bool is_error = message->level > LIBRDF_LOG_WARN;
    if (message->level >= LIBRDF_LOG_WARN)
        pass_log(context, is_error, is_error ? message->locator : NULL, message->message);
    return 1;
}

// raptor's own labels, genid1 and so on, can collide with those in a file.
static unsigned char *label_blank(void *context, unsigned char *given) {
    BwWorld *world = context;
    if (given && !bw_starts((const char *)given, "anon"))
        return given;
    BwBuffer label = {0};
    if (given)
        bw_put_format(&label, "anon_%s", (const char *)given);
    else
        bw_put_format(&label, "anon%lu", ++world->blank_count);
    free(given);
    return (unsigned char *)bw_buffer_text(&label);
}

static void install_handlers(BwWorld *world) {
    raptor_world_set_log_handler(world->raptor, world, on_raptor_log);
    raptor_world_set_generate_bnodeid_handler(world->raptor, world, label_blank);
}

static raptor_uri *new_uri(const BwWorld *world, BwStr iri) {
    if (!iri.size || !*iri.data)
        iri = BW_STR("about:blank");
    return bw_must(raptor_new_uri_from_counted_string(world->raptor,
                                                      (const unsigned char *)iri.data, iri.size));
}

// Freeing a raptor world calls xmlCleanupParser, which frees what the host's own XML parsers are
// using. So none is freed: each waits here for the next BwWorld.
static struct {
    pthread_mutex_t lock;
    BW_VEC(raptor_world *) worlds;
} idle = {.lock = PTHREAD_MUTEX_INITIALIZER};

// librdf and rasqal borrow this world, and make no other.
static raptor_world *open_raptor(void) {
    raptor_world *raptor = bw_must(raptor_new_world());
    // Interning doubles the cost of a node, and is not safe across threads.
    raptor_world_set_flag(raptor, RAPTOR_WORLD_FLAG_URI_INTERNING, 0);
    raptor_world_set_flag(raptor, RAPTOR_WORLD_FLAG_WWW_SKIP_INIT_FINISH, 1);
    // With these, raptor would replace the host's error handlers for libxml2.
    raptor_world_set_flag(raptor, RAPTOR_WORLD_FLAG_LIBXML_GENERIC_ERROR_SAVE, 0);
    raptor_world_set_flag(raptor, RAPTOR_WORLD_FLAG_LIBXML_STRUCTURED_ERROR_SAVE, 0);
    raptor_world_open(raptor);
    return raptor;
}

static raptor_world *take_raptor(void) {
    pthread_mutex_lock(&idle.lock);
    if (!idle.worlds.count)
        BW_PUSH(idle.worlds, open_raptor());
    raptor_world *raptor = BW_LAST(idle.worlds);
    idle.worlds.count--;
    pthread_mutex_unlock(&idle.lock);
    return raptor;
}

static void give_back_raptor(raptor_world *raptor) {
    pthread_mutex_lock(&idle.lock);
    BW_PUSH(idle.worlds, raptor);
    pthread_mutex_unlock(&idle.lock);
}

BwWorld *bw_world_new(void) {
    BwWorld *world = bw_alloc(1, sizeof *world);
    world->raptor = take_raptor();
    install_handlers(world);
    BwBuffer iri = {0};
    for (size_t id = 1; id < BW_TERM_COUNT; id++) {
        iri.size = 0;
        bw_put_str(&iri, BW_PREFIXES[BW_TERM_INFO[id].space].iri);
        bw_put(&iri, BW_TERM_INFO[id].name);
        world->terms[id] = (raptor_term){
            world->raptor, 1, RAPTOR_TERM_TYPE_URI, {.uri = new_uri(world, bw_buffer_str(&iri))}};
    }
    free(iri.data);
    return world;
}

librdf_world *bw_world_redland(BwWorld *world) {
    if (!world->redland) {
        world->redland = bw_must(librdf_new_world());
        librdf_world_set_raptor(world->redland, world->raptor);
        librdf_world_set_logger(world->redland, world, on_redland_log);
        librdf_world_open(world->redland);
        install_handlers(world);
    }
    return world->redland;
}

void bw_world_free(BwWorld *world) {
    if (!world)
        return;
    if (world->redland)
        librdf_free_world(world->redland);
    for (size_t id = 1; id < BW_TERM_COUNT; id++)
        raptor_free_uri(world->terms[id].value.uri);
    give_back_raptor(world->raptor);
    free(world);
}

static raptor_term *new_node(BwNodes *nodes, raptor_term_type type) {
    raptor_term *node = bw_arena_alloc(&nodes->arena, 1, sizeof *node);
    node->world = nodes->world->raptor;
    node->usage = 1;
    node->type = type;
    return node;
}

const raptor_term *bw_node_iri(BwNodes *nodes, BwStr iri) {
    raptor_term *node = new_node(nodes, RAPTOR_TERM_TYPE_URI);
    node->value.uri = new_uri(nodes->world, iri);
    BW_PUSH(nodes->uris, node->value.uri);
    return node;
}

const raptor_term *bw_node_blank(BwNodes *nodes, BwStr label) {
    raptor_term *node = new_node(nodes, RAPTOR_TERM_TYPE_BLANK);
    node->value.blank =
        (raptor_term_blank_value){(unsigned char *)label.data, (unsigned)label.size};
    return node;
}

const raptor_term *bw_node_literal(BwNodes *nodes, BwStr text, const raptor_term *datatype,
                                   const char *language) {
    raptor_term *node = new_node(nodes, RAPTOR_TERM_TYPE_LITERAL);
    node->value.literal = (raptor_term_literal_value){
        (unsigned char *)text.data, (unsigned)text.size, datatype ? datatype->value.uri : NULL,
        (unsigned char *)language, (unsigned char)bw_str(language).size};
    return node;
}

const raptor_term *bw_node_copy(BwNodes *nodes, const raptor_term *node) {
    if (bw_term_id(nodes->world, node))
        return node;
    raptor_term *copy = new_node(nodes, node->type);
    copy->value = node->value;
    if (node->type == RAPTOR_TERM_TYPE_URI) {
        BW_PUSH(nodes->uris, raptor_uri_copy(node->value.uri));
        return copy;
    }
    unsigned char *text = (unsigned char *)bw_arena_str(&nodes->arena, bw_node_text(node));
    raptor_term_literal_value *literal = &copy->value.literal;
    if (node->type == RAPTOR_TERM_TYPE_BLANK)
        copy->value.blank.string = text;
    else {
        literal->string = text;
        literal->language =
            (unsigned char *)bw_arena_text(&nodes->arena, (const char *)literal->language);
    }
    return copy;
}

void bw_nodes_clear(BwNodes *nodes) {
    BW_EACH (uri, nodes->uris)
        raptor_free_uri(*uri);
    nodes->uris.count = 0;
    bw_arena_clear(&nodes->arena);
}

void bw_nodes_free(BwNodes *nodes) {
    bw_nodes_clear(nodes);
    free((void *)nodes->uris.at);
    bw_arena_free(&nodes->arena);
}

BwStr bw_uri_text(raptor_uri *uri) {
    size_t size = 0;
    const char *data = (const char *)raptor_uri_as_counted_string(uri, &size);
    return (BwStr){data, size};
}

BwStr bw_node_text(const raptor_term *node) {
    if (node->type == RAPTOR_TERM_TYPE_URI)
        return bw_uri_text(node->value.uri);
    if (node->type == RAPTOR_TERM_TYPE_BLANK)
        return (BwStr){(const char *)node->value.blank.string, node->value.blank.string_len};
    return node->value.literal.string
               ? (BwStr){(const char *)node->value.literal.string, node->value.literal.string_len}
               : BW_STR("");
}
