// One record that has been cut out of its XML: libxml2 makes its tree, on any thread, and the
// format reads that.
#ifndef BW_FORMATS_XML_TREE_H
#define BW_FORMATS_XML_TREE_H

#include "formats/xml/format.h"

typedef struct {
    const BwXmlFormat *format;
    BwStr document; // the record, inside one more element, and on the lines that it had
    BwPlace place;
    const char *name;       // of its element
    const char *identifier; // that its envelope gives it; may be empty
    bool holds_no_work;     // as its envelope says
} BwXmlCut;

// Appends XML, with what exporters write against its rules made sound.
void bw_xml_put_mended(BwBuffer *out, BwStr text);
void bw_xml_defer(BwReading *reading, BwXmlCut cut); // borrows its texts for the call

#endif
