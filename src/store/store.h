// The store: sources' records, and beside them the graph that they weave into.
#ifndef BW_STORE_STORE_H
#define BW_STORE_STORE_H

#include "corpus/woven.h"
#include "disk/disk.h"

typedef struct {
    uint64_t sources;
    uint64_t records;
    uint64_t works;
    uint64_t people;
    uint64_t triples;
} BwStoreCounts;

typedef struct {
    const BwTexts *inputs;  // to load; may be NULL
    const BwTexts *outputs; // sources or their folders, to unload; may be NULL
    bool rebuild;
    bool strict; // a warning stops the commit
} BwStoreRequest;

typedef struct {
    size_t read;
    size_t unchanged;
    size_t removed;
    BwStoreCounts counts; // afterwards
} BwStoreOutcome;

// One transaction. `corpus` must be fresh: it gives the options and rules, and is of no use after.
bool bw_store_update(BwCorpus *corpus, const char *folder, const BwStoreRequest *request,
                     BwStoreOutcome *outcome);

// Makes the store's newest state the first input of a fresh corpus, which takes the store's
// vocabulary and rules unless it has its own. `disk` and `folder` must outlive the corpus.
bool bw_corpus_use_store(BwCorpus *corpus, BwDisk *disk, const char *folder);
// In the place of reading: from now on the corpus's graph and weave are the stored ones. False,
// with nothing done, if it has no store or its options would weave another graph.
bool bw_corpus_take_stored_graph(BwCorpus *corpus);
uint64_t bw_corpus_store_serial(const BwCorpus *corpus); // see bw_state_serial
void bw_corpus_describe_store(BwCorpus *corpus, BwOutput *output);

// What a corpus calls.
void bw_store_read_records(BwCorpus *corpus);
// Fills the weave with the works of these IRIs, or with NULL all, and the entities that they name.
// The works have no members, and the weave no mentions, reasons or pairs.
void bw_store_read_weave(BwCorpus *corpus, const BwInterner *iris);
BwGraph *bw_store_graph(BwCorpus *corpus);
bool bw_store_is_sound(BwCorpus *corpus); // reports damage that reading has met
void bw_store_free(BwStore *store);       // takes NULL

#endif
