// Parses the records that come next, on two cores and into memory that is used again. A
// value is given out only for the very bytes that it was parsed from, so a wrong guess at what
// comes next costs nothing but time.
#ifndef BW_FORMATS_COMMON_JSON_AHEAD_H
#define BW_FORMATS_COMMON_JSON_AHEAD_H

#include "base/str.h"

#include <jansson.h>

enum { BW_JSON_FLAGS = JSON_DECODE_ANY | JSON_ALLOW_NUL };

typedef struct BwJsonAhead BwJsonAhead;

BwJsonAhead *bw_json_ahead_new(void); // NULL if the program has given jansson its own allocator
// Replaces the objects. They are parts of `text`, in order, and are copied.
void bw_json_ahead_fill(BwJsonAhead *ahead, BwStr text, const BwStr *objects, size_t count);
size_t bw_json_ahead_left(const BwJsonAhead *ahead);
// If `text` starts with the next object, takes that off and gives its size; else drops all and
// gives 0. `*value` is NULL if jansson refused it. It lasts until the next fill, and must be
// neither changed nor released.
size_t bw_json_ahead_take(BwJsonAhead *ahead, BwStr text, json_t **value);
void bw_json_ahead_free(BwJsonAhead *ahead); // takes NULL

#endif
