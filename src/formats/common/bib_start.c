#include "formats/common/bib_start.h"

const char *bw_bib_skip_type(const char *at) {
    while (bw_is_alnum(*at) || *at == '_' || *at == '-' || *at == ':')
        at++;
    return at;
}

bool bw_bib_starts_entry(const char *text) {
    if (*text != '@')
        return false;
    const char *type = text + 1 + strspn(text + 1, " \t");
    const char *after = bw_bib_skip_type(type);
    after += strspn(after, " \t\r\n");
    return bw_is_alpha(*type) && (*after == '{' || *after == '(');
}

const char *bw_bib_find_entry(BwStr line) {
    for (const char *at = line.data; at < line.data + line.size && *at != '%'; at++) {
        if ((at == line.data || !bw_is_alnum(at[-1])) && bw_bib_starts_entry(at))
            return at;
    }
    return NULL;
}
