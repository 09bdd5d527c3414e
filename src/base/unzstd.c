#include "base/unzstd.h"

#include <zstd.h>
#include <zstd_errors.h>

enum { CHUNK = 1 << 16 };

typedef struct {
    BwSource source;
    const char *name;
    BwDiag *diag;
    bool has_started;
    ZSTD_DCtx *decoder; // NULL if the source is no zstd
    BwBuffer packed;
    size_t taken; // of `packed`
    bool is_inside_frame;
} Unpacker;

// pzstd starts with a frame that a decoder skips.
static bool starts_like_zstd(BwStr head) {
    return bw_str_starts(head, "\x28\xB5\x2F\xFD") || bw_str_starts(head, "\x50\x2A\x4D\x18");
}

static bool lose_rest(const Unpacker *unpacker, const char *cause) {
    bw_report(unpacker->diag, BW_SKIPPED, bw_in_file(unpacker->name), "zstd",
              "the zstd data is %s; the rest is lost", cause);
    return false;
}

static bool unpack(Unpacker *unpacker, BwBuffer *into) {
    ZSTD_outBuffer out = {bw_buffer_room(into, CHUNK), CHUNK, 0};
    while (true) {
        ZSTD_inBuffer in = {unpacker->packed.data, unpacker->packed.size, unpacker->taken};
        const size_t left = ZSTD_decompressStream(unpacker->decoder, &out, &in);
        if (ZSTD_getErrorCode(left) == ZSTD_error_memory_allocation)
            bw_must(NULL);
        if (ZSTD_getErrorCode(left) == ZSTD_error_frameParameter_windowTooLarge)
            return lose_rest(unpacker, "packed with a window larger than the limit of 128 MB");
        if (ZSTD_isError(left))
            return lose_rest(unpacker, "damaged");
        if (out.pos || in.pos > unpacker->taken)
            unpacker->is_inside_frame = left != 0;
        unpacker->taken = in.pos;
        into->size += out.pos;
        if (out.pos)
            return true;
        if (in.pos < in.size)
            continue;
        unpacker->packed.size = unpacker->taken = 0;
        if (!unpacker->source.read(unpacker->source.context, &unpacker->packed))
            return unpacker->is_inside_frame && lose_rest(unpacker, "cut short");
    }
}

static bool read_unpacked(void *context, BwBuffer *into) {
    Unpacker *unpacker = context;
    if (unpacker->decoder)
        return unpack(unpacker, into);
    const size_t start = into->size;
    if (!unpacker->source.read(unpacker->source.context, into))
        return false;
    const BwStr piece = {into->data + start, into->size - start};
    const bool is_zstd = !unpacker->has_started && starts_like_zstd(piece);
    unpacker->has_started = true;
    if (!is_zstd)
        return true;
    bw_put_str(&unpacker->packed, piece);
    into->size = start;
    unpacker->decoder = bw_must(ZSTD_createDCtx());
    return unpack(unpacker, into);
}

static void close_unpacker(void *context) {
    Unpacker *unpacker = context;
    unpacker->source.close(unpacker->source.context);
    ZSTD_freeDCtx(unpacker->decoder);
    free(unpacker->packed.data);
    free(unpacker);
}

BwSource bw_source_unzstd(BwSource source, const char *name, BwDiag *diag) {
    Unpacker *unpacker = bw_alloc(1, sizeof *unpacker);
    *unpacker = (Unpacker){.source = source, .name = name, .diag = diag};
    return (BwSource){read_unpacked, close_unpacker, unpacker};
}
