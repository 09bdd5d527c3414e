// The one way in which JSON is parsed.
#ifndef BW_BASE_JSON_H
#define BW_BASE_JSON_H

#include "base/str.h"

#include <jansson.h>

// json_loadb, except that a lack of memory ends the process. The caller releases the value.
json_t *bw_json_parse(BwStr text, size_t flags, json_error_t *error);

#endif
