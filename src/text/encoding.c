#include "text/encoding.h"

#include <errno.h>
#include <iconv.h>

typedef struct {
    BwSource source;
    const char *encoding;
    BwPlace place;
    BwDiag *diag;
    BwBuffer raw;
    BwBuffer converted;
    iconv_t converter;
    bool converts;
    bool started;
    bool ended;
    bool lone_cr;
    bool noted;
    bool noted_colours;
    char previous;
} Decoder;

uint32_t bw_windows_1252(uint32_t code) {
    static const uint16_t HIGH[32] = {
        0x20AC, 0xFFFD, 0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021, 0x02C6, 0x2030, 0x0160,
        0x2039, 0x0152, 0xFFFD, 0x017D, 0xFFFD, 0xFFFD, 0x2018, 0x2019, 0x201C, 0x201D, 0x2022,
        0x2013, 0x2014, 0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0xFFFD, 0x017E, 0x0178};
    return code >= 0x80 && code < 0xA0 ? HIGH[code - 0x80] : code;
}

static const char *wide_encoding(BwStr head) {
    if (head.size < 4)
        return NULL;
    if (!memcmp(head.data, "\xFF\xFE\0\0", 4))
        return "UTF-32LE";
    if (!memcmp(head.data, "\0\0\xFE\xFF", 4))
        return "UTF-32BE";
    if (bw_str_starts(head, "\xFF\xFE") ||
        (head.data[0] && !head.data[1] && head.data[2] && !head.data[3]))
        return "UTF-16LE";
    if (bw_str_starts(head, "\xFE\xFF") ||
        (!head.data[0] && head.data[1] && !head.data[2] && head.data[3]))
        return "UTF-16BE";
    return NULL;
}

// Declarations of UTF-8, UTF-16 and the Western code pages are often wrong, and the default rule
// reads those files well.
static const char *declared_encoding(BwStr head, char *name, size_t room) {
    const BwStr start = {head.data, BW_MIN(head.size, (size_t)120)};
    const char *key = bw_str_starts(start, "<?xml") ? "encoding="
                      : bw_str_starts(start, "%")   ? "% Encoding:"
                                                    : NULL;
    const char *at = key ? bw_str_find(start, key) : NULL;
    if (!at)
        return NULL;
    at += strlen(key);
    at += strspn(at, " \"'");
    size_t size = 0;
    for (; size + 1 < room && (bw_is_alnum(at[size]) || bw_is_one_of(at[size], "-_")); size++)
        name[size] = (char)(at[size] == '_' ? '-' : bw_lower(at[size]));
    name[size] = '\0';
    return !size || bw_starts(name, "utf") ||
                   bw_is_listed(name,
                                "ascii us-ascii latin1 iso-8859-1 iso8859-1 cp1252 windows-1252")
               ? NULL
               : name;
}

static bool start(Decoder *decoder) {
    decoder->started = true;
    char declared[32];
    const BwStr head = bw_buffer_str(&decoder->raw);
    const char *encoding =
        bw_either(decoder->encoding, bw_either(wide_encoding(head),
                                               declared_encoding(head, declared, sizeof declared)));
    decoder->lone_cr = !memchr(head.data, '\n', head.size) &&
                       memchr(head.data, '\r', head.size) != memrchr(head.data, '\r', head.size);
    if (!encoding)
        return true;
    decoder->converter = iconv_open("UTF-8", encoding);
    decoder->converts = (intptr_t)decoder->converter != -1;
    if (!decoder->converts)
        bw_report(decoder->diag, decoder->encoding ? BW_ERROR : BW_WARNING, decoder->place,
                  "encoding", "the encoding '%.40s' is unknown", encoding);
    return decoder->converts || !decoder->encoding;
}

static void drop_front(BwBuffer *buffer, size_t size) {
    if (size)
        memmove(buffer->data, buffer->data + size, buffer->size - size);
    buffer->size -= size;
}

static void convert(Decoder *decoder) {
    char *in = decoder->raw.data;
    size_t left = decoder->raw.size;
    while (left) {
        size_t room = left * 4;
        char *out = bw_buffer_room(&decoder->converted, room);
        const bool failed = iconv(decoder->converter, &in, &left, &out, &room) == (size_t)-1;
        decoder->converted.size = (size_t)(out - decoder->converted.data);
        if (!failed || (errno == EINVAL && !decoder->ended))
            break;
        if (errno == E2BIG)
            continue;
        if (!decoder->noted)
            bw_report(decoder->diag, BW_WARNING,
                      bw_place_after(decoder->place, bw_buffer_str(&decoder->converted)),
                      "encoding", "bytes that are not valid in the file's encoding became U+FFFD");
        decoder->noted = true;
        bw_put_utf8(&decoder->converted, 0xFFFD);
        const size_t skipped = left > 1 && wide_encoding(bw_buffer_str(&decoder->raw)) ? 2 : 1;
        in += skipped;
        left -= skipped;
    }
    drop_front(&decoder->raw, decoder->raw.size - left);
}

