// Weighs what speaks for two records being one work against what speaks against it.
#ifndef BW_IDENTITY_COMMON_LIKENESS_H
#define BW_IDENTITY_COMMON_LIKENESS_H

#include "identity/common/imprints.h"
#include "identity/common/titles.h"
#include "identity/common/venue_names.h"

enum { BW_MOST_SCORE = BW_TITLE_MATCH_COUNT * BW_BYLINE_MATCH_COUNT * BW_NOWHERE };

// If the titles differ, nothing else is filled in.
typedef struct {
    BwTitleMatch titles;
    BwBylineMatch bylines;
    BwImprintMatch imprints;
    unsigned score;        // 0 unless they are one work; higher is surer
    bool is_weak;          // the title or the authors agree only in part
    bool is_version;       // one is a preprint of the other
    const char *objection; // why they are not one work, or NULL
} BwLikeness;

BwLikeness bw_likeness(const BwProfile *a, const BwProfile *b);
const char *bw_likeness_reason(BwArena *arena, const BwLikeness *likeness); // what agreed

// Whether the titles or the bylines name two works, where they might only have said too little.
bool bw_wording_contradicts(const BwLikeness *likeness);
// Whether two records are two works although they have one DOI or PMID.
bool bw_plainly_differ(const BwProfile *a, const BwProfile *b);

#endif
