#include "base/pack.h"

void bw_pack_texts(BwBuffer *out, const char *const *texts, size_t count) {
    uint64_t present = 0;
    for (size_t i = 0; i < count; i++)
        present |= (uint64_t)(texts[i] != NULL) << i;
    bw_pack_number(out, present);
    for (; present; present &= present - 1)
        bw_pack_str(out, bw_str(texts[__builtin_ctzll(present)]));
}

void bw_unpack_texts(BwStr *in, const char **texts, size_t count) {
    memset((void *)texts, 0, count * sizeof *texts);
    for (uint64_t present = bw_unpack_number(in); present; present &= present - 1) {
        const size_t i = (size_t)__builtin_ctzll(present);
        const char *text = bw_unpack_str(in).data;
        if (i < count)
            texts[i] = text;
    }
}
