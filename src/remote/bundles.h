// Statements in bundles: those that blank nodes connect are one bundle, and any other is its own.
#ifndef BW_REMOTE_BUNDLES_H
#define BW_REMOTE_BUNDLES_H

#include "base/table.h"
#include "corpus/aliases.h"

typedef struct {
    uint32_t term[BW_POSITIONS]; // numbers in `terms`; 0 for no graph name
    uint32_t next;               // the index of its bundle's next statement, or 0
    bool is_first;               // of its bundle
    bool has_blank;
} BwBundled;

// Zeroed means empty.
typedef struct {
    BwInterner terms;
    BW_VEC(BwBundled) statements;
    BwBuffer scratch;
} BwBundles;

BwSink bw_bundles_sink(BwBundles *bundles);
void bw_bundles_tie(BwBundles *bundles);  // sets `next` and `is_first`, once all is added
void bw_bundles_free(BwBundles *bundles); // leaves it empty

static inline BwTerm bw_bundles_term(const BwBundles *bundles, uint32_t number) {
    return bw_term_decode(number ? bw_interner_get(&bundles->terms, number) : BW_STR(""));
}

#define BW_EACH_IN_BUNDLE(item, bundles, first)                                                    \
    for (const BwBundled *item = (first); item;                                                    \
         item = item->next ? (bundles)->statements.at + item->next : NULL)

#endif
