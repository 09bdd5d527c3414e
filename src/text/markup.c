#include "text/markup.h"

#include "base/limits.h"
#include "text/encoding.h"
#include "text/rich.h"

#include <libxml/HTMLparser.h>

typedef enum { TAG_SPAN, TAG_INLINE, TAG_BLOCK, TAG_HIDDEN } TagRole;

static const struct {
    const char *names;
    TagRole role;
    BwSpanKind kind;
} TAGS[] = {
    {"i em italic", TAG_SPAN, BW_SPAN_ITALIC},
    {"b strong bold", TAG_SPAN, BW_SPAN_BOLD},
    {"sc scp", TAG_SPAN, BW_SPAN_SMALL_CAPS},
    {"sub inf", TAG_SPAN, BW_SPAN_SUBSCRIPT},
    {"sup", TAG_SPAN, BW_SPAN_SUPERSCRIPT},
    {"span a u tt ovl font code small big monospace underline roman sans-serif strike ext-link uri "
     "xref email named-content styled-content inline-formula formula tex tex-math alternatives "
     "inline-graphic math mi mn mo ms mrow msub msup msubsup mfrac msqrt mroot mtext mstyle mover "
     "munder munderover mspace mfenced mmultiscripts mprescripts none semantics",
     TAG_INLINE, BW_SPAN_STYLE},
    {"p br hr div sec title abstract list list-item label break disp-formula disp-quote ul ol li "
     "h1 h2 h3 h4 h5 h6 blockquote table tr td th",
     TAG_BLOCK, BW_SPAN_STYLE},
    {"annotation annotation-xml", TAG_HIDDEN, BW_SPAN_STYLE},
};

typedef struct {
    char name[32];
    TagRole role;
    BwSpanKind kind;
    bool closing;
    bool empty;
    size_t size;
} Tag;

typedef struct {
    BwBuffer out;
    BW_VEC(Tag) open;
    bool in_math;
} Reader;

uint32_t bw_entity(BwStr name) {
    char terminated[16] = {0};
    if (!name.size || name.size >= sizeof terminated)
        return 0;
    memcpy(terminated, name.data, name.size);
    if (terminated[0] != '#') {
        const htmlEntityDesc *entity = htmlEntityLookup((const xmlChar *)terminated);
        return entity ? entity->value : 0;
    }
    const bool hex = bw_lower(terminated[1]) == 'x';
    char *end = NULL;
    const unsigned long code = strtoul(terminated + (hex ? 2 : 1), &end, hex ? 16 : 10);
    return *end || code > 0x10FFFF ? 0 : bw_windows_1252((uint32_t)code);
}

// Publishers often escape twice, so `&amp;lt;` is taken as `&lt;`.
static size_t read_entity(BwBuffer *out, BwStr text) {
    uint32_t found = 0;
    size_t size = 1;
    for (int round = 0; round < 3 && (!found || found == '&'); round++) {
        const BwStr rest = bw_str_from(text, size);
        const char *end = memchr(rest.data, ';', BW_MIN(rest.size, (size_t)16));
        const uint32_t code = end ? bw_entity(bw_span(rest.data, end)) : 0;
        if (!code)
            break;
        found = code;
        size = (size_t)(end - text.data) + 1;
    }
    if (!found)
        found = '&';
    const bool is_control = found < ' ' || found == 0x7F;
    bw_put_utf8(out, is_control ? ' ' : found);
    return size;
}

// `text` starts with `<`. An attribute needs its `=`, which tells `a<b and c>d` from a tag.
static bool parse_tag(BwStr text, Tag *tag) {
    const char *end = memchr(text.data, '>', BW_MIN(text.size, (size_t)2000));
    if (!end)
        return false;
    *tag = (Tag){.closing = text.data[1] == '/',
                 .empty = end[-1] == '/',
                 .size = (size_t)(end - text.data) + 1};
    const char *at = text.data + (tag->closing ? 2 : 1);
    bool prefixed = false;
    for (size_t size = 0;
         size + 1 < sizeof tag->name && (bw_is_alnum(*at) || bw_is_one_of(*at, "-:")); at++) {
        if (*at == ':') {
            prefixed = bw_is_listed(tag->name, "jats mml m xhtml ns2 ns3 ns4 ns5 ns7");
            size = 0;
        } else
            tag->name[size++] = bw_lower(*at);
        tag->name[size] = '\0';
    }
    const BwStr attributes = bw_str_trim(bw_span(at, tag->empty && at < end ? end - 1 : end));
    if (attributes.size &&
        (!bw_is_space(*at) || !bw_str_find(attributes, "=") || bw_str_find(attributes, "<")))
        return false;
    size_t i = 0;
    while (i < BW_COUNT(TAGS) && !bw_is_listed(tag->name, TAGS[i].names))
        i++;
    tag->role = i < BW_COUNT(TAGS) ? TAGS[i].role : TAG_INLINE;
    tag->kind = i < BW_COUNT(TAGS) ? TAGS[i].kind : BW_SPAN_STYLE;
    if (bw_same(tag->name, "span") &&
        (bw_str_find(attributes, "nocase") || bw_str_find(attributes, "small-caps"))) {
        tag->role = TAG_SPAN;
        tag->kind = bw_str_find(attributes, "nocase") ? BW_SPAN_PROTECTED : BW_SPAN_SMALL_CAPS;
    }
    return i < BW_COUNT(TAGS) || prefixed;
}

