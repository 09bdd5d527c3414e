// Redland's worlds and nodes, and the sink through which statements flow.
#ifndef BW_RDF_WORLD_H
#define BW_RDF_WORLD_H

#include "base/output.h"
#include "rdf/vocab.h"

#include <redland.h>

typedef struct {
    raptor_world *raptor;
    librdf_world *redland; // see bw_world_redland
    raptor_term terms[BW_TERM_COUNT];
    // Whoever calls into Redland sets these for that time.
    void (*log)(void *context, bool is_error, int line, const char *text);
    void *log_context;
    unsigned long blank_count;
} BwWorld;

// A world serves one thread at a time, except that any thread may make and free nodes.
BwWorld *bw_world_new(void);
librdf_world *bw_world_redland(BwWorld *world); // opened on first use
void bw_world_free(BwWorld *world);

static inline const raptor_term *bw_term(const BwWorld *world, BwTermId id) {
    return &world->terms[id];
}
// The id of a node that bw_term gave, without looking at its IRI; else BW_NO_TERM.
static inline BwTermId bw_term_id(const BwWorld *world, const raptor_term *node) {
    const uintptr_t offset = (uintptr_t)node - (uintptr_t)world->terms;
    return offset < sizeof world->terms ? (BwTermId)(offset / sizeof *node) : BW_NO_TERM;
}

typedef BW_VEC(raptor_uri *) BwUris;

// Short-lived nodes. They borrow their text, which a NUL must follow, and last until the next
// bw_nodes_clear. They are not counted, so Redland must not keep them.
typedef struct {
    BwWorld *world;
    BwArena arena;
    BwUris uris;
} BwNodes;

const raptor_term *bw_node_iri(BwNodes *nodes, BwStr iri);
const raptor_term *bw_node_blank(BwNodes *nodes, BwStr label);
const raptor_term *bw_node_literal(BwNodes *nodes, BwStr text, const raptor_term *datatype,
                                   const char *language);
// One that lasts as long as `nodes`. A literal's datatype must be a bw_term.
const raptor_term *bw_node_copy(BwNodes *nodes, const raptor_term *node);
void bw_nodes_clear(BwNodes *nodes);
void bw_nodes_free(BwNodes *nodes);

BwStr bw_uri_text(raptor_uri *uri);
BwStr bw_node_text(const raptor_term *node); // its IRI, label or lexical form

typedef enum {
    BW_PLAIN,
    // The object is a blank node that is used nowhere else, and whose statements come next.
    BW_NESTED,
} BwNesting;

typedef struct BwSinkParts BwSinkParts;

typedef struct {
    void (*add)(void *context, const raptor_statement *statement, BwNesting nesting); // borrows it
    void *context;
    const BwSinkParts *parts; // NULL unless other threads can do some of its work
} BwSink;

// A part is a sink that any one thread may use at a time. It turns statements of the default graph
// into bytes, which the whole sink takes faster than the statements themselves.
struct BwSinkParts {
    BwSink (*open)(void *whole, BwOutput *bytes); // a zeroed output
    // After this, the bytes since the last cut can be joined. It comes between two subjects.
    void (*cut)(void *part);
    void (*close)(void *part);
    void (*join)(void *whole, BwStr bytes);
};

static inline void bw_sink_add(BwSink sink, const raptor_term *subject,
                               const raptor_term *predicate, const raptor_term *object,
                               const raptor_term *graph, BwNesting nesting) {
    const raptor_statement statement = {subject->world,         -1,
                                        (raptor_term *)subject, (raptor_term *)predicate,
                                        (raptor_term *)object,  (raptor_term *)graph};
    sink.add(sink.context, &statement, nesting);
}

#endif
