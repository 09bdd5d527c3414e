// The keys that a document cites: LaTeX's .aux, biblatex's .bcf, TeX itself, or pandoc's Markdown.
#ifndef BW_CORPUS_CITATIONS_DOCUMENTS_H
#define BW_CORPUS_CITATIONS_DOCUMENTS_H

#include "base/diag.h"
#include "base/table.h"

// Zeroed means none.
typedef struct {
    BwInterner keys;        // as they are first cited
    BW_VEC(BwPlace) places; // by a key's number - 1
    bool has_all;           // as after \nocite{*}
    BwArena arena;
} BwCitations;

// Also reads the files that it includes. False after an error.
bool bw_read_citations(BwCitations *citations, const char *path, BwDiag *diag);
void bw_citations_free(BwCitations *citations);

// Looking for the end of a TeX argument that has none costs time, so both are limited.
enum { BW_MAX_ARGUMENT_MB = 1, BW_MAX_OPEN_ARGUMENTS = 100 };

// One text, and how far it has been read.
typedef struct {
    BwCitations *citations;
    BwStr text;
    const char *counted; // lines are counted up to here
    BwPlace place;
    BwTexts included;      // the names of other files, as they are typed
    size_t open_arguments; // past their limit, the scan has stopped
    bool has_long_argument;
} BwCitingText;

void bw_add_citation(BwCitingText *text,
                     BwStr key); // `key` lies in the text, after any earlier one
// With `has_comments`, % starts one. A NUL must follow each text.
void bw_scan_tex(BwCitingText *text, bool has_comments);
void bw_scan_markdown(BwCitingText *text);

#endif