static size_t offset_of_close(BwStr text, const char *name) {
    for (const char *at = text.data; (at = bw_str_find(bw_span(at, text.data + text.size), "</"));
         at++) {
        Tag tag;
        if (parse_tag(bw_span(at, text.data + text.size), &tag) && bw_same(tag.name, name))
            return (size_t)(at - text.data);
    }
    return 0;
}

static void close_down_to(Reader *reader, size_t depth) {
    for (; reader->open.count > depth; reader->open.count--) {
        if (BW_LAST(reader->open).role == TAG_SPAN)
            bw_span_close(&reader->out);
    }
}

// Returns how much of `text` it used.
static size_t read_tag(Reader *reader, BwStr text) {
    const BwStr near = {text.data, BW_MIN(text.size, (size_t)20000)};
    Tag tag;
    if (bw_str_starts(text, "<![CDATA[") && bw_str_find(near, "]]>")) {
        const BwStr content = bw_span(text.data + 9, bw_str_find(near, "]]>"));
        bw_put_text(&reader->out, content);
        return content.size + 12;
    }
    // `Vector<A>` is text: a one-letter tag must be closed to count.
    if (!parse_tag(text, &tag) || (!tag.closing && tag.size == 3 && tag.role != TAG_BLOCK &&
                                   !offset_of_close(near, tag.name))) {
        bw_put_char(&reader->out, '<');
        return 1;
    }
    const bool is_heading = bw_same(tag.name, "title") && !reader->out.size &&
                            bw_str_starts_nocase(bw_str_from(text, tag.size), "abstract<");
    const bool repeats_math = bw_same(tag.name, "tex-math") && bw_str_find(near, "\\documentclass");
    if (!tag.closing && (tag.role == TAG_HIDDEN || is_heading || repeats_math))
        return BW_MAX(tag.size, offset_of_close(near, tag.name));
    if (bw_same(tag.name, "math"))
        reader->in_math = !tag.closing && !tag.empty;
    if (tag.role == TAG_BLOCK && reader->out.size)
        bw_put_char(&reader->out, ' ');
    if (tag.closing) {
        size_t depth = reader->open.count;
        while (depth && !bw_same(reader->open.at[depth - 1].name, tag.name))
            depth--;
        if (depth)
            close_down_to(reader, depth - 1);
    } else if (!tag.empty && tag.role != TAG_BLOCK && reader->open.count < BW_MAX_NESTING) {
        BW_PUSH(reader->open, tag);
        if (tag.role == TAG_SPAN)
            bw_span_open(&reader->out, tag.kind, BW_STR(""));
    }
    return tag.size;
}

static const char *read_markup(BwArena *arena, BwStr text, bool entities) {
    if (!text.size ||
        !(memchr(text.data, '<', text.size) || (entities && memchr(text.data, '&', text.size))))
        return bw_clean(arena, text);
    Reader reader = {0};
    while (text.size) {
        size_t size = 0;
        while (size < text.size && text.data[size] != '<' && !(entities && text.data[size] == '&'))
            size++;
        if (size)
            bw_put_text(&reader.out, reader.in_math ? bw_str_trim((BwStr){text.data, size})
                                                    : (BwStr){text.data, size});
        else
            size = text.data[0] == '<' ? read_tag(&reader, text) : read_entity(&reader.out, text);
        text = bw_str_from(text, size);
    }
    close_down_to(&reader, 0);
    free(reader.open.at);
    return bw_rich_finish(&reader.out, arena);
}

// Some publishers escape their tags: `&lt;i&gt;x&lt;/i&gt;`, with no real tag beside them.
static bool has_escaped_tags(BwStr markup) {
    return !memchr(markup.data, '<', markup.size) && bw_str_find(markup, "lt;/");
}

const char *bw_from_markup(BwArena *arena, BwStr markup) {
    const char *text = read_markup(arena, markup, true);
    return text && has_escaped_tags(markup) ? read_markup(arena, bw_str(text), false) : text;
}

const char *bw_from_csl_markup(BwArena *arena, BwStr markup) {
    return read_markup(arena, markup, false);
}
