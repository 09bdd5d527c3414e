// Identity, shown to the user.
#ifndef BW_OPS_EXPLAIN_H
#define BW_OPS_EXPLAIN_H

#include "corpus/woven.h"

// Writes which records make up each work that a key, DOI or IRI names, why, and which gave each
// value; or where a person or venue is named. False, after an error, if it names nothing.
bool bw_explain(BwWoven *woven, const char *about, BwBuffer *out);
// Writes the near-duplicates that were left apart, as rules. The options must have
// `finds_near_pairs`.
void bw_list_near_pairs(BwWoven *woven, BwOutput *output);

#endif
