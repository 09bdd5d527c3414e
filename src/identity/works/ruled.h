// Matching under the user's rules. A `different` rule bars the matcher's joins. A `same` rule comes
// after them and joins whole works, so that it changes nothing but what it names.
#ifndef BW_IDENTITY_WORKS_RULED_H
#define BW_IDENTITY_WORKS_RULED_H

#include "identity/common/model.h"

// As bw_match_works. A word that names records of several works is an error, and joins nothing.
uint32_t *bw_match_with_rules(BwWeave *weave, const BwSourceRecord *records, size_t count,
                              const BwWeaveOptions *options);

#endif
