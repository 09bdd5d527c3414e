// A record set woven into works and entities, and the graph that they map to.
#ifndef BW_CORPUS_WOVEN_H
#define BW_CORPUS_WOVEN_H

#include "corpus/cited.h"
#include "formats/common/writing.h"
#include "graph/storage.h"
#include "mapping/to_rdf/run.h"

// Starts zeroed but for the two that it borrows.
typedef struct {
    BwSettings *settings;
    BwRecordSet *set;
    const BwRecordSet *lookups; // may be NULL
    BwPathPinner paths;
    BwWeave weave;
    bool has_works;
    bool has_refused_rule; // or a person to choose works by
    size_t unchosen;       // works that are by none of the chosen people
    BwCited cited;
    bool has_entities;
    BwMemoryGraph *graph;
    librdf_model *model;
    bool is_mapped;
} BwWoven;

// Each of these does the steps before it that are not done yet. No more may be read after them.
const BwWeave *bw_woven_works(BwWoven *woven);
const BwWeave *bw_woven_entities(BwWoven *woven);
// Weaves the works if there are rules, chosen people or citations. False if one was refused, so
// that nothing need be written.
bool bw_woven_accepts_rules(BwWoven *woven);
uint32_t *bw_woven_work_of(BwWoven *woven); // the index of each record's work; the caller frees it
// Gives every statement once, in an order that comes from content.
void bw_woven_emit(BwWoven *woven, BwSink sink);
// The same where `map` has the works and entities: it maps the works by their IRIs, and then the
// entities by their paths. The weave need only have the works that give the statements' nodes an
// alias, and one with a signature's node if there is any.
void bw_woven_emit_around(BwWoven *woven, BwSink sink, void (*map)(void *context, BwMapper *mapper),
                          void *context);
BwGraph *bw_woven_graph(BwWoven *woven);
// Writes the works at these indexes of the weave, or with NULL all.
void bw_write_records(BwWoven *woven, const BwIndexes *selection, const BwFormat *format,
                      BwOutput *output);

// Adds statements to the graph as they stand.
BwSink bw_woven_graph_sink(BwWoven *woven);
void bw_woven_free(BwWoven *woven);

#endif
