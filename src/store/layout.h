// What a store holds beside its graph. The numbers and the packed forms here are part of its
// format.
#ifndef BW_STORE_LAYOUT_H
#define BW_STORE_LAYOUT_H

#include "base/pack.h"
#include "disk/change.h"
#include "store/store.h"

typedef enum {
    BW_STORED_HEAD,      // under 0
    BW_STORED_SOURCES,   // under 0: all their headers, in order
    BW_STORED_BODY,      // of each source: its entries and statements
    BW_STORED_TEXT,      // of a source that may have to be parsed again: in zstd, or once in gzip
    BW_STORED_EDITORS,   // how many works name each editor of a volume
    BW_STORED_TAG_COUNT, // under 0: how many pairs BW_GIVENS_OF_FAMILY has
    BW_STORED_WORDS,     // the records of the word index
    BW_STORED_COUNTERS,  // see store/counters.h
    BW_STORED_TALLIES,   // likewise
} BwValueTable;

typedef enum {
    BW_STORED_RECORDS,
    BW_STORED_KEYS, // the BwMatchKeys of the record with the same number
    BW_STORED_STATEMENTS,
    BW_STORED_WORKS,
    BW_STORED_MENTIONS,
    BW_STORED_ENTITIES,
} BwListTable;

// An item of a list is alive while some pair names it. A key is 32 bits of a hash, so whoever looks
// one up may get more than was filed under it.
typedef enum {
    BW_HOLDS,             // a citation key, and a source with it
    BW_WANTS,             // a crossref or xdata, and a source with it
    BW_RECORD_SOURCES,    // a record, and a source
    BW_STATEMENT_SOURCES, // a statement, and a source
    BW_STATEMENTS_AT,     // a subject or object, and a statement
    BW_RECORDS_BY_KEY,    // an identifier or a rule, and a record
    BW_RECORDS_BY_BLOCK,  // a blocking key, and a record
    BW_WORK_OF,           // a record, and its work
    BW_WORKS_BY_NAME,     // an IRI or a wanted path, and a work
    BW_WORKS_BY_ALIAS,    // a source's node, and a work that gives it an alias
    BW_MENTION_USES,      // a mention, and a work
    BW_MENTIONS_BY_KEY,   // one of bw_mention_keys, and a mention
    BW_MENTIONS_BY_PATH,  // the path that its entity wants, and a mention
    BW_ENTITY_OF,         // a mention, and its entity
    BW_GIVENS_OF_FAMILY,  // the two halves of each BwNameTag that a mention has
    BW_FAMILIES_OF_GIVEN, // the same, the other way round
    // These four are only added to, so they may name what has gone. See store/finding.h.
    BW_RECORDS_BY_PHRASE, // one of bw_wider_keys, and a record
    BW_WORKS_BY_WORD,     // a word that BW_WORKS_BY_NAME does not have it under, and a work
    BW_ENTITIES_BY_WORD,  // a word or a path, and an entity
    BW_MENTIONS_OF_OWN,   // the entity of an own work, and a mention of it by another work
    BW_WORKS_BY_DATE,     // its rank (see store/outline.h), and a publication
    BW_SELECTED_BY_DATE,  // the same for those that are selected
    BW_MERE_VOLUMES,      // 0, and a work that counts as a venue
} BwPairTable;

// Differs between builds that might read, weave or map differently.
extern const char BW_CODE_STAMP[];

typedef struct {
    BwStoreCounts counts;
    const char *stamp; // of the build that wove the graph
    BwVocabulary vocabulary;
    BwStr rule_files; // as BwSettings has them
    uint64_t garbage; // works, mentions and statements that have died since the file was new
    uint64_t last_source;
    bool provenance;
    const char *rules_folder; // where the relative files of its rules start; empty if none has one
    uint64_t pins_hash;       // as BwRules has it
    const char *location;     // of the store itself when this was written; empty in format 1
} BwStoreHead;

typedef struct {
    BwStr packed; // as it was read
    BwPlace place;
    uint32_t last_line;
    uint32_t as_read;  // its number in the store
    uint32_t resolved; // that of it with what it inherits
} BwSourceEntry;

typedef enum { BW_SOURCE_KEPT, BW_SOURCE_READ, BW_SOURCE_GONE } BwSourceFate;

