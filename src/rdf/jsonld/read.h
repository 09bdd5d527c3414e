// JSON-LD to statements, in the order of the document.
#ifndef BW_RDF_JSONLD_READ_H
#define BW_RDF_JSONLD_READ_H

#include "rdf/read/reader.h"

#include <jansson.h>

// One JSON-LD document, which is at `reader->place`. Blank labels hold from one call to the next.
void bw_read_jsonld(BwRdfReader *reader, const json_t *value);

#endif
