// A corpus: the records of some inputs, woven into works and entities, and their other triples.
#ifndef BW_CORPUS_WOVEN_H
#define BW_CORPUS_WOVEN_H

#include "formats/common/writing.h"
#include "graph/storage.h"
#include "identity/weave.h"
#include "mapping/to_rdf/map.h"

typedef struct {
    const BwFormat *from; // NULL: told from the content
    const char *encoding;
    const char *base; // NULL: the default
    BwVocabulary vocabulary;
    bool has_vocabulary; // else a store's is taken
    bool no_merge;
    bool raw;
    bool translate;
} BwCorpusOptions;

// Each is false, and changes nothing, if the text is not one. The options borrow it.
bool bw_options_set_base(BwCorpusOptions *options, BwArena *arena, const char *url);
bool bw_options_set_vocabulary(BwCorpusOptions *options, const char *name);

typedef struct BwStore BwStore;

// Hears of each step of a long operation; a count of 0 is a stage that counts nothing.
typedef struct {
    void (*report)(void *context, const char *what, size_t count);
    void *context;
} BwProgress;

typedef struct {
    BwCorpusOptions options;
    BwDiag *diag;
    BwWorld *world;
    BwArena arena;
    BW_VEC(BwSourceRecord) records;
    BwInterner passthrough; // the statements that no record holds, each packed as four terms
    BwBibMacros macros;
    BwRules rules;
    BwBuffer rule_files; // the name and the text of each, packed
    BwProgress progress;
    BwStore *store;
    bool is_stored; // its graph and weave come from the store
    bool finds_near_pairs;
    // If set, these get each record and statement as it is read, and the corpus keeps none.
    BwRecordSink record_sink;
    BwSink statement_sink;
    size_t files;
    size_t works_read;
    BwWeave weave;
    bool has_works;
    bool has_entities;
    BwMemoryGraph *graph;
    librdf_model *model;
    bool is_mapped;
} BwCorpus;

void bw_corpus_init(BwCorpus *corpus, const BwCorpusOptions *options, BwDiag *diag);
void bw_corpus_free(BwCorpus *corpus);

static inline void bw_corpus_progress(const BwCorpus *corpus, const char *what, size_t count) {
    if (corpus->progress.report)
        corpus->progress.report(corpus->progress.context, what, count);
}

typedef enum { BW_FILE_READ, BW_FILE_EMPTY, BW_FILE_UNKNOWN, BW_FILE_FAILED } BwFileOutcome;

// Takes over the source. `name` must outlive the corpus, and `iri` is the base of relative IRIs.
BwFileOutcome bw_corpus_read_source(BwCorpus *corpus, BwSource source, const char *name,
                                    const char *iri, BwSeverity if_useless);
// Reads its store, and then files, folders and "-". False after an error, or if nothing was
// recognised.
bool bw_corpus_read(BwCorpus *corpus, const BwTexts *paths);
// The same, and then each `named` file as it stands, into the graph that its file: IRI names.
bool bw_corpus_read_with_named(BwCorpus *corpus, const BwTexts *paths, const BwTexts *named);
bool bw_corpus_read_rules(BwCorpus *corpus, const char *path);
bool bw_corpus_add_rules(BwCorpus *corpus, BwStr text, const char *name);
// Gives each BibTeX child what it inherits. Called once, when all is read.
void bw_corpus_resolve_crossrefs(BwCorpus *corpus, BwDiag *diag);

// Each of these does the steps before it that are not done yet. No more may be read after them.
const BwWeave *bw_corpus_works(BwCorpus *corpus);
const BwWeave *bw_corpus_weave(BwCorpus *corpus); // with its entities
void bw_corpus_emit(BwCorpus *corpus,
                    BwSink sink); // every statement once, in an order that comes from content
librdf_model *bw_corpus_model(BwCorpus *corpus); // borrowed; what has been added so far
BwGraph *bw_corpus_graph(BwCorpus *corpus);

// Writes the works at these indexes of the weave, or with NULL all.
void bw_corpus_write_records(BwCorpus *corpus, const BwIndexes *selection, const BwFormat *format,
                             BwOutput *output);

#endif
