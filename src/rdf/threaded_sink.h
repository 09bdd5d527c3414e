// Moves the work of a sink to a second thread, without copying the statements' nodes.
#ifndef BW_RDF_THREADED_SINK_H
#define BW_RDF_THREADED_SINK_H

#include "rdf/world.h"

typedef struct BwThreadedSink BwThreadedSink;

// Puts itself in the place of `*sink`. Until the end, statements may have only nodes of `nodes` and
// of the vocabulary, whose texts are in the arena of `nodes` or last that long; and the sink's
// state belongs to the other thread.
BwThreadedSink *bw_threaded_sink_begin(BwSink *sink, BwNodes *nodes);
// Tells that the nodes made so far are no longer in use on this thread. Takes NULL.
void bw_threaded_sink_mark(BwThreadedSink *threaded);
// Waits for the sink, puts it back, and frees `threaded`. Takes NULL.
void bw_threaded_sink_end(BwThreadedSink *threaded);

#endif
