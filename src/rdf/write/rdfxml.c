#include "rdf/write/writer.h"

#include "base/escape.h"

typedef struct {
    raptor_serializer *serializer;
    raptor_iostream *stream;
    BwNodes nodes;
    BwBuffer scratch;
} RdfXml;

static int write_bytes(void *context, const void *bytes, size_t size, size_t count) {
    bw_put_bytes(context, bytes, size * count);
    return (int)count;
}

static int write_byte(void *context, const int byte) {
    bw_put_char(context, (char)byte);
    return 0;
}

static void fail(BwRdfWriter *writer, const char *cause) {
    if (!writer->failed)
        bw_report(writer->diag, BW_ERROR, bw_in_file(NULL), "inexpressible",
                  "RDF/XML cannot express this graph: %.200s; use turtle or ntriples", cause);
    writer->failed = true;
}

static void on_log(void *context, bool is_error, int line, const char *text) {
    (void)line;
    if (is_error)
        fail(context, text);
}

static const raptor_term *checked(BwRdfWriter *writer, const raptor_term *node) {
    RdfXml *xml = writer->state;
    xml->scratch.size = 0;
    if (node->type == RAPTOR_TERM_TYPE_BLANK) {
        bw_put_blank_label(&xml->scratch, bw_node_text(node));
        return bw_node_blank(&xml->nodes,
                             bw_str(bw_arena_str(&xml->nodes.arena, bw_buffer_str(&xml->scratch))));
    }
    if (node->type == RAPTOR_TERM_TYPE_LITERAL && !bw_put_xml(&xml->scratch, bw_node_text(node)))
        fail(writer, "a literal holds a control character");
    return node;
}

static void add(BwRdfWriter *writer, const raptor_statement *statement, BwNesting nesting) {
    (void)nesting;
    RdfXml *xml = writer->state;
    raptor_statement copy = *statement;
    copy.subject = (raptor_term *)checked(writer, statement->subject);
    copy.object = (raptor_term *)checked(writer, statement->object);
    BwWorld *world = writer->world;
    void (*const outer_log)(void *, bool, int, const char *) = world->log;
    void *const outer_context = world->log_context;
    world->log = on_log;
    world->log_context = writer;
    if (!writer->failed && raptor_serializer_serialize_statement(xml->serializer, &copy))
        fail(writer, "a predicate is no XML name");
    world->log = outer_log;
    world->log_context = outer_context;
    bw_nodes_clear(&xml->nodes);
}

static void end(BwRdfWriter *writer) {
    RdfXml *xml = writer->state;
    raptor_serializer_serialize_end(xml->serializer);
    raptor_free_serializer(xml->serializer);
    raptor_free_iostream(xml->stream);
    bw_nodes_free(&xml->nodes);
    free(xml->scratch.data);
    free(xml);
}

void bw_rdfxml_begin(BwRdfWriter *writer) {
    static const raptor_iostream_handler HANDLER = {
        .version = 2, .write_byte = write_byte, .write_bytes = write_bytes};
    raptor_world *raptor = writer->world->raptor;
    RdfXml *xml = bw_alloc(1, sizeof *xml);
    xml->nodes.world = writer->world;
    xml->serializer = bw_must(raptor_new_serializer(raptor, "rdfxml"));
    xml->stream =
        bw_must(raptor_new_iostream_from_handler(raptor, &writer->output->buffer, &HANDLER));
    for (size_t i = 0; i < BW_NAMESPACE_COUNT; i++) {
        if (i != BW_NS_rdf)
            raptor_serializer_set_namespace(xml->serializer,
                                            bw_node_iri(&xml->nodes, BW_PREFIXES[i].iri)->value.uri,
                                            (const unsigned char *)BW_PREFIXES[i].prefix);
    }
    raptor_serializer_start_to_iostream(xml->serializer, NULL, xml->stream);
    writer->state = xml;
    writer->add = add;
    writer->end = end;
}
