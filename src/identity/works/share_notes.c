// Files, annotations, accession numbers and databases have a field in several formats. A work whose
// copies are of several gets them in the field of each, so that none of those formats loses any.
#include "identity/works/merge_notes.h"

#include "base/escape.h"
#include "base/json.h"
#include "text/tex.h"

typedef enum { BIBTEX, RIS, CSL, FORMAT_COUNT } Format;

static const BwOrigin ORIGINS[FORMAT_COUNT] = {BW_FROM_BIBTEX, BW_FROM_RIS, BW_FROM_CSL};

typedef struct {
    const char *names[FORMAT_COUNT]; // NULL where a format has no such field
    bool is_file;
} Kind;

static const Kind KINDS[] = {{{"file", "ris:L1", NULL}, true},
                             {{"annote", "ris:RN", "csl:annote"}, false},
                             {{"accession", "ris:AN", "csl:archive_location"}, false},
                             {{"database", "ris:DB", "csl:source"}, false}};

// JabRef has DESCRIPTION:PATH:TYPE with backslashes as escapes, and others have only the path.
static const char *path_of(BwArena *arena, const char *link) {
    BwTexts parts = {0};
    BwBuffer part = {0};
    for (const char *at = link; *at; at++) {
        if (*at == ':') {
            BW_APPEND(arena, parts, bw_buffer_finish(&part, arena));
            part = (BwBuffer){0};
            continue;
        }
        if (*at == '\\' && bw_is_one_of(at[1], "\\:;"))
            at++;
        bw_put_char(&part, *at);
    }
    free(part.data);
    return parts.count >= 2 && !bw_starts(parts.at[1], "//") ? parts.at[1] : link;
}

static void put_link(BwBuffer *out, const char *path) {
    bw_put_char(out, ':');
    for (const char *at = path; *at; at++) {
        bw_put(out, bw_is_one_of(*at, "\\:;") ? "\\" : "");
        bw_put_char(out, *at);
    }
    bw_put_char(out, ':');
}

// False for a CSL value that is no text.
static bool read_items(BwArena *arena, const BwRecord *record, const Kind *kind, Format format,
                       BwTexts *items) {
    const char *value = bw_record_extra(record, kind->names[format]);
    if (!value)
        return true;
    if (format == CSL) {
        json_t *json = bw_json_parse(bw_str(value), JSON_DECODE_ANY, NULL);
        value = bw_arena_text(arena, json_string_value(json));
        json_decref(json);
    }
    const BwTexts typed = bw_split_extra(arena, kind->names[format], bw_either(value, ""));
    BW_EACH (item, typed) {
        const char *text = *item;
        if (format == BIBTEX && kind->is_file)
            text = path_of(arena, text);
        else if (format == BIBTEX)
            text = bw_plain(arena, bw_from_tex(arena, bw_str(text), NULL, NULL));
        if (text && *text)
            BW_APPEND(arena, *items, text);
    }
    return value != NULL;
}

static void put_item(BwBuffer *out, const Kind *kind, Format format, const char *item) {
    if (out->size)
        bw_put(out, bw_extra_joint(kind->names[format]));
    if (format != BIBTEX)
        bw_put(out, item);
    else if (kind->is_file)
        put_link(out, item);
    else
        bw_put_tex(out, item, true);
}

static void set_extra(BwArena *arena, BwRecord *record, const char *name, const char *value) {
    BW_EACH (extra, record->extras) {
        if (bw_same(extra->name, name)) {
            extra->value = value;
            return;
        }
    }
    bw_record_add_extra(arena, record, name, value);
}

static const char *as_json(BwArena *arena, const char *text) {
    BwBuffer quoted = {0};
    bw_put_quoted(&quoted, bw_str(text));
    return bw_buffer_finish(&quoted, arena);
}

// Appends to the format's field those of `all` that are not among its `own`.
static void complete(BwArena *arena, BwRecord *record, const Kind *kind, Format format, BwTexts own,
                     BwTexts all) {
    BwMap held = {0};
    BwBuffer value = {0};
    if (format != CSL)
        bw_put(&value, bw_record_extra(record, kind->names[format]));
    BW_EACH (item, own) {
        bw_map_first_visit(&held, bw_hash_text(*item, 0));
        if (format == CSL)
            put_item(&value, kind, format, *item);
    }
    const size_t size = value.size;
    BW_EACH (item, all) {
        if (bw_map_first_visit(&held, bw_hash_text(*item, 0)))
            put_item(&value, kind, format, *item);
    }
    const bool has_grown = value.size > size;
    const char *text = bw_buffer_finish(&value, arena);
    if (has_grown)
        set_extra(arena, record, kind->names[format], format == CSL ? as_json(arena, text) : text);
    bw_map_free(&held);
}

static bool has_origin(const BwRecord *records, size_t count, BwOrigin origin) {
    for (size_t i = 0; i < count; i++) {
        if (records[i].origin == origin)
            return true;
    }
    return false;
}

static bool has_link_from_ris(const BwRecord *merged, const BwRecord *records, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (records[i].origin == BW_FROM_RIS &&
            bw_same(records[i].field[BW_PDF], merged->field[BW_PDF]))
            return true;
    }
    return false;
}

void bw_share_notes(BwArena *arena, BwRecord *merged, const BwRecord *records, size_t count) {
    for (const Kind *kind = KINDS; kind < KINDS + BW_COUNT(KINDS); kind++) {
        BwTexts own[FORMAT_COUNT] = {{0}};
        bool can_grow[FORMAT_COUNT] = {false};
        BwTexts all = {0};
        for (Format format = 0; format < FORMAT_COUNT; format++) {
            can_grow[format] =
                kind->names[format] && read_items(arena, merged, kind, format, &own[format]);
            BW_EACH (item, own[format])
                BW_APPEND(arena, all, *item);
        }
        // A publisher's link is not among the user's files, but a RIS record's is.
        if (kind->is_file && merged->field[BW_PDF]) {
            BW_APPEND(arena, own[RIS], merged->field[BW_PDF]);
            if (has_link_from_ris(merged, records, count))
                BW_APPEND(arena, all, merged->field[BW_PDF]);
        }
        for (Format format = 0; format < FORMAT_COUNT && all.count; format++) {
            if (can_grow[format] && has_origin(records, count, ORIGINS[format]))
                complete(arena, merged, kind, format, own[format], all);
        }
    }
}
