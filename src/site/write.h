// Renders a plan's files on several threads, and puts those that differ in place.
#ifndef BW_SITE_WRITE_H
#define BW_SITE_WRITE_H

#include "site/plan.h"

typedef struct {
    BwCorpusView *corpus;
    const BwPages *pages;
    BwTree folder;
    BwManifest earlier;
    BwSitePlan plan;
    int journal; // open to append
} BwPublication;

// Sets the state and the hash of each file. False after an error, at which it stops.
bool bw_site_write(BwPublication *publication);

// Appends the manifest's lines for a file, as one of this hash.
void bw_site_put_lines(BwBuffer *out, const BwSiteFile *file, uint64_t hash);

#endif
