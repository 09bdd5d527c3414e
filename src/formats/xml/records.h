// XML that is a list of records, in whatever wrapper: a set, a feed, a reply of OAI-PMH or SRU.
// libxml2 stops for good at its first error, so the input is cut into records here, and its reader
// takes each as a document of its own. No DTD or other file is ever loaded.
#ifndef BW_FORMATS_XML_RECORDS_H
#define BW_FORMATS_XML_RECORDS_H

#include "formats/xml/format.h"

// Whether `text` starts an XML document with such a root, or with a record in it.
bool bw_xml_sniff(const BwXmlFormat *format, BwStr text);
// Reads to the end of the input, which may be several documents.
void bw_xml_read_records(const BwXmlFormat *format, BwReading *reading);

#endif
