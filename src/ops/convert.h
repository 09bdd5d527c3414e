// The convert operation: inputs to one output.
#ifndef BW_OPS_CONVERT_H
#define BW_OPS_CONVERT_H

#include "ops/view.h"

// `corpus` must be fresh. With `stream`, each record is written as it is read and none is kept.
bool bw_convert(BwCorpusView *corpus, const BwTexts *inputs, const BwTexts *named, bool stream,
                const BwFormat *to, BwOutput *output);

// Reads a fresh corpus, and gives the sink its graph.
bool bw_convert_to_sink(BwCorpusView *corpus, const BwTexts *inputs, const BwTexts *named,
                        BwSink sink);

#endif
