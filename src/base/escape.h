// Text made safe for JSON, XML and IRIs.
#ifndef BW_BASE_ESCAPE_H
#define BW_BASE_ESCAPE_H

#include "base/str.h"

// A quoted JSON string. It is also a valid N-Triples, Turtle and SPARQL string.
void bw_put_quoted(BwBuffer *out, BwStr text);
// For XML or HTML content and quoted attributes. False if a character has no form in XML 1.0; that
// one becomes U+FFFD.
bool bw_put_xml(BwBuffer *out, BwStr text);
// Percent-encodes every byte but letters, digits and those in `kept`.
void bw_put_percent_encoded(BwBuffer *out, BwStr text, const char *kept);
void bw_put_percent_decoded(BwBuffer *out, BwStr text);
// Replaces control characters, which a terminal would obey, by spaces.
void bw_put_printable(BwBuffer *out, BwStr text);

#endif
