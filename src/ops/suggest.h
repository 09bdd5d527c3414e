// The near-duplicates that were left apart, as rules for the user to keep or strike.
#ifndef BW_OPS_SUGGEST_H
#define BW_OPS_SUGGEST_H

#include "corpus/woven.h"

// Each rule joins the works of its two records, and nothing else. The options must have
// `finds_near_pairs`.
void bw_list_near_pairs(BwWoven *woven, BwOutput *output);

#endif
