// The citations in pandoc's Markdown: @key, [-@key, p. 3] and @{any key}.
#include "corpus/citations/documents.h"

#include <utf8proc.h>

// The size of the letter, digit or underscore there; else 0.
static size_t word_size(const char *at) {
    if (bw_is_ascii(*at))
        return bw_is_alnum(*at) || *at == '_';
    const char *next = at;
    const utf8proc_category_t category =
        utf8proc_category((int32_t)bw_utf8_next(&next, at + strnlen(at, 4)));
    return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_NO
               ? (size_t)(next - at)
               : 0;
}

// Punctuation is part of a key only before more of it.
static const char *key_end(const char *at) {
    for (;;) {
        const bool is_inner = (bw_is_one_of(*at, ":.#$%&-+?<>~/") && word_size(at + 1)) ||
                              (bw_is_one_of(*at, ":/") && at[1] == '/');
        const size_t size = is_inner ? 1 : word_size(at);
        if (!size)
            return at;
        at += size;
    }
}

// pandoc-crossref and Quarto refer to figures and the like in the same way.
static bool is_cross_reference(BwStr key) {
    static const char *const KINDS[] = {"fig", "tbl", "eq", "sec", "lst", "thm", "lem"};
    for (size_t i = 0; i < BW_COUNT(KINDS); i++) {
        if (bw_str_starts_nocase(key, KINDS[i]) && key.size > strlen(KINDS[i]) &&
            bw_is_one_of(key.data[strlen(KINDS[i])], ":-"))
            return true;
    }
    return false;
}

static const char *read_citation(BwCitingText *text, const char *at) {
    const bool is_braced = *at == '{';
    const char *start = at + is_braced;
    const char *end = is_braced       ? start + strcspn(start, "} \t\n")
                      : *at == '*'    ? at + 1
                      : word_size(at) ? key_end(at)
                                      : at;
    if ((!is_braced || *end == '}') && !is_cross_reference(bw_span(start, end)))
        bw_add_citation(text, bw_span(start, end));
    return end;
}

static const char *after(const char *at, const char *end) {
    const char *found = strstr(at, end);
    return found ? found + strlen(end) : at + strlen(at);
}

// From a run of ` or ~ to the end of its code. A short run that its paragraph does not close is
// text. `searched` has, for runs of one and of two, how far an earlier search went in vain.
static const char *after_code(const char *at, const char **searched) {
    const char mark[] = {*at, '\0'};
    const size_t size = strspn(at, mark);
    const bool is_fence = size >= 3;
    const char *next = at + size;
    if (!is_fence && (*at == '~' || at < searched[size - 1]))
        return next;
    for (; *next && (is_fence || *next != '\n' || next[1 + strspn(next + 1, " \t\r")] != '\n');
         next++) {
        const size_t run = strspn(next, mark);
        if (run == size || (is_fence && run > size))
            return next + run;
        next += run ? run - 1 : 0;
    }
    if (is_fence)
        return next;
    searched[size - 1] = next;
    return at + size;
}

void bw_scan_markdown(BwCitingText *text) {
    const char *searched[] = {text->text.data, text->text.data};
    for (const char *at = text->text.data; *at;) {
        if (word_size(at)) {
            // An address such as ada@example.org cites nothing.
            at = key_end(at);
            at += *at == '@' && bw_is_ascii(at[-1]);
        } else if (*at == '@') {
            at = read_citation(text, at + 1);
        } else if (*at == '\\' && at[1]) {
            at += 2;
        } else if (bw_is_one_of(*at, "`~")) {
            at = after_code(at, searched);
        } else if (bw_starts(at, "<!--")) {
            at = after(at, "-->");
        } else if (bw_starts(at, "](") || bw_starts(at, "<http")) {
            at += strcspn(at, ")> \n");
        } else {
            at += 1 + bw_starts(at, "/@");
        }
    }
}
