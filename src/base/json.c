#include "base/json.h"

#include <errno.h>

json_t *bw_json_parse(BwStr text, size_t flags, json_error_t *error) {
    // jansson goes on when its buffer for a token cannot double. So first see that there is room
    // for the buffer, old and new, of a token as long as the text.
    free(bw_resize(NULL, text.size, 3));
    errno = 0;
    json_t *value = json_loadb(text.data, text.size, flags, error);
    // jansson reports a failed allocation as a fault of the text.
    return !value && errno == ENOMEM ? bw_must(NULL) : value;
}

// Set only while jansson parses a brief value.
typedef struct {
    BwArena *arena;
    bool was_used;
} Loan;

static _Thread_local Loan loan;

static void *allocate(size_t size) {
    if (!loan.arena)
        return malloc(size);
    loan.was_used = true;
    return bw_arena_take(loan.arena, size);
}

static void release(void *memory) {
    if (!loan.arena)
        free(memory);
}

void bw_json_use_arenas(void) {
    json_set_alloc_funcs(allocate, release);
}

BwBriefJson bw_json_parse_brief(BwArena *arena, BwStr text, size_t flags) {
    loan = (Loan){arena, false};
    const json_t *value = bw_json_parse(text, flags, NULL);
    loan.arena = NULL;
    return (BwBriefJson){value, loan.was_used};
}

void bw_json_release(BwBriefJson json) {
    if (!json.is_in_arena)
        json_decref((json_t *)json.value);
}
