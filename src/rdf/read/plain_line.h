// The plain lines of N-Triples and N-Quads, which nearly all lines of a dump are.
#ifndef BW_RDF_READ_PLAIN_LINE_H
#define BW_RDF_READ_PLAIN_LINE_H

#include "rdf/world.h"

// Passes the line's statement to the sink, with nodes that are then cleared. False, with nothing
// passed, for a line that raptor might refuse or respell: that one is raptor's to read.
bool bw_read_plain_line(BwNodes *nodes, BwStr line, BwSink sink, bool *has_graph);

#endif
