// What has been read: records, and the statements that no record holds.
#ifndef BW_CORPUS_RECORD_SET_H
#define BW_CORPUS_RECORD_SET_H

#include "corpus/raw_text.h"
#include "formats/bibtex/syntax.h"
#include "identity/weave.h"

// Zeroed means empty.
typedef struct {
    BwArena arena;
    BwSourceRecords records;
    BwInterner passthrough;      // each statement packed as four terms
    BW_VEC(BwRawText) raw_texts; // the raw sources of a store
    BwInterner raw_statements;   // theirs instead, once fields have been left out
    BwBibMacros macros;
    BwMap file_numbers; // the hash of a file's name in places, to an index + 1 in `file_iris`
    BwTexts file_iris;
    BwMap parents; // a BibTeX child's index, to that of its parent + 1
    size_t files;
    size_t works_read;
} BwRecordSet;

// Gives each BibTeX child what it inherits. Called once, when all is read.
void bw_resolve_bibtex_parents(BwRecordSet *set, BwDiag *diag);

// The index + 1 of the record that a work has its crossref's values from, or 0 if that is not
// known.
uint32_t bw_parent_record(const BwWeave *weave, const BwRecordSet *set, const BwWork *work);

// The indexes of the records whose fields pass a test, which runs on any thread. The caller frees
// them.
BwIndexes bw_find_records(const BwRecordSet *set, bool (*test)(const BwRecord *fields));

// The first step of bw_resolve_bibtex_parents: BibLaTeX's @xdata.
void bw_resolve_xdata(BwRecordSet *set, BwDiag *diag);

// Notes that the records whose places have this name come from a file, unlike those of a pipe.
static inline void bw_records_add_file(BwRecordSet *set, const char *name, const char *iri) {
    BW_APPEND(&set->arena, set->file_iris, iri);
    *bw_map_at(&set->file_numbers, bw_hash_text(name, 0)) = set->file_iris.count;
}

// The IRI of the file that a place is in, or NULL.
static inline const char *bw_records_file_iri(const BwRecordSet *set, BwPlace place) {
    const uint64_t number = bw_map_get(&set->file_numbers, bw_hash_text(place.file, 0));
    return number ? set->file_iris.at[number - 1] : NULL;
}

static inline bool bw_records_have_statements(const BwRecordSet *set) {
    return bw_interner_count(&set->passthrough) || set->raw_texts.count ||
           bw_interner_count(&set->raw_statements);
}

static inline void bw_records_free(BwRecordSet *set) {
    bw_map_free(&set->file_numbers);
    bw_map_free(&set->parents);
    bw_bib_macros_free(&set->macros);
    bw_interner_free(&set->passthrough);
    bw_interner_free(&set->raw_statements);
    free(set->records.at);
    bw_arena_free(&set->arena);
}

#endif
