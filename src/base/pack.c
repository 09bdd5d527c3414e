#include "base/pack.h"

// The mask is one number of any length. It is handled in words of nine bytes.
enum {
    BITS_PER_BYTE = 7,
    MORE_BYTES = 0x80,
    WORD_BYTES = 9,
    WORD_BITS = WORD_BYTES * BITS_PER_BYTE
};

static uint64_t present_in_word(const char *const *texts, size_t count) {
    uint64_t present = 0;
    for (size_t i = 0; i < BW_MIN(count, (size_t)WORD_BITS); i++)
        present |= (uint64_t)(texts[i] != NULL) << i;
    return present;
}

void bw_pack_texts(BwBuffer *out, const char *const *texts, size_t count) {
    while (count > WORD_BITS && !texts[count - 1])
        count--;
    size_t last_word = 0; // the index of its first text
    for (; count - last_word > WORD_BITS; last_word += WORD_BITS) {
        const uint64_t present = present_in_word(texts + last_word, WORD_BITS);
        for (size_t i = 0; i < WORD_BYTES; i++)
            bw_put_char(out, (char)(present >> i * BITS_PER_BYTE | MORE_BYTES));
    }
    uint64_t present = present_in_word(texts + last_word, count - last_word);
    bw_pack_number(out, present);
    for (size_t i = 0; i < last_word; i++) {
        if (texts[i])
            bw_pack_str(out, bw_str(texts[i]));
    }
    for (; present; present &= present - 1)
        bw_pack_str(out, bw_str(texts[last_word + (size_t)__builtin_ctzll(present)]));
}

void bw_unpack_texts(BwStr *in, const char **texts, size_t count) {
    memset((void *)texts, 0, count * sizeof *texts);
    const unsigned char *mask = (const unsigned char *)in->data;
    size_t mask_size = 0;
    for (bool has_more = true; has_more && mask_size < in->size; mask_size++)
        has_more = mask[mask_size] & MORE_BYTES;
    BwStr rest = bw_str_from(*in, mask_size);
    for (size_t start = 0; start < mask_size; start += WORD_BYTES) {
        uint64_t present = 0;
        for (size_t i = BW_MIN(start + WORD_BYTES, mask_size); i > start; i--)
            present = present << BITS_PER_BYTE | (mask[i - 1] & (MORE_BYTES - 1));
        for (; present; present &= present - 1) {
            const size_t i = start * BITS_PER_BYTE + (size_t)__builtin_ctzll(present);
            const char *text = bw_unpack_str(&rest).data;
            if (i < count)
                texts[i] = text;
        }
    }
    *in = rest;
}
