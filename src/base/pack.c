#include "base/pack.h"

enum { BITS_PER_BYTE = 7, MORE_BYTES = 0x80 };

void bw_pack_texts(BwBuffer *out, const char *const *texts, size_t count) {
    while (count && !texts[count - 1])
        count--;
    size_t start = 0;
    do {
        const size_t end = BW_MIN(start + BITS_PER_BYTE, count);
        unsigned byte = end < count ? MORE_BYTES : 0;
        for (size_t i = start; i < end; i++)
            byte |= (unsigned)(texts[i] != NULL) << (i - start);
        bw_put_char(out, (char)byte);
        start = end;
    } while (start < count);
    for (size_t i = 0; i < count; i++) {
        if (texts[i])
            bw_pack_str(out, bw_str(texts[i]));
    }
}

void bw_unpack_texts(BwStr *in, const char **texts, size_t count) {
    memset((void *)texts, 0, count * sizeof *texts);
    const unsigned char *mask = (const unsigned char *)in->data;
    size_t mask_size = 0;
    for (bool has_more = true; has_more && mask_size < in->size; mask_size++)
        has_more = mask[mask_size] & MORE_BYTES;
    *in = bw_str_from(*in, mask_size);
    for (size_t byte = 0; byte < mask_size; byte++) {
        for (unsigned bits = mask[byte] & ~(unsigned)MORE_BYTES; bits; bits &= bits - 1) {
            const size_t i = byte * BITS_PER_BYTE + (size_t)__builtin_ctz(bits);
            const char *text = bw_unpack_str(in).data;
            if (i < count)
                texts[i] = text;
        }
    }
}
