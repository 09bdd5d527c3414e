#include "text/colours.h"

enum { ESCAPE = 0x1B, LONGEST_CODE = 40 };

typedef struct {
    const char *opener;
    const char *closer;
    bool is_literal;
    bool spans_lines;
} Token;

// Turtle's literals, and the other tokens that may hold a quote.
static const Token TOKENS[] = {{"<", ">", false, false},         {"#", "\n", false, false},
                               {"\"\"\"", "\"\"\"", true, true}, {"\"", "\"", true, false},
                               {"'''", "'''", true, true},       {"'", "'", true, false}};

typedef struct {
    BwSource source;
    const char *name;
    BwDiag *diag;
    BwColourScope scope;
    const Token *open; // at the start of `pending`, or NULL
    BwBuffer pending;
    bool has_reported;
    bool ended;
} Filter;

// The size of the colour code at `at`, or 0.
static size_t code_size(const char *at) {
    if (at[0] != ESCAPE || at[1] != '[')
        return 0;
    const size_t last = 2 + strspn(at + 2, "0123456789;");
    return last <= LONGEST_CODE && bw_is_one_of(at[last], "mK") ? last + 1 : 0;
}

// Opens or closes a token at `at`, and gives the number of bytes to pass.
static size_t follow_tokens(Filter *filter, const char *at) {
    const Token *open = filter->open;
    if (at[0] == '\\' && bw_is_one_of(at[1], "\\\"'#"))
        return 2;
    if (open && (bw_starts(at, open->closer) || (*at == '\n' && !open->spans_lines))) {
        filter->open = NULL;
        return strlen(open->closer);
    }
    for (size_t i = 0; !open && i < BW_COUNT(TOKENS); i++) {
        if (*at == *TOKENS[i].opener && bw_starts(at, TOKENS[i].opener)) {
            filter->open = &TOKENS[i];
            return strlen(TOKENS[i].opener);
        }
    }
    return 1;
}

static bool read_plain(void *context, BwBuffer *into) {
    Filter *filter = context;
    if (filter->ended && !filter->pending.size)
        return false;
    if (!filter->ended && filter->pending.size <= LONGEST_CODE)
        filter->ended = !filter->source.read(filter->source.context, &filter->pending);
    const bool is_everywhere = filter->scope == BW_EVERYWHERE;
    const char *at = bw_buffer_text(&filter->pending);
    const char *end = at + filter->pending.size;
    const char *kept = at;
    for (;;) {
        at += strcspn(at, is_everywhere ? "\x1B" : "\x1B<>#\"'\\\n");
        // What may go on in the next chunk waits for it.
        if (at == end || (end - at <= LONGEST_CODE && !filter->ended))
            break;
        const size_t size = filter->open && filter->open->is_literal ? 0 : code_size(at);
        if (!size) {
            at += is_everywhere ? 1 : follow_tokens(filter, at);
            continue;
        }
        if (!filter->has_reported)
            bw_report(filter->diag, BW_NOTE, bw_in_file(filter->name), "colour-codes",
                      "a terminal's colour codes were left out");
        filter->has_reported = true;
        bw_put_str(into, bw_span(kept, at));
        at += size;
        kept = at;
    }
    bw_put_str(into, bw_span(kept, at));
    filter->pending.size = (size_t)(end - at);
    memmove(filter->pending.data, at, filter->pending.size);
    return true;
}

static void close_filter(void *context) {
    Filter *filter = context;
    filter->source.close(filter->source.context);
    free(filter->pending.data);
    free(filter);
}

void bw_strip_colours(BwInput *input, BwColourScope scope, BwDiag *diag) {
    if (input->source.read != read_plain) {
        Filter *added = bw_alloc(1, sizeof *added);
        *added = (Filter){.source = input->source,
                          .name = input->place.file,
                          .diag = diag,
                          .ended = input->ended};
        input->source = (BwSource){read_plain, close_filter, added};
    }
    Filter *filter = input->source.context;
    BwBuffer pending = {0};
    bw_put_str(&pending, input->window);
    bw_put_str(&pending, bw_buffer_str(&filter->pending));
    free(filter->pending.data);
    filter->pending = pending;
    filter->scope = scope;
    filter->open = NULL;
    input->window = BW_STR("");
    input->ended = false;
}
