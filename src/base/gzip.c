// Each piece is deflated alone and ends on a whole byte, so the pieces in a row are one stream.
#include "base/gzip.h"

#include "base/files.h"
#include "base/threads.h"

#define ZLIB_CONST
#include <endian.h>
#include <zlib.h>

enum { PIECE_BYTES = 1 << 18, LEVEL = 3, MEMORY_LEVEL = 8, FLUSH_BYTES = 16 };

struct BwGzip {
    int descriptor;
    int error;
    BwConveyor *conveyor;
    uLong check;
    uint32_t size; // gzip has only the low bits
};

typedef struct {
    BwBuffer plain;
    BwBuffer packed;
    uLong check;
    bool is_last;
} Piece;

static void compress_piece(void *context, void *batch) {
    (void)context;
    Piece *piece = batch;
    const BwStr plain = bw_buffer_str(&piece->plain);
    z_stream stream = {.next_in = (const Bytef *)plain.data, .avail_in = (uInt)plain.size};
    if (deflateInit2(&stream, LEVEL, Z_DEFLATED, -MAX_WBITS, MEMORY_LEVEL, Z_DEFAULT_STRATEGY))
        bw_must(NULL);
    stream.avail_out = (uInt)deflateBound(&stream, plain.size) + FLUSH_BYTES;
    stream.next_out = (Bytef *)bw_buffer_room(&piece->packed, stream.avail_out);
    deflate(&stream, piece->is_last ? Z_FINISH : Z_SYNC_FLUSH);
    piece->packed.size = stream.total_out;
    deflateEnd(&stream);
    piece->check = crc32_z(0, (const Bytef *)plain.data, plain.size);
}

static void put(BwGzip *gzip, BwStr bytes) {
    if (!gzip->error)
        gzip->error = bw_write_all(gzip->descriptor, bytes);
}

static void write_piece(void *context, void *batch) {
    BwGzip *gzip = context;
    Piece *piece = batch;
    gzip->check = crc32_combine(gzip->check, piece->check, (z_off_t)piece->plain.size);
    gzip->size += (uint32_t)piece->plain.size;
    put(gzip, bw_buffer_str(&piece->packed));
    piece->plain.size = piece->packed.size = 0;
}

static void free_piece(void *context, void *batch) {
    (void)context;
    free(((Piece *)batch)->plain.data);
    free(((Piece *)batch)->packed.data);
}

BwGzip *bw_gzip_new(int descriptor) {
    BwGzip *gzip = bw_alloc(1, sizeof *gzip);
    gzip->descriptor = descriptor;
    gzip->conveyor =
        bw_conveyor_new((BwSteps){sizeof(Piece), compress_piece, write_piece, free_piece, gzip});
    put(gzip, BW_STR("\x1F\x8B\x08\0\0\0\0\0\0\x03")); // deflated on Unix, with no name or time
    return gzip;
}

int bw_gzip_write(BwGzip *gzip, BwStr bytes) {
    while (bytes.size && !gzip->error) {
        Piece *piece = bw_conveyor_batch(gzip->conveyor);
        const size_t size = BW_MIN(bytes.size, PIECE_BYTES - piece->plain.size);
        bw_put_bytes(&piece->plain, bytes.data, size);
        bytes = bw_str_from(bytes, size);
        if (piece->plain.size == PIECE_BYTES)
            bw_conveyor_pass(gzip->conveyor);
    }
    return gzip->error;
}

int bw_gzip_finish(BwGzip *gzip) {
    Piece *last = bw_conveyor_batch(gzip->conveyor);
    last->is_last = true;
    bw_conveyor_pass(gzip->conveyor);
    bw_conveyor_free(gzip->conveyor);
    const uint64_t trailer = htole64((uint64_t)gzip->size << 32 | gzip->check);
    put(gzip, (BwStr){(const char *)&trailer, sizeof trailer});
    const int error = gzip->error;
    free(gzip);
    return error;
}
