#include "rdf/write/writer.h"

// rdflib 6 reads the N-Triples `\\times` as a backslash, a tab and `imes`; every parser reads this
// form right.
static void respell_backslashes(BwBuffer *out, size_t start) {
    char *literal = bw_duplicate(bw_buffer_text(out) + start);
    out->size = start;
    for (const char *at = literal; *at; at += *at == '\\' ? 2 : 1) {
        if (at[0] == '\\' && at[1] == '\\' && bw_is_one_of(at[2], "tbnrf'"))
            bw_put(out, "\\u005C");
        else
            bw_put_bytes(out, at, *at == '\\' ? 2 : 1);
    }
    free(literal);
}

static void put_node(const BwRdfWriter *writer, const raptor_term *node) {
    BwBuffer *out = &writer->output->buffer;
    if (bw_term_id(writer->world, node)) {
        bw_put_char(out, '<');
        bw_put_str(out, bw_node_text(node));
        bw_put_char(out, '>');
    } else if (node->type == RAPTOR_TERM_TYPE_URI)
        bw_put_iri_ref(out, bw_uri_text(node->value.uri));
    else {
        const size_t start = out->size;
        bw_put_ntriples_term(out, bw_term_of_node(node));
        if (node->type == RAPTOR_TERM_TYPE_LITERAL &&
            memchr(out->data + start, '\\', out->size - start))
            respell_backslashes(out, start);
    }
    bw_put_char(out, ' ');
}

static void add_line(BwRdfWriter *writer, const raptor_statement *statement, BwNesting nesting) {
    (void)nesting;
    put_node(writer, statement->subject);
    put_node(writer, statement->predicate);
    put_node(writer, statement->object);
    if (statement->graph && writer->syntax == BW_NQUADS)
        put_node(writer, statement->graph);
    bw_put_str(&writer->output->buffer, BW_STR(".\n"));
}

static void add_statement(void *context, const raptor_statement *statement, BwNesting nesting) {
    BwRdfWriter *writer = context;
    if (statement->graph && writer->syntax != BW_NQUADS && writer->syntax != BW_JSONLD &&
        writer->syntax != BW_TRIG && !writer->warned_of_graphs) {
        writer->warned_of_graphs = true;
        bw_report(writer->diag, BW_WARNING, bw_in_file(NULL), "lossy",
                  "this syntax has no named graphs, so their triples went into the one graph; "
                  "nquads, trig and jsonld keep them");
    }
    writer->add(writer, statement, nesting);
    bw_output_drain(writer->output);
}

static BwRdfWriter *begin(BwRdfWriter settings) {
    BwRdfWriter *writer = bw_alloc(1, sizeof *writer);
    const BwSyntax syntax = settings.syntax;
    *writer = settings;
    writer->add = add_line;
    if (writer->destination)
        writer->output = &writer->body;
    if (syntax == BW_TURTLE || syntax == BW_TRIG)
        bw_turtle_begin(writer);
    else if (syntax == BW_JSONLD)
        bw_jsonld_begin(writer);
    else if (syntax == BW_RDFXML)
        bw_rdfxml_begin(writer);
    return writer;
}

BwRdfWriter *bw_rdf_writer_new(BwWorld *world, BwSyntax syntax, BwOutput *output, BwDiag *diag) {
    return begin((BwRdfWriter){.world = world, .output = output, .diag = diag, .syntax = syntax});
}

BwRdfWriter *bw_rdf_writer_new_terse(BwWorld *world, BwSyntax syntax, const char *base,
                                     BwOutput *output, BwDiag *diag) {
    if (syntax != BW_TURTLE && syntax != BW_JSONLD)
        return bw_rdf_writer_new(world, syntax, output, diag);
    // Resolving against any other base would not give the IRI back.
    const bool is_plain_folder = bw_ends(base, "/") && !strstr(base, "/.");
    return begin((BwRdfWriter){.world = world,
                               .diag = diag,
                               .syntax = syntax,
                               .destination = output,
                               .base = is_plain_folder ? base : NULL});
}

static BwSink open_part(void *context, BwOutput *bytes) {
    const BwRdfWriter *whole = context;
    BwRdfWriter *part = begin((BwRdfWriter){
        .world = whole->world, .output = bytes, .syntax = whole->syntax, .is_part = true});
    bytes->buffer.size = 0; // without the syntax's head
    return (BwSink){add_statement, part, NULL};
}

static void cut(void *context) {
    BwRdfWriter *writer = context;
    if (writer->cut)
        writer->cut(writer);
}

static void close_part(void *part) {
    bw_rdf_writer_finish(part);
}

static void join(void *context, BwStr bytes) {
    BwRdfWriter *writer = context;
    cut(writer);
    bw_output_put(writer->output, writer->fit ? writer->fit(writer, bytes) : bytes);
}

BwSink bw_rdf_writer_sink(BwRdfWriter *writer) {
    static const BwSinkParts PARTS = {open_part, cut, close_part, join};
    const bool has_parts = writer->syntax != BW_RDFXML && !writer->destination;
    return (BwSink){add_statement, writer, has_parts ? &PARTS : NULL};
}

bool bw_rdf_writer_finish(BwRdfWriter *writer) {
    if (writer->end)
        writer->end(writer);
    if (writer->destination)
        bw_put_str(&writer->destination->buffer, bw_buffer_str(&writer->body.buffer));
    free(writer->body.buffer.data);
    const bool ok = !writer->failed;
    free(writer);
    return ok;
}
