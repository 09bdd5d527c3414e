#include "disk/write_items.h"

#include "base/threads.h"

enum { BATCH_BYTES = 1 << 17, BATCHES_BETWEEN_RESTS = 16 };

typedef struct {
    uint32_t last; // the number of its last item
    size_t count;
    size_t size; // once it is encoded
} Chunk;

typedef struct {
    BwItems items;
    size_t size;
    BW_VEC(Chunk) chunks;
    BwBuffer bytes;
    BwBuffer plain;
    BwBuffer compressed;
    ZSTD_CCtx *zstd;
} Batch;

typedef struct {
    BwRewrite *rewrite;
    BwSpill *spill;
    bool are_terms;
    size_t batches;
} Writing;

static void encode(void *context, void *filled) {
    const bool are_terms = ((const Writing *)context)->are_terms;
    Batch *batch = filled;
    BwStr *items = batch->items.at;
    if (!are_terms && !batch->zstd)
        batch->zstd = bw_must(ZSTD_createCCtx());
    BW_EACH (chunk, batch->chunks) {
        bw_encode_items(&batch->plain, &(BwItems){items, chunk->count, 0}, are_terms);
        items += chunk->count;
        if (!are_terms)
            bw_compress_chunk(&batch->compressed, batch->zstd, bw_buffer_str(&batch->plain));
        const BwStr bytes = bw_buffer_str(are_terms ? &batch->plain : &batch->compressed);
        bw_put_str(&batch->bytes, bytes);
        chunk->size = bytes.size;
    }
}

static void put(void *context, void *encoded) {
    Writing *writing = context;
    Batch *batch = encoded;
    const char *bytes = batch->bytes.data;
    BW_EACH (chunk, batch->chunks) {
        bw_rewrite_put(writing->rewrite,
                       bw_pair(chunk->last, chunk->last + 1 - (uint32_t)chunk->count),
                       (BwStr){bytes, chunk->size}, BW_STR(""));
        bytes += chunk->size;
    }
    batch->items.count = batch->chunks.count = batch->bytes.size = batch->size = 0;
    if (++writing->batches % BATCHES_BETWEEN_RESTS == 0)
        bw_spill_rest(writing->spill);
}

static void free_batch(void *context, void *ended) {
    (void)context;
    Batch *batch = ended;
    free(batch->items.at);
    free(batch->chunks.at);
    free(batch->bytes.data);
    free(batch->plain.data);
    free(batch->compressed.data);
    ZSTD_freeCCtx(batch->zstd);
}

// Adds the items that fit in one chunk after the first `before`. Gives the number of the last.
static uint32_t add_chunk(Batch *batch, BwChange *change, BwTable list, uint32_t before) {
    const uint32_t count = bw_change_item_count(change, list);
    uint32_t last = before;
    size_t size = 0;
    for (; last < count; last++) {
        const BwStr item = bw_change_item(change, list, last + 1);
        const bool starts_group = list == BW_TERMS && last % BW_GROUP_ITEMS == 0;
        if (size && (starts_group || size + bw_item_size(item) > BW_CHUNK_BYTES))
            break;
        BW_PUSH(batch->items, item);
        size += bw_item_size(item);
    }
    BW_PUSH(batch->chunks, (Chunk){last, last - before, 0});
    batch->size += size;
    return last;
}

// The list's last chunk is written again, since the new items may fit in it.
void bw_write_items(BwWriter *writer, BwChange *change, BwTable list) {
    BwRewrite rewrite = bw_rewrite(writer, (BwShelf){BW_OF_LIST, BW_ITEMS, list});
    const BwChunk *old = bw_rewrite_take(&rewrite, UINT64_MAX);
    const uint32_t count = bw_change_item_count(change, list);
    Writing writing = {&rewrite, change->spill, list == BW_TERMS, 0};
    BwConveyor *conveyor =
        bw_conveyor_new((BwSteps){sizeof(Batch), encode, put, free_batch, &writing});
    for (uint32_t done = old ? bw_second(old->ref->last) - 1 : 0; done < count;) {
        Batch *batch = bw_conveyor_batch(conveyor);
        done = add_chunk(batch, change, list, done);
        if (batch->size >= BATCH_BYTES || done == count)
            bw_conveyor_pass(conveyor);
    }
    bw_conveyor_free(conveyor);
    bw_rewrite_finish(&rewrite);
}