typedef struct {
    uint32_t id;
    const char *name;
    const char *target;    // `name` without links, which gives its IRI; may be NULL for a pipe
    bool is_named_by_link; // format 1 named a source by its target
    const char *from;      // the options that it was read with
    const char *encoding;
    bool is_raw;
    uint64_t content; // a hash of its bytes, those options and the code stamp
    uint64_t context; // a hash of the macros before it
    uint64_t records;
    BwStr macros; // those that it defines
    bool uses_macros;
    bool uses_base; // its content may depend on the file's IRI
    bool has_text;
    uint64_t raw_triples; // with repeats; until bw_update_raw has counted them, 1 if there are any
    uint64_t labels;      // as BwRawText has it
    // The body, once it is open.
    bool is_open;
    BW_VEC(BwSourceEntry) entries;
    BW_VEC(BwStr) statements;
    // The rest is not stored.
    BwSourceFate fate;
    bool is_reported; // its crossrefs
    bool has_moved;   // with the store, since its last change
    bool is_unheard;  // it is raw, and has not been parsed to its end
    BwStr text;       // newly read
    const char *path; // as the command names it
} BwStoredSource;

typedef BW_VEC(BwStoredSource) BwStoredSources;

typedef struct {
    BwWork work; // its indexes are unused
    BwIndexes members;
    BwIndexes links;
} BwStoredWork;

// A folder that took the store along. Zeroed means none.
typedef struct {
    const char *from;
    const char *to;
    bool is_copy; // the store is still in the old one too
} BwMove;

struct BwStore {
    const char *folder;
    BwState *state;
    BwSpill *spill; // for what a reader decodes of the state
    BwChange *view; // an empty change: the state as it is
    BwStoreHead head;
    bool has_other_settings; // than those that it was opened with
    BwGraph *rebased;
    BwArena arena;
    const char *location; // `folder` without links
    bool has_new_home;    // it is in another folder than at its last change
    BwMove move;
};

static inline uint32_t bw_short_key(uint64_t hash) {
    return (uint32_t)(hash >> 32);
}
const char *bw_source_iri(BwArena *arena, const BwStoredSource *source);  // NULL for standard input
const char *bw_source_base(BwArena *arena, const BwStoredSource *source); // of its relative IRIs
const char *bw_source_shown(const BwStoredSource *source);                // its name in messages
uint64_t bw_content_seed(const char *from, const char *encoding, const char *stamp); // of `content`
BwMap bw_index_source_names(
    const BwStoredSources *sources); // hashes to index + 1; the caller frees it
BwRawText bw_store_raw_text(BwChange *view, BwArena *arena, const BwStoredSource *source);
const char *bw_store_rules_folder(BwRules *rules); // as the head has it
// Under which BW_WORKS_BY_NAME has the preambles.
enum { BW_PREAMBLE_KEY = 0 };

// Appends the second halves of the pairs that start with `first`.
void bw_find_in_table(BwChange *view, BwPairTable table, uint32_t first, BwKeys *found);
// The same, in the place of what `found` holds.
void bw_store_lookup(BwChange *view, BwPairTable table, uint32_t first, BwKeys *found);
uint32_t bw_store_lookup_one(BwChange *view, BwPairTable table, uint32_t first, BwKeys *scratch);

BwWordRecords bw_store_words(BwChange *view);
// Whether this build wove it, and its word index has the stems that a search would look for.
bool bw_store_is_current(const BwStore *store);

BwStoreHead bw_store_head(BwChange *view);
void bw_store_set_head(BwChange *change, const BwStoreHead *head);
// With the names that they had at the last change; see bw_store_located_sources.
BwStoredSources bw_store_sources(BwChange *view, BwArena *arena);
void bw_store_set_sources(BwChange *change,
                          const BwStoredSources *sources); // but those that are gone
// A body starts with a count, and so many entries. This takes one off, all but its `packed`.
BwSourceEntry bw_unpack_entry(BwStr *body, const BwStoredSource *source);
// Reads its body, unless it is open. `statements`, if not NULL, gets their numbers.
void bw_store_open_source(BwChange *view, BwArena *arena, BwStoredSource *source,
                          BwKeys *statements);
void bw_store_set_body(BwChange *change, const BwStoredSource *source, const BwKeys *statements);

void bw_store_work(BwChange *view, uint32_t number, BwArena *arena, BwStoredWork *work);
uint32_t bw_store_intern_work(BwChange *change, const BwStoredWork *work, BwBuffer *scratch);
uint64_t bw_store_entity(BwChange *view, uint32_t number,
                         BwEntity *entity);                     // gives its wanted path
uint64_t bw_store_wanted_path(BwChange *view, uint32_t entity); // 0 for entity 0
void bw_pack_stored_entity(BwBuffer *out, const BwEntity *entity, uint64_t wanted_path);

#endif
