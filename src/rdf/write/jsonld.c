#include "rdf/write/writer.h"

#include "base/assets.h"

#include <jansson.h>

enum { DEEPEST = 4 };

// The open node objects, outermost first. Values keep the order in which they come, so authors do.
typedef struct {
    json_t *node[DEEPEST];
    size_t depth;
    json_t *graph; // the name of the graph that node[0] is in
    BwBuffer scratch;
    bool any;
} JsonLd;

// These calls of jansson's fail only for lack of memory, their own or that of a NULL argument.
static void must_succeed(int status) {
    if (status)
        bw_must(NULL);
}

static json_t *json_of(BwStr text) {
    return bw_must(json_stringn_nocheck(text.data, text.size));
}

// A term of the context, a compact IRI or the IRI itself; valid until the next use of `scratch`.
static BwStr compact(BwRdfWriter *writer, BwStr iri) {
    JsonLd *state = writer->state;
    const BwPrefix *prefix = bw_prefix_of(iri);
    if (!prefix)
        return iri;
    const BwStr name = bw_str_from(iri, prefix->iri.size);
    bool is_prefix = false;
    for (size_t i = 0; i < BW_NAMESPACE_COUNT; i++)
        is_prefix = is_prefix || bw_str_is(name, BW_PREFIXES[i].prefix);
    state->scratch.size = 0;
    if (prefix != &BW_PREFIXES[BW_NS_schema] || is_prefix) {
        writer->uses_prefix[prefix - BW_PREFIXES] = true;
        bw_put_format(&state->scratch, "%s:", prefix->prefix);
    }
    bw_put_str(&state->scratch, name);
    return bw_buffer_str(&state->scratch);
}

static json_t *id_of(BwRdfWriter *writer, const raptor_term *node) {
    JsonLd *state = writer->state;
    const BwStr text = bw_node_text(node);
    if (node->type == RAPTOR_TERM_TYPE_BLANK) {
        state->scratch.size = 0;
        bw_put(&state->scratch, "_:");
        bw_put_blank_label(&state->scratch, text);
        return json_of(bw_buffer_str(&state->scratch));
    }
    const char *relative = bw_relative_iri(writer, text);
    if (relative)
        return json_of(bw_str(relative));
    const size_t scheme = strcspn(text.data, ":");
    for (size_t i = 0;
         i < BW_NAMESPACE_COUNT && !writer->failed && !bw_starts(text.data + scheme, "://"); i++) {
        if (bw_str_is_nocase((BwStr){text.data, scheme}, BW_PREFIXES[i].prefix) &&
            bw_str_starts(text, BW_PREFIXES[i].prefix)) {
            writer->failed = true;
            bw_report(writer->diag, BW_ERROR, bw_in_file(NULL), "inexpressible",
                      "in JSON-LD the IRI <%.*s> would be read as a prefixed name; "
                      "use turtle or ntriples",
                      BW_SHOW(text));
        }
    }
    return json_of(text);
}

// Whether JSON's own number would be read as this literal.
static bool is_small_integer(BwTerm term) {
    return bw_str_is(term.tag, BW_XSD "integer") && bw_str_is_digits(term.text) &&
           term.text.size < 10 && (term.text.size == 1 || *term.text.data != '0');
}

static json_t *value_of(BwRdfWriter *writer, const raptor_term *node) {
    const BwTerm term = bw_term_of_node(node);
    if (term.kind == BW_STRING)
        return json_of(term.text);
    if (term.kind == BW_TAGGED)
        return json_pack("{s:o,s:o}", "@value", json_of(term.text), "@language", json_of(term.tag));
    if (writer->destination && is_small_integer(term))
        return bw_must(json_integer(strtol(term.text.data, NULL, 10)));
    if (term.kind == BW_TYPED)
        return json_pack("{s:o,s:o}", "@value", json_of(term.text), "@type",
                         json_of(compact(writer, term.tag)));
    return json_pack("{s:o}", "@id", id_of(writer, node));
}

static void add_value(json_t *node, const char *key, json_t *value, bool always_array) {
    json_t *values = json_object_get(node, key);
    if (json_is_array(values))
        must_succeed(json_array_append_new(values, value));
    else if (values)
        must_succeed(json_object_set_new_nocheck(node, key, json_pack("[O,o]", values, value)));
    else
        must_succeed(
            json_object_set_new_nocheck(node, key, always_array ? json_pack("[o]", value) : value));
}