static const char *skip_ascii(const char *at, const char *end) {
    for (uint64_t word = 0; end - at >= 8; at += 8) {
        memcpy(&word, at, sizeof word);
        if (word & 0x8080808080808080U)
            break;
    }
    while (at < end && bw_is_ascii(*at))
        at++;
    return at;
}

// The size of the colour code that a terminal's text may have at `at`: 0 if there is none, and
// SIZE_MAX if the text ends too soon to tell.
static size_t colour_size(const char *at, const char *end) {
    enum { LONGEST = 40 };
    if (at + 1 < end && at[1] != '[')
        return 0;
    const size_t size = at + 1 < end ? 2 + strspn(at + 2, "0123456789;") : 1;
    if (size > LONGEST)
        return 0;
    return at + size == end ? SIZE_MAX : bw_is_one_of(at[size], "mK") ? size + 1 : 0;
}

// Removes them from `text`, and gives the size of what may be the start of one at its end.
static size_t drop_colours(Decoder *decoder, BwBuffer *text) {
    const char *end = bw_buffer_text(text) + text->size;
    char *out = memchr(text->data, '\x1B', text->size);
    if (!out)
        return 0;
    size_t undecided = 0;
    for (const char *at = out; at < end;) {
        const size_t size = *at == '\x1B' ? colour_size(at, end) : 0;
        if (size == SIZE_MAX && !decoder->ended)
            undecided = (size_t)(end - at);
        if (!size || size == SIZE_MAX) {
            *out++ = *at++;
            continue;
        }
        if (!decoder->noted_colours)
            bw_report(decoder->diag, BW_NOTE, bw_in_file(decoder->place.file), "colour-codes",
                      "a terminal's colour codes were left out");
        decoder->noted_colours = true;
        at += size;
    }
    text->size = (size_t)(out - text->data);
    return undecided;
}

// Moves the complete characters of `pending` to `into`.
static void repair(Decoder *decoder, BwBuffer *pending, BwBuffer *into) {
    const size_t first = into->size;
    const size_t undecided = drop_colours(decoder, pending);
    const char *at = bw_buffer_text(pending);
    const char *end = at + pending->size - undecided;
    while (at < end) {
        const char *other = skip_ascii(at, end);
        bw_put_str(into, bw_span(at, other));
        at = other;
        if (at == end || (end - at < 4 && !decoder->ended))
            break;
        const size_t size = bw_utf8_size(at, end);
        const bool is_mark =
            size == 3 && bw_starts(at, "\xEF\xBB\xBF") &&
            (into->size > first ? bw_buffer_last(into) : decoder->previous) == '\n';
        if (!size && !decoder->noted) {
            decoder->noted = true;
            bw_report(decoder->diag, BW_NOTE,
                      bw_place_after(decoder->place, bw_str_from(bw_buffer_str(into), first)),
                      "encoding",
                      "this is not UTF-8, and was read as Windows-1252; name another encoding with "
                      "--encoding");
        }
        if (!size)
            bw_put_utf8(into, bw_windows_1252((unsigned char)*at));
        else if (!is_mark)
            bw_put_bytes(into, at, size);
        at += size ? size : 1;
    }
    drop_front(pending, (size_t)(at - pending->data));
    for (size_t i = first; decoder->lone_cr && i < into->size; i++) {
        if (into->data[i] == '\r')
            into->data[i] = '\n';
    }
    if (into->size > first)
        decoder->previous = bw_buffer_last(into);
    if (!decoder->noted)
        decoder->place = bw_place_after(decoder->place, bw_str_from(bw_buffer_str(into), first));
}

static bool read_decoded(void *context, BwBuffer *into) {
    Decoder *decoder = context;
    if (decoder->ended)
        return false;
    decoder->ended = !decoder->source.read(decoder->source.context, &decoder->raw);
    if (!decoder->started && !start(decoder))
        return false;
    if (decoder->converts)
        convert(decoder);
    repair(decoder, decoder->converts ? &decoder->converted : &decoder->raw, into);
    return true;
}

static void close_decoder(void *context) {
    Decoder *decoder = context;
    decoder->source.close(decoder->source.context);
    if (decoder->converts)
        iconv_close(decoder->converter);
    free(decoder->raw.data);
    free(decoder->converted.data);
    free(decoder);
}

BwSource bw_decode(BwSource source, const char *encoding, const char *name, BwDiag *diag) {
    Decoder *decoder = bw_alloc(1, sizeof *decoder);
    *decoder = (Decoder){.source = source,
                         .encoding = encoding,
                         .place = {name, 1, 1},
                         .diag = diag,
                         .previous = '\n'};
    return (BwSource){read_decoded, close_decoder, decoder};
}

bool bw_read_text_file(const char *path, size_t limit, BwBuffer *into, BwDiag *diag) {
    BwSource source;
    if (!bw_source_open(&source, path, path, diag))
        return false;
    source = bw_decode(source, NULL, path, diag);
    const size_t errors = diag->count[BW_ERROR];
    while (into->size <= limit && source.read(source.context, into)) {
    }
    source.close(source.context);
    if (into->size > limit)
        return BW_FAIL(diag, bw_in_file(path), "limit",
                       "the file is larger than the limit of %zu MB", limit >> 20);
    return diag->count[BW_ERROR] == errors;
}
