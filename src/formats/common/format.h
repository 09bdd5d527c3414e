// What a format is, and what its reader and writer are given.
#ifndef BW_FORMATS_COMMON_FORMAT_H
#define BW_FORMATS_COMMON_FORMAT_H

#include "formats/common/bib_macros.h"
#include "formats/common/json_write.h"
#include "formats/common/kindred.h"
#include "rdf/read/reader.h"
#include "rdf/write/writer.h"
#include "record/record.h"
#include "text/colours.h"

#include <jansson.h>

typedef struct BwReading BwReading;
typedef struct BwDeferral BwDeferral;

struct BwReading {
    BwInput *input;
    BwDiag *diag;
    BwRecordSink records;
    // If set, it takes the records that come packed, with the context of `records`.
    void (*add_packed)(void *context, BwStr packed, BwPlace place, uint32_t last_line);
    BwRdfReader rdf;
    BwBibMacros *macros; // they last from one file to the next
    bool is_one_of_many; // so a file that holds nothing is skipped, and fails nothing
    // The rest belongs to the driver and the readers, and starts zeroed.
    BwArena arena;      // of the current record
    uint32_t last_line; // of the current record, where its reader knows; else 0
    BwDeferral *deferral;
    // Deferred records that follow each other share these: memory for a tree, and a library's
    // parser.
    BwArena syntax_arena;
    struct {
        void *state;
        void (*free)(void *state);
    } parser;
    bool defers_json; // the last JSON value that was read at once could have been deferred
    BwBuffer preamble;
    BwPlace preamble_place;
    size_t macro_allowance;     // the bytes that macros may still add to this file
    size_t recognised;          // entries and values that some format took for its own
    BwColourScope colour_scope; // widened at the first item that is no RDF
    // For a whole-file format that finds records of others in its place: reads the rest of the
    // input as those. False if there were none.
    bool (*read_embedded)(const BwReading *reading);
};

// Finishes the record, passes it on and clears the arena.
void bw_reading_add(BwReading *reading, BwRecord *record);
// bw_record_set and bw_orcid_parse, with a warning for a value that they refuse.
bool bw_reading_set(BwReading *reading, BwRecord *record, BwField field, const char *value);
const char *bw_reading_orcid(BwReading *reading, const BwRecord *record, const char *text);

typedef enum {
    BW_LOSS_AFFILIATIONS = BW_LIST_COUNT,
    BW_LOSS_ORCIDS,
    BW_LOSS_REFERENCES,
    BW_LOSS_FUNDING,
    BW_LOSS_ROLES, // one for each role
    BW_LOSS_COUNT = BW_LOSS_ROLES + BW_ROLE_COUNT
} BwLoss;

typedef struct {
    bool field[BW_FIELD_COUNT];
    bool other[BW_LOSS_COUNT]; // lists, then BwLoss
} BwValueSet;

typedef struct {
    BwBuffer *out;
    BwJsonWriter json;
    BwArena arena; // of the current record
    const BwRecord *record;
    const char *key;        // unique in this output
    const char *parent_key; // of its crossref parent, if that is written too
    bool translate;         // use the dialect's own field names, whatever the source had
    bool is_terse;          // without spaces that only align
    BwValueSet taken;
    BwInterner lost_names; // of the extras and other values that were left out so far
    BwInterner columns;    // the extras that a table has columns for
    bool used_foreign_names;
} BwWriting;

// Writers take values through these, which is how the fields that a format drops get known.
static inline const char *bw_take(BwWriting *writing, BwField field) {
    writing->taken.field[field] = true;
    return writing->record->field[field];
}
static inline const char *bw_take_plain(BwWriting *writing, BwField field) {
    return bw_plain(&writing->arena, bw_take(writing, field));
}
static inline void bw_holds(BwWriting *writing, unsigned list_or_loss) {
    writing->taken.other[list_or_loss] = true;
}
static inline const BwTexts *bw_take_list(BwWriting *writing, BwList list) {
    bw_holds(writing, list);
    return &writing->record->list[list];
}
static inline BwNames bw_take_names(BwWriting *writing, BwRole role) {
    bw_holds(writing, BW_LOSS_ROLES + role);
    return bw_record_names(writing->record, role);
}
// For a value that was taken, and then found no place.
void bw_loses(BwWriting *writing, const char *name);
const char *bw_take_joined(BwWriting *writing, BwList list, const char *separator);
const char *bw_tagged(BwArena *arena, const char *text, BwTags tags);

// For formats with fewer fields than BibLaTeX. All but the first give rich text.
const char *
bw_take_keywords(BwWriting *writing); // parted by commas, or by semicolons if one has a comma
const char *bw_take_title(BwWriting *writing, BwField title); // with its addition
const char *bw_take_note(BwWriting *writing);                 // with the addendum
const char *bw_take_genre(BwWriting *writing); // or the kind of thesis that its entry type names
const char *bw_take_institutions(BwWriting *writing, const char *separator);
// The link to its e-print, or NULL if there is none or if its other values already lead there.
const char *bw_take_eprint_link(BwWriting *writing);

typedef struct {
    const char *name;
    const char *alias;      // its name where `name` means something else
    const char *read_under; // another format, whose name in -f lets this one be read too
    const char *extensions; // parted by spaces
    const char *media_type;
    // A format of its own syntax. `text` starts at a line's first word. `read` takes at least one
    // item off the input; a format that is `whole_file` takes all, and is only sniffed before any
    // other.
    bool (*sniff)(BwStr text);
    void (*read)(BwReading *reading);
    bool whole_file;
    bool has_raw_literals; // an ESC between its quotes is data, and no terminal's colour code
    // A format of JSON records.
    bool (*claims)(const json_t *object);
    void (*read_json)(BwReading *reading, const json_t *object, BwRecord *record);
    // See deferred.h. Its `read` defers records and catches up by itself; its `read_json` may run
    // on any thread.
    bool defers;
    // A writer of graphs...
    bool writes_graph;
    BwSyntax syntax;
    // ...or of records, with the text before and after them all.
    void (*write)(BwWriting *writing);
    // A table gets to see its records first, unless they are streamed, and then writes its head.
    void (*survey)(BwWriting *writing);
    void (*write_head)(BwWriting *writing);
    void (*write_preamble)(BwWriting *writing, const char *tex);
    const char *(*safe_key)(BwArena *arena, const char *key); // NULL if it can hold any key
    const char *opening;
    const char *closing;
    const char *extras; // the prefix of the extras that it holds; "" for BibTeX's
    BwExtraHome home;
    bool needs_keys;
    const char *list_template; // of a list of works for another page, which only `convert` writes
} BwFormat;

static inline bool bw_format_reads(const BwFormat *format) {
    return format->read || format->read_json;
}
static inline bool bw_format_writes(const BwFormat *format) {
    return format->write || format->writes_graph;
}

#endif
