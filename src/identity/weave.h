// Decides which records are one work and which mentions one entity, and gives each its IRI.
// The result depends on the set of records and never on their order: wherever order could matter,
// items are taken in the order of their content's hash.
#ifndef BW_IDENTITY_WEAVE_H
#define BW_IDENTITY_WEAVE_H

#include "identity/common/rules.h"
#include "record/entity.h"
#include "record/record.h"

typedef struct {
    BwStr packed;
    BwPlace place;
} BwSourceRecord;

typedef struct {
    bool no_merge;
    bool finds_near_pairs;
    BwRules *rules; // may be NULL
    // If not NULL, the pairs of distinct records to compare by likeness, in the place of those that
    // blocking would find. That is how a part of a corpus is woven as it would be in the whole.
    const BwKeys *pairs;
    BwDiag *diag;
} BwWeaveOptions;

// A merged record. Authorities and preambles are among these, without an IRI.
typedef struct {
    BwStr packed;
    BwRecordKind kind;
    const char *iri;  // under the default base, if minted
    const char *path; // of its page: pub/SLUG
    uint32_t first_member;
    uint32_t member_count;
    uint32_t first_link;
    uint32_t link_count;
    uint32_t own_mention; // its number, or 0
} BwWork;

typedef struct {
    uint32_t a; // indexes of records
    uint32_t b;
    const char *why;
} BwRecordPair;

typedef BW_VEC(BwRecordPair) BwRecordPairs;

// Zeroed means empty. It borrows the records' bytes.
typedef struct {
    BwArena arena;
    BW_VEC(BwWork) works; // in order of first appearance
    BwIndexes members;    // each work's records, the one that wins conflicts first
    BwIndexes links;      // for each slot of each work, a mention's number or 0
    BwInterner mentions;  // packed
    BwIndexes entity_of;  // by a mention's number - 1
    BW_VEC(BwEntity) entities;
    BwKeys wanted_paths; // for each entity, the hash of its path before any clash; 0 for own works
    BwRecordPairs reasons;    // each join of two records
    BwRecordPairs versions;   // a preprint and its published version
    BwRecordPairs near_pairs; // alike, but left apart
} BwWeave;

void bw_weave_works(BwWeave *weave, const BwSourceRecord *records, size_t count,
                    const BwWeaveOptions *options);
void bw_weave_mentions(BwWeave *weave); // the first half of the next
void bw_weave_entities(BwWeave *weave, const BwWeaveOptions *options);
// A work with its IRI and, once the entities are known, its links. It borrows from the weave.
void bw_weave_record(const BwWeave *weave, const BwWork *work, BwArena *arena, BwRecord *record);
void bw_weave_free(BwWeave *weave);

// Fills in a record's links from the entity of each slot, or NULL.
void bw_apply_links(BwArena *arena, BwRecord *record,
                    const BwEntity *(*entity_at)(const void *context, size_t slot),
                    const void *context);

#endif
