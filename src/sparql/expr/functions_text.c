// SPARQL's functions on strings.
#include "base/escape.h"
#include "sparql/expr/evaluator.h"
#include "text/unicode.h"

#include <endian.h>
#include <limits.h>
#include <math.h>

#define EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))

static bool starts_character(char c) {
    return ((unsigned char)c & 0xC0) != 0x80;
}

// Up to eight bytes from an offset within the text, padded with zeros.
static inline uint64_t word_at(BwStr text, size_t offset) {
    uint64_t word = 0;
    if (text.size - offset >= sizeof word)
        memcpy(&word, text.data + offset, sizeof word);
    else if (text.size >= sizeof word) {
        // The last whole word, without the bytes before the offset.
        memcpy(&word, text.data + text.size - sizeof word, sizeof word);
        word = htole64(le64toh(word) >> CHAR_BIT * (offset + sizeof word - text.size));
    } else {
        for (size_t i = offset; i < text.size; i++)
            ((char *)&word)[i - offset] = text.data[i];
    }
    return word;
}

void bw_fn_strlen(BwCall *call, BwValue *arguments, BwValue *result) {
    (void)call;
    if (!bw_value_is_text(arguments))
        return;
    const BwStr text = arguments->term.text;
    size_t length = text.size;
    for (size_t i = 0; i < text.size; i += sizeof(uint64_t)) {
        const uint64_t word = word_at(text, i);
        // A 1 in each byte of the form 10xxxxxx. The product adds them up in its top byte.
        const uint64_t continuations = word >> 7 & ~word >> 6 & EACH_BYTE(1);
        length -= EACH_BYTE(continuations) >> 56;
    }
    bw_value_set_number(result, bw_integer(length));
}

static size_t offset_after(BwStr text, double characters) {
    if (characters >= (double)text.size)
        return text.size;
    size_t offset = 0;
    for (size_t left = (size_t)characters; left && offset < text.size; left--) {
        offset++;
        while (offset < text.size && !starts_character(text.data[offset]))
            offset++;
    }
    return offset;
}

static double position(const BwValue *value) {
    return floor(bw_number_real(&value->number) + 0.5);
}

void bw_fn_substr(BwCall *call, BwValue *arguments, BwValue *result) {
    const bool has_length = call->arguments.count == 3;
    if (!bw_value_is_text(arguments) || arguments[1].type != BW_VALUE_NUMBER ||
        (has_length && arguments[2].type != BW_VALUE_NUMBER))
        return;
    const double start = position(&arguments[1]);
    const double end = has_length ? start + position(&arguments[2]) : INFINITY;
    const double first = start < 1 ? 1 : start;
    BwStr text = BW_STR("");
    if (first < end) {
        text = bw_str_from(arguments->term.text, offset_after(arguments->term.text, first - 1));
        text.size = offset_after(text, end - first);
    }
    bw_value_set_like(result, arguments, text);
}

// Flips the case of the 26 letters from `first`. False if the text is not all ASCII.
static bool put_flipped_ascii(BwBuffer *out, BwStr text, unsigned first) {
    char *room = bw_buffer_room(out, text.size + sizeof(uint64_t));
    for (size_t i = 0; i < text.size; i += sizeof(uint64_t)) {
        uint64_t word = word_at(text, i);
        if (word & EACH_BYTE(0x80))
            return false;
        // The top bit of each byte that is a letter. Two places down, it is the bit for case.
        const uint64_t letters =
            (word + EACH_BYTE(0x80 - first)) & ~(word + EACH_BYTE(0x80 - first - 26));
        word ^= (letters & EACH_BYTE(0x80)) >> 2;
        memcpy(room + i, &word, sizeof word);
    }
    out->size += text.size;
    return true;
}

void bw_fn_change_case(BwCall *call, BwValue *arguments, BwValue *result) {
    const BwStr text = arguments->term.text;
    const bool lower = call->op == RASQAL_EXPR_LCASE;
    if (!bw_value_is_text(arguments) || !bw_call_reserve(call, text.size))
        return;
    if (!put_flipped_ascii(&call->text, text, lower ? 'A' : 'a'))
        (lower ? bw_put_lower_case : bw_put_upper_case)(&call->text, text);
    bw_value_set_like(result, arguments, bw_buffer_str(&call->text));
}

void bw_fn_encode_for_uri(BwCall *call, BwValue *arguments, BwValue *result) {
    enum { BYTES_OF_ESCAPE = 3 };
    if (!bw_value_is_text(arguments) ||
        !bw_call_reserve(call, BYTES_OF_ESCAPE * arguments->term.text.size))
        return;
    bw_put_percent_encoded(&call->text, arguments->term.text, "-._~");
    bw_value_set_text(result, BW_STRING, bw_buffer_str(&call->text));
}

static bool are_compatible(const BwValue *arguments) {
    return bw_value_is_text(&arguments[0]) &&
           (arguments[1].type == BW_VALUE_STRING ||
            (arguments[1].type == BW_VALUE_TAGGED &&
             bw_str_equal(arguments[0].term.tag, arguments[1].term.tag)));
}

static bool is_at(BwStr text, size_t offset, BwStr part) {
    return part.size <= text.size && bw_str_equal((BwStr){text.data + offset, part.size}, part);
}

void bw_fn_starts(BwCall *call, BwValue *arguments, BwValue *result) {
    (void)call;
    if (are_compatible(arguments))
        bw_value_set_boolean(result, is_at(arguments[0].term.text, 0, arguments[1].term.text));
}

void bw_fn_ends(BwCall *call, BwValue *arguments, BwValue *result) {
    (void)call;
    if (!are_compatible(arguments))
        return;
    const BwStr text = arguments[0].term.text;
    const BwStr part = arguments[1].term.text;
    bw_value_set_boolean(result, is_at(text, text.size - part.size, part));
}

// memmem first builds a table, which takes longer than the search of a title.
const char *bw_text_search(BwStr text, BwStr part) {
    enum { LONG_TEXT = 512 };
    if (!part.size || text.size > LONG_TEXT)
        return memmem(text.data, text.size, part.data, part.size);
    if (part.size > text.size)
        return NULL;
    const char *end = text.data + text.size - part.size + 1;
    for (const char *at = text.data; (at = memchr(at, part.data[0], (size_t)(end - at))); at++) {
        if (at[part.size - 1] == part.data[part.size - 1] && !memcmp(at, part.data, part.size))
            return at;
    }
    return NULL;
}

void bw_fn_contains(BwCall *call, BwValue *arguments, BwValue *result) {
    (void)call;
    if (are_compatible(arguments))
        bw_value_set_boolean(result,
                             bw_text_search(arguments[0].term.text, arguments[1].term.text));
}

void bw_fn_split(BwCall *call, BwValue *arguments, BwValue *result) {
    if (!are_compatible(arguments))
        return;
    const BwStr text = arguments[0].term.text;
    const BwStr part = arguments[1].term.text;
    const char *found = bw_text_search(text, part);
    if (!found)
        bw_value_set_text(result, BW_STRING, BW_STR(""));
    else if (call->op == RASQAL_EXPR_STRBEFORE)
        bw_value_set_like(result, arguments, bw_span(text.data, found));
    else
        bw_value_set_like(result, arguments, bw_span(found + part.size, text.data + text.size));
}
