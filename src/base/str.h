// Borrowed byte strings, ASCII tests that ignore the locale, and a growable buffer.
#ifndef BW_BASE_STR_H
#define BW_BASE_STR_H

#include "base/memory.h"

typedef struct {
    const char *data;
    size_t size;
} BwStr;

#define BW_STR(literal) ((BwStr){(literal), sizeof(literal) - 1})
// The arguments for "%.*s" in a message: at most 60 bytes.
#define BW_SHOW(str) (int)BW_MIN((str).size, (size_t)60), (str).data

static inline BwStr bw_str(const char *text) {
    return text ? (BwStr){text, strlen(text)} : (BwStr){"", 0};
}
static inline BwStr bw_span(const char *start, const char *end) {
    return (BwStr){start, (size_t)(end - start)};
}
static inline BwStr bw_str_from(BwStr str, size_t offset) {
    return (BwStr){str.data + offset, str.size - offset};
}
static inline bool bw_str_equal(BwStr a, BwStr b) {
    return a.size == b.size && (!a.size || !memcmp(a.data, b.data, a.size));
}
static inline bool bw_str_is(BwStr str, const char *text) {
    return bw_str_equal(str, bw_str(text));
}
static inline bool bw_str_starts(BwStr str, const char *prefix) {
    const size_t size = strlen(prefix);
    return str.size >= size && !memcmp(str.data, prefix, size);
}
static inline char *bw_arena_str(BwArena *arena, BwStr str) {
    return bw_arena_copy(arena, str.data, str.size);
}

static inline bool bw_is_space(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}
static inline bool bw_is_digit(char c) {
    return c >= '0' && c <= '9';
}
static inline bool bw_is_upper(char c) {
    return c >= 'A' && c <= 'Z';
}
static inline bool bw_is_lower(char c) {
    return c >= 'a' && c <= 'z';
}
static inline bool bw_is_alpha(char c) {
    return bw_is_upper(c) || bw_is_lower(c);
}
static inline bool bw_is_alnum(char c) {
    return bw_is_alpha(c) || bw_is_digit(c);
}
static inline bool bw_is_ascii(char c) {
    return !((unsigned char)c & 0x80);
}
// A literal set becomes a few comparisons, which cost less than a call.
BW_ALWAYS_INLINE bool bw_is_one_of(char c, const char *set) {
    if (!__builtin_constant_p(strlen(set)))
        return c && strchr(set, c);
    bool is_found = false;
    const size_t count = strlen(set);
#pragma GCC unroll 32
    for (size_t i = 0; i < count; i++)
        is_found |= c == set[i];
    return is_found;
}
static inline char bw_lower(char c) {
    return (char)(bw_is_upper(c) ? c + 32 : c);
}
static inline char bw_upper(char c) {
    return (char)(bw_is_lower(c) ? c - 32 : c);
}
int bw_hex_value(char c); // -1 for another character

// These take NULL for a missing text. It equals only NULL, and sorts first.
static inline bool bw_same(const char *a, const char *b) {
    return a && b ? !strcmp(a, b) : a == b;
}
static inline const char *bw_either(const char *first, const char *second) {
    return first ? first : second;
}
static inline bool bw_starts(const char *text, const char *prefix) {
    return text && !strncmp(text, prefix, strlen(prefix));
}
static inline const char *bw_plural(uint64_t count) {
    return count == 1 ? "" : "s";
}
int bw_compare(const char *a, const char *b);
bool bw_ends(const char *text, const char *suffix);
bool bw_is_listed(const char *word, const char *words); // `words` is separated by single spaces

int bw_str_compare(BwStr a, BwStr b);
bool bw_str_is_nocase(BwStr str, const char *text);
bool bw_str_starts_nocase(BwStr str, const char *prefix);
bool bw_str_is_digits(BwStr str); // false if empty
const char *bw_str_find(BwStr str, const char *needle);
const char *bw_str_find_nocase(BwStr str, const char *needle);
static inline BwStr bw_str_trim(BwStr str) {
    const char *start = str.data;
    const char *end = str.size ? start + str.size : start;
    while (start != end && bw_is_space(*start))
        start++;
    while (start != end && bw_is_space(end[-1]))
        end--;
    return bw_span(start, end);
}
// Takes the part before the next of `separators` off `rest`. False once nothing is left.
bool bw_str_split(BwStr *rest, const char *separators, BwStr *part);
char *bw_arena_lower(BwArena *arena, BwStr str);
// Single-character edits and swaps between two short words, ignoring case.
size_t bw_edit_distance(BwStr a, BwStr b);

void bw_texts_sort_unique(BwTexts *texts);
bool bw_texts_contain(const BwTexts *texts, const char *text);

// A zeroed buffer is empty. The owner frees `data`.
typedef struct {
    char *data;
    size_t size;
    size_t capacity;
} BwBuffer;

void bw_buffer_grow(BwBuffer *buffer, size_t more);

// Room for `more` bytes and a NUL; the caller adds what it wrote to `size`.
BW_ALWAYS_INLINE char *bw_buffer_room(BwBuffer *buffer, size_t more) {
    if (!buffer->data || buffer->capacity - buffer->size <= more)
        bw_buffer_grow(buffer, more);
    return buffer->data + buffer->size;
}
BW_ALWAYS_INLINE void bw_put_bytes(BwBuffer *buffer, const void *data, size_t size) {
    char *room = bw_buffer_room(buffer, size);
    if (size)
        memcpy(room, data, size);
    buffer->size += size;
}
BW_ALWAYS_INLINE void bw_put_str(BwBuffer *buffer, BwStr str) {
    bw_put_bytes(buffer, str.data, str.size);
}
BW_ALWAYS_INLINE void bw_put(BwBuffer *buffer, const char *text) {
    bw_put_str(buffer, bw_str(text));
}
BW_ALWAYS_INLINE void bw_put_char(BwBuffer *buffer, char c) {
    *bw_buffer_room(buffer, 1) = c;
    buffer->size++;
}
// The content with a NUL after it, valid until the buffer changes.
static inline char *bw_buffer_text(BwBuffer *buffer) {
    *bw_buffer_room(buffer, 0) = '\0';
    return buffer->data;
}
static inline BwStr bw_buffer_str(BwBuffer *buffer) {
    return (BwStr){bw_buffer_text(buffer), buffer->size};
}
static inline char bw_buffer_last(const BwBuffer *buffer) {
    return (char)(buffer->size ? buffer->data[buffer->size - 1] : '\0');
}

void bw_put_format(BwBuffer *buffer, const char *format, ...) BW_PRINTF(2, 3);
void bw_put_number(BwBuffer *buffer, int64_t number);
void bw_put_hex(BwBuffer *buffer, uint64_t number, unsigned digits);
void bw_put_repeated(BwBuffer *buffer, char c, size_t count);
void bw_put_utf8(BwBuffer *buffer, uint32_t code_point);
char *bw_buffer_finish(BwBuffer *buffer, BwArena *arena); // copies the text and frees the buffer

// Reads one character and moves `at` past it. A byte that is no UTF-8 gives U+FFFD.
uint32_t bw_utf8_next(const char **at, const char *end);
size_t bw_utf8_size(const char *at, const char *end); // of the valid character there, or 0
size_t bw_utf8_length(BwStr str);
bool bw_is_utf8(BwStr str);

#endif
