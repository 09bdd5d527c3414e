// Between BibTeX's and BibLaTeX's fields and the record model. BibBase's JSON wraps the same
// fields.
#ifndef BW_FORMATS_BIBTEX_FIELDS_H
#define BW_FORMATS_BIBTEX_FIELDS_H

#include "formats/bibtex/syntax.h"
#include "formats/common/format.h"

typedef enum { BW_BIB_TEXT, BW_BIB_VERBATIM } BwBibKind;

typedef struct {
    const char *name;
    BwField field;
    BwBibKind kind;
    bool is_biblatex; // a synonym that BibTeX's styles ignore
} BwBibRow;

// In the order of writing. The rows of one field are synonyms.
extern const BwBibRow BW_BIB_ROWS[];
extern const size_t BW_BIB_ROW_COUNT;

// The name that a field gets when the source gave it none.
const char *bw_bib_usual_name(const BwRecord *record, const BwBibRow *first_row, bool biblatex);
// Where a word with a capital after its first letter stands outside any span, or NULL.
const char *bw_bib_unprotected_word(const char *title);
// A spelling: the title's author chose not to protect such words.
#define BW_BIB_AS_TYPED "unprotected"

// `source` is where the entry's text starts, for the places of warnings; NULL keeps to the record's
// place.
void bw_bib_to_record(BwReading *reading, const BwBibEntry *entry, const char *source,
                      BwRecord *record);

typedef struct {
    const char *name;
    const char *value; // TeX
    bool bare;         // a macro or an expression, to be written without braces
} BwBibOutput;

typedef struct {
    const char *type;
    BW_VEC(BwBibOutput) fields;
} BwBibOutputs;

BwBibOutputs bw_bib_from_record(BwWriting *writing, bool biblatex);
void bw_bib_put_entry(BwBuffer *out, const char *key, const BwBibOutputs *entry);

#endif
