#include "base/escape.h"

static bool word_needs_escape(uint64_t word) {
    const uint64_t ones = 0x0101010101010101U;
    const uint64_t quotes = word ^ (ones * '"');
    const uint64_t slashes = word ^ (ones * '\\');
    return (((word - ones * 0x20) & ~word) | ((quotes - ones) & ~quotes) |
            ((slashes - ones) & ~slashes)) &
           (ones * 0x80);
}

static size_t clean_prefix(BwStr text) {
    size_t size = 0;
    for (uint64_t word = 0; size + sizeof word <= text.size; size += sizeof word) {
        memcpy(&word, text.data + size, sizeof word);
        if (word_needs_escape(word))
            break;
    }
    // The last whole word covers a shorter rest.
    if (size && text.size - size < sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, text.data + text.size - sizeof word, sizeof word);
        if (!word_needs_escape(word))
            return text.size;
    }
    while (size < text.size && (unsigned char)text.data[size] >= 0x20 && text.data[size] != '"' &&
           text.data[size] != '\\')
        size++;
    return size;
}

void bw_put_quoted(BwBuffer *out, BwStr text) {
    static const char SPECIAL[] = "\"\\\n\r\t";
    bw_put_char(out, '"');
    for (;;) {
        const size_t size = clean_prefix(text);
        bw_put_bytes(out, text.data, size);
        if (size == text.size)
            break;
        const char *special = memchr(SPECIAL, text.data[size], sizeof SPECIAL - 1);
        if (special)
            bw_put_format(out, "\\%c", "\"\\nrt"[special - SPECIAL]);
        else
            bw_put_format(out, "\\u%04X", (unsigned)text.data[size]);
        text = bw_str_from(text, size + 1);
    }
    bw_put_char(out, '"');
}

bool bw_put_xml(BwBuffer *out, BwStr text) {
    bool exact = true;
    for (const char *at = text.data, *end = at + text.size; at < end;) {
        const char *plain = at;
        while (at < end && (bw_is_alnum(*at) || *at == ' '))
            at++;
        bw_put_str(out, bw_span(plain, at));
        if (at == end)
            break;
        const uint32_t c = bw_utf8_next(&at, end);
        const char *entity = c == '&'    ? "&amp;"
                             : c == '<'  ? "&lt;"
                             : c == '>'  ? "&gt;"
                             : c == '"'  ? "&quot;"
                             : c == '\r' ? "&#13;"
                                         : NULL;
        const bool forbidden =
            (c < 0x20 && c != '\n' && c != '\t' && c != '\r') || c == 0xFFFE || c == 0xFFFF;
        if (entity)
            bw_put(out, entity);
        else
            bw_put_utf8(out, forbidden ? 0xFFFD : c);
        exact = exact && !forbidden;
    }
    return exact;
}

void bw_put_percent_encoded(BwBuffer *out, BwStr text, const char *kept) {
    char *to = bw_buffer_room(out, 3 * text.size);
    for (size_t i = 0; i < text.size; i++) {
        const char c = text.data[i];
        if (bw_is_alnum(c) || bw_is_one_of(c, kept)) {
            *to++ = c;
            continue;
        }
        *to++ = '%';
        *to++ = "0123456789ABCDEF"[(unsigned char)c >> 4];
        *to++ = "0123456789ABCDEF"[c & 15];
    }
    out->size = (size_t)(to - out->data);
}

void bw_put_percent_decoded(BwBuffer *out, BwStr text) {
    for (size_t i = 0; i < text.size; i++) {
        const int high =
            text.data[i] == '%' && i + 2 < text.size ? bw_hex_value(text.data[i + 1]) : -1;
        const int low = high >= 0 ? bw_hex_value(text.data[i + 2]) : -1;
        bw_put_char(out, (char)(low >= 0 ? high * 16 + low : text.data[i]));
        i += low >= 0 ? 2 : 0;
    }
}

void bw_put_printable(BwBuffer *out, BwStr text) {
    for (const char *at = text.data, *end = at + text.size; at < end;) {
        const uint32_t c = bw_utf8_next(&at, end);
        bw_put_utf8(out, c < 0x20 || (c >= 0x7F && c < 0xA0) ? ' ' : c);
    }
}
