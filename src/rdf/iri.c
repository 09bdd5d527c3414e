#include "rdf/iri.h"

// Each part includes its delimiters.
typedef struct {
    BwStr scheme;
    BwStr authority;
    BwStr path;
    BwStr query;
    BwStr fragment;
} Parts;

static BwStr take(BwStr *rest, size_t least, const char *stops) {
    size_t size = least;
    while (size < rest->size && !bw_is_one_of(rest->data[size], stops))
        size++;
    const BwStr part = {rest->data, size};
    *rest = bw_str_from(*rest, size);
    return part;
}

static size_t scheme_size(BwStr iri) {
    if (!iri.size || !bw_is_alpha(iri.data[0]))
        return 0;
    size_t size = 1;
    while (size < iri.size && (bw_is_alnum(iri.data[size]) || bw_is_one_of(iri.data[size], "+-.")))
        size++;
    return size < iri.size && iri.data[size] == ':' ? size + 1 : 0;
}

bool bw_iri_has_scheme(BwStr iri) {
    return scheme_size(iri) > 0;
}

static Parts split(BwStr iri) {
    Parts parts = {.scheme = {iri.data, scheme_size(iri)}};
    BwStr rest = bw_str_from(iri, parts.scheme.size);
    if (bw_str_starts(rest, "//"))
        parts.authority = take(&rest, 2, "/?#");
    parts.path = take(&rest, 0, "?#");
    parts.query = take(&rest, 0, "#");
    parts.fragment = rest;
    return parts;
}

// In both of these, what `out` holds beyond `root` is a path that is empty or ends in a slash.
static void drop_last_segment(BwBuffer *out, size_t root) {
    const bool is_rooted = out->size > root && out->data[root] == '/';
    const size_t least = is_rooted ? root + 1 : root;
    if (out->size > least)
        out->size--;
    while (out->size > least && bw_buffer_last(out) != '/')
        out->size--;
}

static void put_segments(BwBuffer *out, size_t root, BwStr path) {
    while (path.size) {
        const BwStr segment = take(&path, 0, "/");
        const size_t slash = path.size ? 1 : 0;
        path = bw_str_from(path, slash);
        if (bw_str_is(segment, ".."))
            drop_last_segment(out, root);
        else if (!bw_str_is(segment, "."))
            bw_put_bytes(out, segment.data, segment.size + slash);
    }
}

void bw_put_resolved_iri(BwBuffer *out, BwStr base, BwStr reference) {
    if (bw_iri_has_scheme(reference)) {
        bw_put_str(out, reference);
        return;
    }
    Parts from = split(base);
    const Parts to = split(reference);
    bw_put_str(out, from.scheme);
    bw_put_str(out, to.authority.size ? to.authority : from.authority);
    const size_t root = out->size;
    const bool keeps_path = !to.authority.size && !to.path.size;
    if (keeps_path)
        bw_put_str(out, from.path);
    else if (!to.authority.size && to.path.data[0] != '/') {
        while (from.path.size && from.path.data[from.path.size - 1] != '/')
            from.path.size--;
        put_segments(out, root, from.authority.size && !from.path.size ? BW_STR("/") : from.path);
    }
    put_segments(out, root, to.path);
    bw_put_str(out, keeps_path && !to.query.size ? from.query : to.query);
    bw_put_str(out, to.fragment);
}

bool bw_iri_is_absolute(const char *text) {
    for (const char *at = text; at && *at; at++) {
        if ((unsigned char)*at <= ' ' || bw_is_one_of(*at, "<>\"{}|^`\\"))
            return false;
    }
    return bw_iri_has_scheme(bw_str(text));
}
