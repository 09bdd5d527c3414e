// What a format of XML records is.
#ifndef BW_FORMATS_XML_FORMAT_H
#define BW_FORMATS_XML_FORMAT_H

#include "formats/common/format.h"

#include <libxml/tree.h>

typedef struct {
    const char *records; // the local names of a record's element, parted by spaces
    // If not NULL, a record's namespace contains this text, or is none at all.
    const char *space;
    // If not NULL, the local names of roots that tell the format even without a record.
    const char *roots;
    // If not NULL, a record tells the format only once an element of one of these names follows.
    const char *marks;
    // If not NULL, a text in the metadataPrefix that tells the format of a reply of OAI-PMH.
    const char *oai_prefix;
    // Fills the record, which has its place. False if the element is no work, after any message. It
    // runs on any thread.
    bool (*read)(BwReading *reading, const xmlNode *element, BwRecord *record);
} BwXmlFormat;

#endif
