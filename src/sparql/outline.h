// What can be told of a query without parsing it: its brackets, its clauses and its prefixes.
#ifndef BW_SPARQL_OUTLINE_H
#define BW_SPARQL_OUTLINE_H

#include "base/table.h"
#include "sparql/token.h"

#define BW_AGGREGATES "COUNT SUM AVG MIN MAX SAMPLE GROUP_CONCAT"

typedef struct {
    BwArena *arena;
    BwQueryText source;
    BwTokens tokens;
    const BwToken *form; // the first token after the prologue
    BwMap prefixes;      // the hash of a declared prefix, to the index of its IRI's token
} BwOutline;

// Every prefixed name after the prologue becomes an IRI token. Free the outline even after a
// failure.
bool bw_outline(BwOutline *outline, BwArena *arena, BwQueryText source);
void bw_outline_free(BwOutline *outline);
// Makes a prefixed name an IRI token. False if its prefix is unknown.
bool bw_outline_expand(const BwOutline *outline, BwToken *token);

#endif
