// Reading inputs into a record set.
#ifndef BW_CORPUS_READ_H
#define BW_CORPUS_READ_H

#include "corpus/record_set.h"
#include "corpus/settings.h"

typedef struct {
    const BwSettings *settings;
    BwRecordSet *set;
    // If set, this gets each record as it is read, and the set keeps neither records nor
    // statements.
    BwRecordSink records;
    // If set, this gets the statements of raw input, and with `records` all that no record holds.
    BwSink statements;
    bool ignores_repeated_keys;
} BwReader;

typedef enum { BW_FILE_READ, BW_FILE_EMPTY, BW_FILE_UNKNOWN, BW_FILE_FAILED } BwFileOutcome;

// Takes over the source. `name` must outlive the set, and `iri` is the base of relative IRIs.
BwFileOutcome bw_read_source(const BwReader *reader, BwSource source, const char *name,
                             const char *iri, BwSeverity if_useless);
// Reads files, folders and "-". False after an error, or if nothing was recognised.
bool bw_read_paths(const BwReader *reader, const BwTexts *paths);
// Reads a file as it stands, into the graph that its file: IRI names.
bool bw_read_named_graph(const BwReader *reader, const char *path);

#endif