static int put_indented(const char *text, size_t size, void *context) {
    bw_put_bytes(context, text, size);
    if (size == 1 && *text == '\n')
        bw_put(context, "    ");
    return 0;
}

static void write_node(BwRdfWriter *writer) {
    JsonLd *state = writer->state;
    json_t *node = state->graph
                       ? json_pack("{s:o,s:[o]}", "@id", state->graph, "@graph", state->node[0])
                       : state->node[0];
    bw_put(&writer->output->buffer, state->any ? "," : "");
    bw_put(&writer->output->buffer, writer->destination ? "" : "\n    ");
    must_succeed(json_dump_callback(node, put_indented, &writer->output->buffer,
                                    writer->destination ? JSON_COMPACT : JSON_INDENT(2)));
    json_decref(node);
    state->any = true;
}

// A nested blank node has no other use, so it needs no label.
static void close_node(BwRdfWriter *writer) {
    JsonLd *state = writer->state;
    state->depth--;
    if (!state->depth)
        write_node(writer);
    else if (writer->destination)
        json_object_del(state->node[state->depth], "@id");
}

static void add(BwRdfWriter *writer, const raptor_statement *statement, BwNesting nesting) {
    JsonLd *state = writer->state;
    json_t *subject = id_of(writer, statement->subject);
    json_t *graph = statement->graph ? id_of(writer, statement->graph) : NULL;
    const bool same_graph = graph ? json_equal(graph, state->graph) : !state->graph;
    while (
        state->depth &&
        !(same_graph && json_equal(subject, json_object_get(state->node[state->depth - 1], "@id"))))
        close_node(writer);
    if (!state->depth) {
        state->node[state->depth++] = bw_must(json_pack("{s:O}", "@id", subject));
        state->graph = json_incref(graph);
    }
    json_decref(subject);
    json_decref(graph);
    json_t *node = state->node[state->depth - 1];
    const BwStr predicate = bw_node_text(statement->predicate);
    if (statement->object->type == RAPTOR_TERM_TYPE_URI && bw_str_is(predicate, BW_RDF "type")) {
        add_value(node, "@type", json_of(compact(writer, bw_node_text(statement->object))), false);
        return;
    }
    json_t *value = value_of(writer, statement->object);
    const char *key = compact(writer, predicate).data;
    add_value(node, key, value, bw_is_listed(key, "author editor citation dblp:hasSignature"));
    if (nesting == BW_NESTED && state->depth < DEEPEST)
        state->node[state->depth++] = value;
}

static void put_terse_head(const BwRdfWriter *writer) {
    BwBuffer *out = &writer->destination->buffer;
    bw_put_format(out, "{\"@context\":{\"@vocab\":\"%s\"", BW_PREFIXES[BW_NS_schema].iri.data);
    if (writer->uses_base)
        bw_put_format(out, ",\"@base\":\"%s\"", writer->base);
    for (size_t i = 0; i < BW_NAMESPACE_COUNT; i++) {
        if (writer->uses_prefix[i])
            bw_put_format(out, ",\"%s\":\"%s\"", BW_PREFIXES[i].prefix, BW_PREFIXES[i].iri.data);
    }
    bw_put(out, "},\"@graph\":[");
}

static void cut(BwRdfWriter *writer) {
    const JsonLd *state = writer->state;
    while (state->depth)
        close_node(writer);
}

// A part has a comma before each of its nodes.
static BwStr fit(BwRdfWriter *writer, BwStr part) {
    JsonLd *state = writer->state;
    const bool is_first = !state->any;
    state->any = true;
    return is_first ? bw_str_from(part, 1) : part;
}

static void end(BwRdfWriter *writer) {
    JsonLd *state = writer->state;
    cut(writer);
    if (writer->destination)
        put_terse_head(writer);
    bw_put(&writer->output->buffer, writer->destination ? "]}\n" : "\n  ]\n}\n");
    free(state->scratch.data);
    free(state);
}

void bw_jsonld_begin(BwRdfWriter *writer) {
    JsonLd *state = writer->state = bw_alloc(1, sizeof *state);
    state->any = writer->is_part;
    writer->add = add;
    writer->cut = cut;
    writer->fit = fit;
    writer->end = end;
    if (writer->destination)
        return;
    // The file holds one object with the member "@context"; ours goes on where that ends.
    BwStr context = bw_str_trim(bw_asset("vocab/context.jsonld")->content);
    context.size--;
    bw_put_str(&writer->output->buffer, bw_str_trim(context));
    bw_put(&writer->output->buffer, ",\n  \"@graph\": [");
}
