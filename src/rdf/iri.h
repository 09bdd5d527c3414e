// Relative IRIs.
#ifndef BW_RDF_IRI_H
#define BW_RDF_IRI_H

#include "base/str.h"

bool bw_iri_has_scheme(BwStr iri);
// As RFC 3986 says, except that a reference with a scheme is kept as it is.
void bw_put_resolved_iri(BwBuffer *out, BwStr base, BwStr reference);
bool bw_iri_is_absolute(const char *text); // and safe between angle brackets

#endif
