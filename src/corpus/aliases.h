// The nodes that sources had for a work and for what it names, and the merged nodes that they
// become.
#ifndef BW_CORPUS_ALIASES_H
#define BW_CORPUS_ALIASES_H

#include "rdf/term.h"
#include "record/record.h"

typedef enum { BW_SUBJECT, BW_PREDICATE, BW_OBJECT, BW_GRAPH_NAME, BW_POSITIONS } BwPosition;

// Zeroed means none.
typedef struct {
    BwMap target; // a node's hash to a number in `names`
    BwInterner names;
    bool names_signatures;
} BwAliases;

static inline uint64_t bw_node_hash(BwTerm term) {
    return bw_hash(term.text, term.kind == BW_BLANK);
}

// Each of these takes a record with its links.
void bw_aliases_add(BwAliases *aliases, BwArena *arena, const BwRecord *record);
void bw_record_aliased_nodes(BwArena *arena, const BwRecord *record, BwKeys *hashes); // appends

const char *bw_alias_of(const BwAliases *aliases, uint64_t node_hash); // or NULL
void bw_aliases_apply(const BwAliases *aliases, BwTerm terms[BW_POSITIONS]);
void bw_aliases_free(BwAliases *aliases);

#endif
