// What a librarian would mend in the records of a corpus.
#ifndef BW_OPS_CHECK_H
#define BW_OPS_CHECK_H

#include "corpus/woven.h"

// As bw_corpus_read, but leaves repeated keys to bw_corpus_check, which finds more of them.
bool bw_corpus_read_to_check(BwCorpus *corpus, const BwTexts *paths);
// Warns of missing fields, invalid identifiers and repeated keys. It repeats nothing that a reader
// has reported: invalid DOIs and undefined macros are theirs.
void bw_corpus_check(BwCorpus *corpus);

#endif
