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
