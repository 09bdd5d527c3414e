// Moves the work of a sink to a second thread, without copying the statements' nodes.
#ifndef BW_RDF_THREADED_SINK_H
#define BW_RDF_THREADED_SINK_H

#include "rdf/world.h"

typedef struct BwHandover BwHandover;

// Puts itself in the place of `*sink`. Until the end, statements may have only nodes of `nodes` and
// of the vocabulary, whose texts are in the arena of `nodes` or last that long; and the sink's
// state belongs to the other thread.
BwHandover *bw_handover_begin(BwSink *sink, BwNodes *nodes);
// These two take NULL.
void bw_handover_mark(BwHandover *handover); // the nodes made so far are no longer in use here
void bw_handover_end(BwHandover *handover);  // waits for the sink, puts it back, and frees this

#endif
