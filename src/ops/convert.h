// The convert operation: inputs to one output.
#ifndef BW_OPS_CONVERT_H
#define BW_OPS_CONVERT_H

#include "corpus/woven.h"

// `corpus` must be fresh. With `stream`, each record is written as it is read and none is kept.
bool bw_convert(BwCorpus *corpus, const BwTexts *inputs, const BwTexts *named, bool stream,
                const BwFormat *to, BwOutput *output);

#endif
