// The one way in which JSON is parsed.
#ifndef BW_BASE_JSON_H
#define BW_BASE_JSON_H

#include "base/str.h"

#include <jansson.h>

// json_loadb, except that a lack of memory ends the process. The caller releases the value.
json_t *bw_json_parse(BwStr text, size_t flags, json_error_t *error);

// For a value that is only read, and released before `arena` is cleared. NULL if the text is
// faulty. The memory is the arena's if the program has called bw_json_use_arenas.
typedef struct {
    const json_t *value;
    bool is_in_arena;
} BwBriefJson;

BwBriefJson bw_json_parse_brief(BwArena *arena, BwStr text, size_t flags);
void bw_json_release(BwBriefJson json);

// Replaces jansson's allocator for the whole process, so it is not for a library to call.
void bw_json_use_arenas(void);

#endif
