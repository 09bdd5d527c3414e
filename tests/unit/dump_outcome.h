// What an RDF dump gives, kept so that two ways of reading it can be compared.
#ifndef BW_TESTS_DUMP_OUTCOME_H
#define BW_TESTS_DUMP_OUTCOME_H

#include "base/pack.h"
#include "corpus/passthrough.h"
#include "mapping/from_rdf/rdf_input.h"
#include "rdf/read/reader.h"

// So that a few bytes make a statement in dblp's terms.
static const char PREFIXES[] =
    "@prefix d: <https://dblp.org/rdf/schema#> . @prefix s: <https://schema.org/> . "
    "@prefix c: <http://purl.org/spar/datacite/> . @prefix l: <http://purl.org/spar/literal/> . "
    "@prefix r: <https://dblp.org/rec/conf/x/> . @prefix p: <https://dblp.org/pid/1/> . "
    "@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix x: <http://example.org/> . "
    "@prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix t: <http://purl.org/dc/terms/> .\n";

typedef struct {
    BwBuffer records; // each with its line
    size_t record_count;
    BwInterner statements; // those that no record took
    size_t held;
} Outcome;

static inline void read_text(BwRdfReader *reader, BwStr text,
                             void (*read)(BwRdfReader *, BwInput *)) {
    BwInput input;
    bw_input_init(&input, bw_source_of_bytes(text), "input");
    read(reader, &input);
    bw_input_close(&input);
}

static inline void add_record(void *context, BwRecord *record) {
    Outcome *outcome = context;
    bw_pack_number(&outcome->records, record->place.line);
    bw_record_pack(&outcome->records, record);
    outcome->record_count++;
}

static inline bool lift_into(Outcome *outcome, BwRdfInput *rdf, BwWorld *world) {
    const BwLifted to = {
        "input", {add_record, outcome}, world, bw_passthrough_sink(&outcome->statements)};
    const bool ok = bw_rdf_input_lift(rdf, &to);
    outcome->held = rdf->held;
    return ok;
}

static inline bool are_same(Outcome *a, Outcome *b) {
    bool same = bw_str_equal(bw_buffer_str(&a->records), bw_buffer_str(&b->records)) &&
                bw_interner_count(&a->statements) == bw_interner_count(&b->statements);
    for (uint32_t i = 1; same && i <= bw_interner_count(&a->statements); i++)
        same = bw_interner_find(&b->statements, bw_interner_get(&a->statements, i));
    return same;
}

static inline void free_outcome(Outcome *outcome) {
    free(outcome->records.data);
    bw_interner_free(&outcome->statements);
}

#endif
