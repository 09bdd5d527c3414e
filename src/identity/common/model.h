// What weaving takes and makes.
#ifndef BW_IDENTITY_COMMON_MODEL_H
#define BW_IDENTITY_COMMON_MODEL_H

#include "base/loop.h"
#include "identity/common/rules.h"
#include "record/entity.h"
#include "record/record.h"

typedef struct {
    BwStr packed;
    BwPlace place;
    uint32_t last_line; // 0 if it is not known
    bool is_lookup;     // it only completes others, and comes after them all
} BwSourceRecord;

typedef BW_VEC(BwSourceRecord) BwSourceRecords;

// The grains of loops over records or works, and over mentions or entities.
enum { BW_RECORD_GRAIN = 256, BW_MENTION_GRAIN = 1024 };

typedef struct BwWeave BwWeave;

// May give works that would share a path other numbers after it, before IRIs are minted from them.
typedef struct {
    void (*pin)(void *context, BwWeave *weave); // may be NULL
    void *context;
} BwPathPinner;

typedef struct {
    bool no_merge;
    bool finds_near_pairs;
    bool prefers_published;
    BwRules *rules; // may be NULL
    // For the matcher: the index of each word of a `different` rule, and a record that it names.
    const BwEntries *parted;
    // If not NULL, the pairs of distinct records to compare by likeness, in the place of those that
    // blocking would find. That is how a part of a corpus is woven as it would be in the whole.
    const BwKeys *pairs;
    const BwKeys *wider_pairs; // likewise, the further ones among which near pairs are sought
    // If not NULL, that of a larger corpus, in the place of one of the mentions themselves.
    struct BwCensus *census;
    BwPathPinner paths;
    BwDiag *diag;
} BwWeaveOptions;

// A merged record. Authorities and preambles are among these, without an IRI.
typedef struct {
    BwStr packed;
    BwRecordKind kind;
    bool is_merged;   // of several records, which a weave that is read from a store does not list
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
struct BwWeave {
    BwArena arena;
    BW_VEC(BwWork) works; // in order of first appearance
    BwIndexes members;    // each work's records, the one that wins conflicts first
    BwIndexes links;      // for each slot of each work, a mention's number or 0
    BwInterner mentions;  // packed
    BwIndexes uses;       // by a mention's number - 1: how many works have it, if bw_counts_uses
    BwIndexes entity_of;  // likewise
    BW_VEC(BwEntity) entities;
    BwKeys wanted_paths; // for each entity, the hash of its path before any clash; 0 for own works
    BwRecordPairs reasons;    // each join of two records
    BwRecordPairs versions;   // a preprint and its published version
    BwRecordPairs near_pairs; // alike, but left apart
    // With `finds_near_pairs`, each join of two people by name. These pairs have mentions' numbers.
    BwRecordPairs person_reasons;
    BwKeys ruled_bylines; // a work, and a selector with a `person` that names it; sorted
    const BwRules *rules; // that those belong to
};

// By a record's index, that of its work. The caller frees it.
static inline uint32_t *bw_weave_work_of(const BwWeave *weave) {
    uint32_t *work_of = bw_alloc(weave->members.count, sizeof *work_of);
    for (uint32_t i = 0; i < weave->works.count; i++) {
        const BwWork *work = &weave->works.at[i];
        for (size_t j = 0; j < work->member_count; j++)
            work_of[weave->members.at[work->first_member + j]] = i;
    }
    return work_of;
}

// A hash of 0 stands for a value that is unknown, and differs from none.
static inline bool bw_hashes_differ(uint64_t a, uint64_t b) {
    return a && b && a != b;
}

#endif
