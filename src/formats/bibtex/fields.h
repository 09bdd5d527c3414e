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

enum { BW_BIB_MOST_ROWS = 64, BW_BIB_SUBTITLE_COUNT = 5, BW_BIB_EDITOR_COUNT = 4 };

// The record has each joined to its title, and keeps the field as an extra.
typedef struct {
    const char *name;
    BwField title;
} BwBibSubtitle;

extern const BwBibSubtitle BW_BIB_SUBTITLES[BW_BIB_SUBTITLE_COUNT];
// Each of the fields for editors, and the one that says what kind of editor.
extern const char *const BW_BIB_EDITORS[BW_BIB_EDITOR_COUNT][2];

const char *bw_bib_role_field(BwRole role); // NULL if it has none of its own
BwRole bw_bib_editor_role(const char *type, bool is_first);
// BibLaTeX's key for the words of a `type`. NULL also in an entry that BibTeX's styles would print.
const char *bw_bib_type_key(const char *entry_type, const char *words);
bool bw_bib_is_biblatex(const BwRecord *record); // by the names that its fields were typed with

// What BibTeX's standard styles would warn of, and a writer can avoid.
typedef struct {
    bool cannot_sort;       // it has no byline
    bool has_two_numbers;   // a volume and a number in a series
    bool has_two_bylines;   // a book's authors and its editors
    bool lacks_institution; // but it has a publisher
} BwBibFaults;

BwBibFaults bw_bib_faults(const BwRecord *record, const char *type);
// A spelling: the entry was typed with such faults or as a bare @thesis, and is written so again.
#define BW_BIB_UNTIDY "untidy"
// A spelling: its URL stands only in its howpublished or its note.
#define BW_BIB_URL_IN_TEXT "url-in-text"
// Warns of an undefined macro, unless it has had its warning.
void bw_bib_report_macro(BwReading *reading, BwPlace place, const char *name);
bool bw_bib_macro_is_reported(const BwBibMacros *macros, BwArena *arena, const char *name);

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
// Gives the fields the names that BibLaTeX's data model has for the entry's type. A text without a
// field goes to one that is printed; the rest of what the type lacks is lost. Fields that the model
// does not know are the user's own, and stay.
void bw_biblatex_fit(BwWriting *writing, BwBibOutputs *entry);
void bw_bib_put_entry(BwBuffer *out, const char *key, const BwBibOutputs *entry, bool is_aligned);

#endif
