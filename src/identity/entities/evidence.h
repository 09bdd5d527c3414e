// What a byline place says of its person beside the name, as BW_ENTITY_COMPANY holds it.
#ifndef BW_IDENTITY_ENTITIES_EVIDENCE_H
#define BW_IDENTITY_ENTITIES_EVIDENCE_H

#include "identity/entities/census.h"
#include "record/entity.h"
#include "record/record.h"

enum {
    BW_HAS_NAMESAKE = 1, // its byline has another with its initial and last word
    BW_IS_DBLP_NAME = 2, // spelled as dblp tells its people apart, with the homonym number if any
};

typedef struct {
    BwNameTag tag;
    uint64_t block; // a hash of its initial and last word; 0 if the name tells nothing
    uint64_t paper; // a hash of the work and the role; of the volume, for a volume's editors
    uint64_t venue; // a hash, or 0
    int year;       // 0 if unknown
    unsigned flags;
    // The witnesses are the coauthors near it in the byline, and then its affiliations.
    size_t coauthor_count;
    size_t witness_count;
    const char *witnesses;
} BwEvidence;

BwEvidence bw_evidence_of(const BwEntity *mention);
// A coauthor's tag, or a hash of an affiliation.
uint64_t bw_evidence_witness(const BwEvidence *evidence, size_t index);

// Whether one of its coauthors may be the one with that name.
bool bw_has_coauthor(const BwEntity *mention, BwNameTag tag);

// What the mentions of one record share. The arena owns it.
typedef struct {
    const BwRecord *record;
    const BwNameTag *tags;  // for each name; 0 for one that is blank
    const uint64_t *blocks; // likewise
    BwKeys namesakes;       // the initials and last words that one role has twice, sorted
    uint64_t papers[BW_ROLE_COUNT];
    uint64_t venue;
    uint64_t year;
} BwCompany;

BwCompany bw_company_of(BwArena *arena, const BwRecord *record, const BwEntity *stream);
const char *bw_evidence_pack(BwArena *arena, const BwCompany *company, size_t index);

#endif
