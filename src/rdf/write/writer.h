// RDF out. raptor writes RDF/XML. The other writers are ours and stream, because raptor has no
// JSON-LD, and its Turtle serializer holds the whole graph and loses blank-node cycles.
#ifndef BW_RDF_WRITE_WRITER_H
#define BW_RDF_WRITE_WRITER_H

#include "base/minted.h"
#include "base/output.h"
#include "rdf/term.h"

typedef enum { BW_TURTLE, BW_NTRIPLES, BW_NQUADS, BW_RDFXML, BW_JSONLD, BW_TRIG } BwSyntax;

typedef struct BwRdfWriter BwRdfWriter;

// Statements about one subject that follow each other are grouped.
BwRdfWriter *bw_rdf_writer_new(BwWorld *world, BwSyntax syntax, BwOutput *output, BwDiag *diag);
// The same, but Turtle and JSON-LD are as short as they can be: without layout, with just the
// prefixes in use, and with minted IRIs relative to `base`. Those two are held until the writer
// finishes.
BwRdfWriter *bw_rdf_writer_new_terse(BwWorld *world, BwSyntax syntax, const char *base,
                                     BwOutput *output, BwDiag *diag);
BwSink bw_rdf_writer_sink(BwRdfWriter *writer);
// Frees it. False if the syntax could not express a statement, which is reported.
bool bw_rdf_writer_finish(BwRdfWriter *writer);

// What the writers in this folder share.
struct BwRdfWriter {
    BwWorld *world;
    BwOutput *output;
    BwDiag *diag;
    BwSyntax syntax;
    void (*add)(BwRdfWriter *writer, const raptor_statement *statement, BwNesting nesting);
    void (*end)(BwRdfWriter *writer); // also frees `state`
    // These two are NULL where statements are only lines. The first ends the open subject, and the
    // second gives what is to be written of a part's bytes after that.
    void (*cut)(BwRdfWriter *writer);
    BwStr (*fit)(BwRdfWriter *writer, BwStr part);
    bool is_part;
    void *state;
    bool failed;
    bool warned_of_graphs;
    // Of a terse one, whose `output` is `body`, since its head can be written only at the end.
    BwOutput *destination; // NULL for any other
    BwOutput body;
    const char *base; // may be NULL
    bool uses_base;
    bool uses_prefix[BW_NAMESPACE_COUNT];
};

// What follows the base in a minted IRI, if the writer makes those relative; else NULL.
static inline const char *bw_relative_iri(BwRdfWriter *writer, BwStr iri) {
    const char *path = writer->base ? bw_minted_path_under(iri, writer->base) : NULL;
    writer->uses_base = writer->uses_base || path;
    return path;
}

void bw_turtle_begin(BwRdfWriter *writer); // also TriG
void bw_jsonld_begin(BwRdfWriter *writer);
void bw_rdfxml_begin(BwRdfWriter *writer);

#endif
