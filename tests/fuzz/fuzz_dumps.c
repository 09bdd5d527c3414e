// The two short cuts for large RDF dumps, each against the long way: plain lines that go around
// raptor, and an input that is cut into blocks and lifted in pieces.
#include "fuzz.h"

#include "../unit/dump_outcome.h"
#include "rdf/read/plain_line.h"

// A line that starts with a space is not plain, so raptor reads it.
static void compare_line(BwRdfReader reader, BwStr line) {
    BwNodes nodes = {.world = reader.world};
    BwBuffer indented = {0};
    Outcome plain = {0};
    Outcome parsed = {0};
    bool has_graph = false;
    bw_put_char(&indented, ' ');
    bw_put_str(&indented, line);
    bw_put_char(&indented, '\n');
    const BwStr text = bw_buffer_str(&indented);
    const BwSink sink = bw_passthrough_sink(&plain.statements);
    fuzz_require(!bw_read_plain_line(&nodes, text, sink, &has_graph), "raptor gets the line");
    if (bw_read_plain_line(&nodes, bw_str_from(text, 1), sink, &has_graph)) {
        reader.sink = bw_passthrough_sink(&parsed.statements);
        read_text(&reader, text, bw_read_nquads);
        fuzz_require(are_same(&plain, &parsed), "a plain line is what raptor reads");
    }
    free_outcome(&plain);
    free_outcome(&parsed);
    free(indented.data);
    bw_nodes_free(&nodes);
}

// With a `piece_bytes` of 0 it is lifted whole.
static Outcome lift(BwRdfReader reader, BwStr text, size_t piece_bytes) {
    BwSpill *spill = piece_bytes ? bw_spill_new(fuzz_folder(), 1 << 20) : NULL;
    BwRdfInput rdf;
    bw_rdf_input_init(&rdf, &reader.place.line, spill);
    rdf.most_bytes = piece_bytes;
    reader.sink = bw_rdf_input_sink(&rdf);
    read_text(&reader, text, bw_read_trig);
    Outcome outcome = {0};
    fuzz_require(lift_into(&outcome, &rdf, reader.world), "the spill has room");
    bw_spill_free(spill);
    return outcome;
}

static void compare_lifts(BwRdfReader reader, BwStr statements, size_t piece_bytes) {
    BwBuffer text = {0};
    bw_put(&text, PREFIXES);
    bw_put_str(&text, statements);
    Outcome whole = lift(reader, bw_buffer_str(&text), 0);
    Outcome pieces = lift(reader, bw_buffer_str(&text), piece_bytes);
    fuzz_require(are_same(&whole, &pieces), "the pieces give what the whole gives");
    free_outcome(&whole);
    free_outcome(&pieces);
    free(text.data);
}

// These readers come after decoding, so they get only UTF-8 without a NUL.
void fuzz_one(BwStr input, unsigned variant) {
    if (!input.size || !bw_is_utf8(input) || memchr(input.data, '\0', input.size))
        return;
    BwDiag diag = fuzz_diag();
    const BwRdfReader reader = {.world = bw_world_new(), .base = "file:///input", .diag = &diag};
    if (bw_str_starts(input, "<")) {
        for (BwStr line; bw_str_split(&input, "\n", &line);)
            compare_line(reader, line);
    } else {
        compare_lifts(reader, input, 1000 + 100 * (size_t)variant);
    }
    bw_world_free(reader.world);
}
