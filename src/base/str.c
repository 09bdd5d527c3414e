#include "base/str.h"

#include <stdarg.h>
#include <stdio.h>

int bw_hex_value(char c) {
    if (bw_is_digit(c))
        return c - '0';
    const char lower = bw_lower(c);
    return lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

int bw_compare(const char *a, const char *b) {
    return a && b ? strcmp(a, b) : (a != NULL) - (b != NULL);
}

bool bw_ends(const char *text, const char *suffix) {
    const BwStr str = bw_str(text);
    const size_t size = strlen(suffix);
    return str.size >= size && !memcmp(str.data + str.size - size, suffix, size);
}

bool bw_is_listed(const char *word, const char *words) {
    if (!word || !*word || !words || strchr(word, ' '))
        return false;
    const size_t size = strlen(word);
    for (const char *at = strstr(words, word); at; at = strstr(at + 1, word)) {
        if ((at == words || at[-1] == ' ') && (!at[size] || at[size] == ' '))
            return true;
    }
    return false;
}

int bw_str_compare(BwStr a, BwStr b) {
    const int order = a.size && b.size ? memcmp(a.data, b.data, BW_MIN(a.size, b.size)) : 0;
    return order ? order : BW_ORDER(a.size, b.size);
}

bool bw_str_starts_nocase(BwStr str, const char *prefix) {
    for (size_t i = 0; prefix[i]; i++) {
        if (i == str.size || bw_lower(str.data[i]) != bw_lower(prefix[i]))
            return false;
    }
    return true;
}

bool bw_str_is_nocase(BwStr str, const char *text) {
    return bw_str_starts_nocase(str, text) && str.size == strlen(text);
}

bool bw_str_is_digits(BwStr str) {
    for (size_t i = 0; i < str.size; i++) {
        if (!bw_is_digit(str.data[i]))
            return false;
    }
    return str.size > 0;
}

const char *bw_str_find(BwStr str, const char *needle) {
    return str.data ? memmem(str.data, str.size, needle, strlen(needle)) : NULL;
}

const char *bw_str_find_nocase(BwStr str, const char *needle) {
    for (size_t i = 0; i < str.size; i++) {
        if (bw_str_starts_nocase(bw_str_from(str, i), needle))
            return str.data + i;
    }
    return NULL;
}

bool bw_str_split(BwStr *rest, const char *separators, BwStr *part) {
    if (!rest->size)
        return false;
    size_t size = *separators ? 0 : rest->size;
    const bool has_second = *separators && separators[1];
    const char second = separators[has_second];
    const char *others = has_second && separators[2] ? separators + 2 : NULL;
    for (; size < rest->size; size++) {
        const char c = rest->data[size];
        if (c == *separators || c == second || (others && bw_is_one_of(c, others)))
            break;
    }
    *part = (BwStr){rest->data, size};
    *rest = bw_str_from(*rest, BW_MIN(size + 1, rest->size));
    return true;
}

char *bw_arena_lower(BwArena *arena, BwStr str) {
    char *copy = bw_arena_str(arena, str);
    for (size_t i = 0; i < str.size; i++)
        copy[i] = bw_lower(copy[i]);
    return copy;
}

size_t bw_edit_distance(BwStr a, BwStr b) {
    enum { LONGEST = 64 };
    if (a.size >= LONGEST || b.size >= LONGEST)
        return bw_str_equal(a, b) ? 0 : BW_MAX(a.size, b.size);
    uint8_t cost[LONGEST][LONGEST];
    for (size_t i = 0; i <= a.size; i++) {
        for (size_t j = 0; j <= b.size; j++) {
            if (!i || !j) {
                cost[i][j] = (uint8_t)(i + j);
                continue;
            }
            int best = cost[i - 1][j - 1] + (bw_lower(a.data[i - 1]) != bw_lower(b.data[j - 1]));
            best = BW_MIN(best, 1 + BW_MIN(cost[i - 1][j], cost[i][j - 1]));
            if (i > 1 && j > 1 && a.data[i - 1] == b.data[j - 2] && a.data[i - 2] == b.data[j - 1])
                best = BW_MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = (uint8_t)best;
        }
    }
    return cost[a.size][b.size];
}

static int compare_texts(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void bw_texts_sort_unique(BwTexts *texts) {
    BW_SORT(*texts, compare_texts);
    size_t kept = 0;
    for (size_t i = 0; i < texts->count; i++) {
        if (!kept || !bw_same(texts->at[kept - 1], texts->at[i]))
            texts->at[kept++] = texts->at[i];
    }
    texts->count = kept;
}

bool bw_texts_contain(const BwTexts *texts, const char *text) {
    BW_EACH (item, *texts) {
        if (bw_same(*item, text))
            return true;
    }
    return false;
}

void bw_buffer_grow(BwBuffer *buffer, size_t more) {
    buffer->capacity = BW_MAX(buffer->capacity * 2, buffer->size + more + 120);
    buffer->data = bw_resize(buffer->data, buffer->capacity, 1);
}

void bw_put_format(BwBuffer *buffer, const char *format, ...) {
    for (size_t room = 100;;) {
        va_list arguments;
        va_start(arguments, format);
        const int size = vsnprintf(bw_buffer_room(buffer, room), room + 1, format, arguments);
        va_end(arguments);
        if (size < 0)
            return;
        if ((size_t)size <= room) {
            buffer->size += (size_t)size;
            return;
        }
        room = (size_t)size;
    }
}

void bw_put_number(BwBuffer *buffer, int64_t number) {
    char digits[20];
    size_t start = sizeof digits;
    uint64_t rest = number < 0 ? 0 - (uint64_t)number : (uint64_t)number;
    do {
        digits[--start] = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest);
    if (number < 0)
        bw_put_char(buffer, '-');
    bw_put_bytes(buffer, digits + start, sizeof digits - start);
}

void bw_put_hex(BwBuffer *buffer, uint64_t number, unsigned digits) {
    char *room = bw_buffer_room(buffer, digits);
    for (unsigned i = digits; i-- > 0; number >>= 4)
        room[i] = "0123456789abcdef"[number & 15];
    buffer->size += digits;
}

void bw_put_repeated(BwBuffer *buffer, char c, size_t count) {
    memset(bw_buffer_room(buffer, count), c, count);
    buffer->size += count;
}

void bw_put_utf8(BwBuffer *buffer, uint32_t code_point) {
    if (code_point > 0x10FFFF || (code_point >= 0xD800 && code_point <= 0xDFFF))
        code_point = 0xFFFD;
    if (code_point < 0x80) {
        bw_put_char(buffer, (char)code_point);
        return;
    }
    unsigned trailing = code_point < 0x800 ? 1 : code_point < 0x10000 ? 2 : 3;
    bw_put_char(buffer, (char)((0xFF80U >> trailing) | (code_point >> (6 * trailing))));
    while (trailing-- > 0)
        bw_put_char(buffer, (char)(0x80 | ((code_point >> (6 * trailing)) & 0x3F)));
}

char *bw_buffer_finish(BwBuffer *buffer, BwArena *arena) {
    char *text = bw_arena_copy(arena, buffer->data, buffer->size);
    free(buffer->data);
    *buffer = (BwBuffer){0};
    return text;
}

size_t bw_utf8_size(const char *at, const char *end) {
    const unsigned char *bytes = (const unsigned char *)at;
    const unsigned lead = bytes[0];
    if (lead < 0x80)
        return 1;
    const size_t size = lead < 0xC2 ? 0 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : lead < 0xF5 ? 4 : 0;
    if (!size || (size_t)(end - at) < size)
        return 0;
    for (size_t i = 1; i < size; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
    }
    const bool overlong = (lead == 0xE0 && bytes[1] < 0xA0) || (lead == 0xF0 && bytes[1] < 0x90);
    const bool outside = (lead == 0xED && bytes[1] > 0x9F) || (lead == 0xF4 && bytes[1] > 0x8F);
    return overlong || outside ? 0 : size;
}

uint32_t bw_utf8_next(const char **at, const char *end) {
    const unsigned char *bytes = (const unsigned char *)*at;
    const size_t size = bw_utf8_size(*at, end);
    *at += size ? size : 1;
    if (size <= 1)
        return size ? bytes[0] : 0xFFFD;
    uint32_t code_point = bytes[0] & (0x7FU >> size);
    for (size_t i = 1; i < size; i++)
        code_point = code_point << 6 | (bytes[i] & 0x3FU);
    return code_point;
}

size_t bw_utf8_length(BwStr str) {
    size_t length = 0;
    // Sums of bytes are what a vector unit does fastest.
    for (size_t start = 0; start < str.size; start += UINT8_MAX - 15) {
        uint8_t some = 0;
        for (size_t i = start, end = BW_MIN(str.size, start + UINT8_MAX - 15); i < end; i++)
            some = (uint8_t)(some + ((str.data[i] & 0xC0) != 0x80));
        length += some;
    }
    return length;
}

bool bw_is_utf8(BwStr str) {
    for (size_t size; str.size; str = bw_str_from(str, size)) {
        size = bw_utf8_size(str.data, str.data + str.size);
        if (!size)
            return false;
    }
    return true;
}
