// What has been read: records, and the statements that no record holds.
#ifndef BW_CORPUS_RECORD_SET_H
#define BW_CORPUS_RECORD_SET_H

#include "formats/bibtex/syntax.h"
#include "identity/weave.h"

// Zeroed means empty.
typedef struct {
    BwArena arena;
    BW_VEC(BwSourceRecord) records;
    BwInterner passthrough; // each statement packed as four terms
    BwBibMacros macros;
    size_t files;
    size_t works_read;
} BwRecordSet;

// Gives each BibTeX child what it inherits. Called once, when all is read.
void bw_resolve_bibtex_parents(BwRecordSet *set, BwDiag *diag);

static inline void bw_records_free(BwRecordSet *set) {
    bw_bib_macros_free(&set->macros);
    bw_interner_free(&set->passthrough);
    free(set->records.at);
    bw_arena_free(&set->arena);
}

#endif
