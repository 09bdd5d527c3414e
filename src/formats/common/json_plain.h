// jansson's lexer takes a byte at a time. This builds the same values from text that needs little
// of it.
#ifndef BW_FORMATS_COMMON_JSON_PLAIN_H
#define BW_FORMATS_COMMON_JSON_PLAIN_H

#include "base/str.h"

#include <jansson.h>

// `text` must be valid UTF-8, and a NUL must come somewhere at or after its end. NULL for anything
// unusual or wrong, which is then jansson's to read or to explain.
json_t *bw_json_parse_plain(BwStr text, BwBuffer *scratch);

#endif
