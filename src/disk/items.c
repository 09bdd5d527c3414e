#include "disk/items.h"

#include "base/table.h"

enum { LEAST_SHARED = 12, BASES = 256, CODE_SIZE = 2, ZSTD_LEVEL = 1 };

// `bases` has the index + 1 of a whole term, by a hash of its start. False if this one stays whole.
static bool put_coded(BwBuffer *out, const BwItems *terms, size_t index, uint8_t *bases) {
    const BwStr term = terms->at[index];
    if (term.size < LEAST_SHARED)
        return false;
    uint8_t *slot = &bases[bw_hash((BwStr){term.data, LEAST_SHARED}, 0) % BASES];
    const BwStr base = *slot ? terms->at[*slot - 1] : BW_STR("");
    const size_t most = BW_MIN(BW_MIN(term.size, base.size), (size_t)UINT8_MAX);
    size_t shared = 0;
    while (shared < most && term.data[shared] == base.data[shared])
        shared++;
    if (shared < LEAST_SHARED) {
        *slot = (uint8_t)(index + 1);
        return false;
    }
    bw_put_char(out, (char)(BW_GROUP_ITEMS + *slot - 1));
    bw_put_char(out, (char)shared);
    bw_put_str(out, bw_str_from(term, shared));
    return true;
}

void bw_encode_items(BwBuffer *out, const BwItems *items, bool are_terms) {
    uint8_t bases[BASES] = {0};
    out->size = 0;
    bw_put_repeated(out, '\0', items->count * sizeof(BwItemOffset));
    for (size_t i = 0; i < items->count; i++) {
        ((BwItemOffset *)out->data)[i] = (uint16_t)out->size;
        if (!are_terms || !put_coded(out, items, i, bases))
            bw_put_str(out, items->at[i]);
        bw_put_char(out, '\0');
    }
}

BwStr bw_decode_term(BwArena *arena, BwStr chunk, size_t count, BwStr item) {
    const BwStr base =
        bw_chunk_item(chunk, count, (unsigned char)item.data[0] - (size_t)BW_GROUP_ITEMS);
    const size_t shared = (unsigned char)item.data[1];
    if (!base.data || item.size < CODE_SIZE || shared > base.size)
        return (BwStr){0};
    const size_t size = shared + item.size - CODE_SIZE;
    char *term = bw_arena_alloc(arena, 1, size + 1);
    memcpy(term, base.data, shared);
    memcpy(term + shared, item.data + CODE_SIZE, size - shared);
    return (BwStr){term, size};
}

void bw_compress_chunk(BwBuffer *out, ZSTD_CCtx *context, BwStr chunk) {
    const size_t room = ZSTD_compressBound(chunk.size);
    out->size = 0;
    const size_t size = ZSTD_compressCCtx(context, bw_buffer_room(out, room), room, chunk.data,
                                          chunk.size, ZSTD_LEVEL);
    bw_must(ZSTD_isError(size) ? NULL : out); // with that much room, only memory can be lacking
    out->size = size;
}

BwStr bw_decompress_chunk(BwArena *arena, ZSTD_DCtx *context, BwStr bytes) {
    const unsigned long long size = ZSTD_getFrameContentSize(bytes.data, bytes.size);
    // Each block of a frame takes at least four bytes.
    if (size > (unsigned long long)bytes.size / 4 * ZSTD_BLOCKSIZE_MAX)
        return BW_STR("");
    char *chunk = bw_arena_take(arena, size);
    return ZSTD_decompressDCtx(context, chunk, size, bytes.data, bytes.size) == size
               ? (BwStr){chunk, size}
               : BW_STR("");
}
