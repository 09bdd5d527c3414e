// Gives each work that is written a key of its own.
#ifndef BW_CORPUS_UNIQUE_KEYS_H
#define BW_CORPUS_UNIQUE_KEYS_H

#include "base/table.h"

typedef struct {
    const char *key; // the one that it wants, and afterwards the one that it gets
    const char *iri;
    bool is_own; // not generated
} BwKeyClaim;

typedef BW_VEC(BwKeyClaim) BwKeyClaims;

// Of the works that want one key, all but one get KEY-2, KEY-3, ... Which is which depends on their
// IRIs, and not on their order. Keys that differ only in case stay, since a \cite may need either.
void bw_settle_keys(BwArena *arena, BwKeyClaims claims);

#endif
