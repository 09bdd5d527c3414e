#include "text/colours.h"

enum { ESCAPE = 0x1B, LONGEST_CODE = 40 };

typedef struct {
    BwSource source;
    const char *name;
    BwDiag *diag;
    BwBuffer pending;
    bool has_reported;
    bool ended;
} Filter;

// The size of the code that starts with the ESC at `at`, or 0 if it is none.
static size_t code_size(const char *at) {
    const size_t last = at[1] == '[' ? 2 + strspn(at + 2, "0123456789;") : 0;
    return last <= LONGEST_CODE && bw_is_one_of(at[last], "mK") ? last + 1 : 0;
}

static bool read_plain(void *context, BwBuffer *into) {
    Filter *filter = context;
    if (filter->ended && !filter->pending.size)
        return false;
    if (!filter->ended && filter->pending.size <= LONGEST_CODE)
        filter->ended = !filter->source.read(filter->source.context, &filter->pending);
    BwStr rest = bw_buffer_str(&filter->pending);
    while (rest.size) {
        const char *escape = memchr(rest.data, ESCAPE, rest.size);
        // A code that may go on in the next chunk waits for it.
        if (escape == rest.data && rest.size <= LONGEST_CODE && !filter->ended)
            break;
        const size_t code = escape == rest.data ? code_size(escape) : 0;
        if (code && !filter->has_reported) {
            bw_report(filter->diag, BW_NOTE, bw_in_file(filter->name), "colour-codes",
                      "a terminal's colour codes were left out");
            filter->has_reported = true;
        }
        const size_t before = escape ? (size_t)(escape - rest.data) : rest.size;
        const size_t kept = code ? 0 : BW_MAX(before, (size_t)1);
        bw_put_bytes(into, rest.data, kept);
        rest = bw_str_from(rest, code + kept);
    }
    memmove(filter->pending.data, rest.data, rest.size);
    filter->pending.size = rest.size;
    return true;
}

static void close_filter(void *context) {
    Filter *filter = context;
    filter->source.close(filter->source.context);
    free(filter->pending.data);
    free(filter);
}

void bw_strip_colours(BwInput *input, BwDiag *diag) {
    Filter *filter = bw_alloc(1, sizeof *filter);
    *filter = (Filter){
        .source = input->source, .name = input->place.file, .diag = diag, .ended = input->ended};
    bw_put_str(&filter->pending, input->window);
    input->source = (BwSource){read_plain, close_filter, filter};
    input->window = BW_STR("");
    input->ended = false;
}
