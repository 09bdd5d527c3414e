// What two records say of where and when they came out: what agrees, and what speaks against.
#ifndef BW_IDENTITY_COMMON_IMPRINTS_H
#define BW_IDENTITY_COMMON_IMPRINTS_H

#include "identity/common/profile.h"

typedef enum {
    BW_SAME_YEAR = 1,
    BW_SAME_VENUE = 2,
    BW_SAME_VOLUME = 4,
    BW_SAME_ISSUE = 8,
    BW_SAME_PAGE = 16, // the first; page 1 and roman pages never count
    BW_SAME_ARTICLE = 32,
} BwAgreement;

// The narrowest place that both are known to be in.
typedef enum {
    BW_ANYWHERE,
    BW_IN_YEAR,
    BW_IN_VENUE, // and its year or volume
    BW_IN_ISSUE,
    BW_ON_PAGE,  // which several abstracts or letters may share
    BW_ON_PAGES, // three or more from the same first one, or under one article number
    BW_NOWHERE   // narrower than any place
} BwSharedPlace;

typedef struct {
    unsigned agreed; // of BwAgreement
    BwSharedPlace place;
    const char *objection; // what speaks against their being one work, or NULL
    bool only_venues_differ;
} BwImprintMatch;

BwImprintMatch bw_compare_imprints(const BwProfile *a, const BwProfile *b);
bool bw_pages_differ(const BwProfile *a, const BwProfile *b); // or article numbers

#endif
