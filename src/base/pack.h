// A compact byte form for numbers and texts, which is read without copying.
#ifndef BW_BASE_PACK_H
#define BW_BASE_PACK_H

#include "base/str.h"

static inline void bw_pack_number(BwBuffer *out, uint64_t number) {
    for (; number >= 0x80; number >>= 7)
        bw_put_char(out, (char)(number | 0x80));
    bw_put_char(out, (char)number);
}

static inline void bw_pack_str(BwBuffer *out, BwStr str) {
    bw_pack_number(out, str.size);
    char *room = bw_buffer_room(out, str.size + 1);
    if (str.size)
        memcpy(room, str.data, str.size);
    room[str.size] = '\0';
    out->size += str.size + 1;
}

// Packs which texts are not NULL, as a number with a bit for each, however many; then those texts.
void bw_pack_texts(BwBuffer *out, const char *const *texts, size_t count);

// These move `in` forward. Past its end they give 0 and "", never a read outside it.
static inline uint64_t bw_unpack_number(BwStr *in) {
    uint64_t number = 0;
    for (unsigned shift = 0; in->size && shift < 64; shift += 7) {
        const unsigned char byte = (unsigned char)in->data[0];
        *in = bw_str_from(*in, 1);
        number |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            break;
    }
    return number;
}

static inline BwStr bw_unpack_str(BwStr *in) {
    const uint64_t size = bw_unpack_number(in);
    if (size >= in->size)
        return BW_STR("");
    const BwStr str = {in->data, size};
    *in = bw_str_from(*in, size + 1);
    return str;
}

// A number of items that follow, each at least one byte long.
static inline size_t bw_unpack_count(BwStr *in) {
    const uint64_t count = bw_unpack_number(in);
    return BW_MIN(count, in->size);
}

void bw_unpack_texts(BwStr *in, const char **texts, size_t count);

#endif
