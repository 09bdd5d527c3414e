#include "pages/value.h"

#include "base/escape.h"

BwDatum *bw_datum_root(BwArena *arena) {
    BwDatum *root = bw_arena_alloc(arena, 1, sizeof *root);
    *root = (BwDatum){.kind = BW_VALUE_OBJECT, .arena = arena};
    return root;
}

static BwDatum *append(BwDatum *parent, BwDatumKind kind, const char *name, const char *text) {
    BwDatum *value = bw_arena_alloc(parent->arena, 1, sizeof *value);
    *value = (BwDatum){.kind = kind, .name = name, .text = text, .arena = parent->arena};
    *(parent->last ? &parent->last->next : &parent->first) = value;
    parent->last = value;
    return value;
}

BwDatum *bw_set_text(BwDatum *parent, const char *name, const char *text) {
    return append(parent, BW_VALUE_TEXT, name, text);
}

void bw_set_html(BwDatum *parent, const char *name, const char *html) {
    append(parent, BW_VALUE_HTML, name, html);
}

void bw_set_flag(BwDatum *parent, const char *name, bool is_set) {
    bw_set_text(parent, name, is_set ? "true" : NULL);
}

void bw_set_count(BwDatum *parent, const char *name, size_t count) {
    char digits[32];
    char *start = digits + sizeof digits;
    for (unsigned place = 0; count; place++, count /= 10) {
        if (place && place % 3 == 0)
            *--start = ',';
        *--start = (char)('0' + count % 10);
    }
    const BwStr text = bw_span(start, digits + sizeof digits);
    bw_set_text(parent, name, text.size ? bw_arena_str(parent->arena, text) : NULL);
}

BwDatum *bw_set_list(BwDatum *parent, const char *name) {
    return append(parent, BW_VALUE_LIST, name, NULL);
}

BwDatum *bw_set_object(BwDatum *parent, const char *name) {
    return append(parent, BW_VALUE_OBJECT, name, NULL);
}

BwDatum *bw_datum_member(const BwDatum *object, BwStr name) {
    BwDatum *member = object->kind == BW_VALUE_OBJECT ? object->first : NULL;
    while (member && !(name.size && *member->name == *name.data && bw_str_is(name, member->name)))
        member = member->next;
    return member;
}

static void put_string(BwBuffer *out, const char *text) {
    const size_t start = out->size;
    bw_put_quoted(out, bw_str(text));
    if (!memchr(out->data + start, '<', out->size - start))
        return;
    char *quoted = bw_duplicate(bw_buffer_text(out) + start);
    out->size = start;
    for (const char *at = quoted; *at; at++)
        bw_put_str(out, *at == '<' ? BW_STR("\\u003C") : (BwStr){at, 1});
    free(quoted);
}

void bw_put_datum_json(BwBuffer *out, const BwDatum *value) {
    if (value->kind == BW_VALUE_TEXT || value->kind == BW_VALUE_HTML) {
        put_string(out, value->text);
        return;
    }
    const bool is_object = value->kind == BW_VALUE_OBJECT;
    const char *separator = "";
    bw_put_char(out, is_object ? '{' : '[');
    for (const BwDatum *member = value->first; member; member = member->next) {
        if (is_object && !bw_datum_is_true(member))
            continue;
        bw_put(out, separator);
        separator = ",";
        if (is_object) {
            put_string(out, member->name);
            bw_put_char(out, ':');
        }
        bw_put_datum_json(out, member);
    }
    bw_put_char(out, is_object ? '}' : ']');
}
