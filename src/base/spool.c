#include "base/spool.h"

#include "base/files.h"
#include "base/table.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum { CHUNK = 1 << 16, GZIP_WINDOW = 15 + 16, MEMORY_LEVEL = 8 };

static bool fail(BwSpool *spool, const char *path, BwDiag *diag) {
    bw_report(diag, BW_ERROR, bw_in_file(path), "unreadable", "cannot read it: %s",
              strerror(errno));
    bw_spool_close(spool);
    return false;
}

bool bw_spool_of_bytes(BwSpool *spool, BwStr bytes, BwDiag *diag) {
    spool->descriptor = memfd_create("input", MFD_CLOEXEC);
    return (spool->descriptor >= 0 && !bw_write_all(spool->descriptor, bytes)) ||
           fail(spool, NULL, diag);
}

bool bw_spool_open(BwSpool *spool, const char *path, BwDiag *diag) {
    const bool is_stdin = bw_same(path, "-");
    BwSpool given = {is_stdin ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC)};
    struct stat status;
    if (given.descriptor < 0 || fstat(given.descriptor, &status) != 0)
        return fail(&given, path, diag);
    *spool = given;
    if (S_ISREG(status.st_mode) && !is_stdin)
        return true;
    bool ok = bw_spool_of_bytes(spool, BW_STR(""), diag);
    char chunk[CHUNK];
    for (ssize_t size = 0; ok && (size = read(given.descriptor, chunk, sizeof chunk));)
        ok = (size > 0 && !bw_write_all(spool->descriptor, (BwStr){chunk, (size_t)size})) ||
             fail(spool, path, diag);
    bw_spool_close(&given);
    return ok;
}

void bw_spool_close(BwSpool *spool) {
    if (spool->descriptor >= 0)
        close(spool->descriptor);
    spool->descriptor = -1;
}

BwSource bw_spool_source(const BwSpool *spool, const char *name, BwDiag *diag) {
    lseek(spool->descriptor, 0, SEEK_SET);
    return bw_source_of_descriptor(dup(spool->descriptor), name, diag);
}

// A failure ends it early; reading the source meets and reports the same one.
static BwStr next_chunk(const BwSpool *spool, char chunk[CHUNK], off_t *offset) {
    const ssize_t size = pread(spool->descriptor, chunk, CHUNK, *offset);
    *offset += BW_MAX(size, 0);
    return (BwStr){chunk, (size_t)BW_MAX(size, 0)};
}

uint64_t bw_spool_hash(const BwSpool *spool, uint64_t seed) {
    char chunk[CHUNK];
    off_t offset = 0;
    for (BwStr bytes; (bytes = next_chunk(spool, chunk, &offset)).size;)
        seed = bw_hash(bytes, seed);
    return seed;
}

BwStr bw_spool_compress(const BwSpool *spool, BwArena *arena) {
    char chunk[CHUNK];
    off_t offset = 0;
    BwBuffer out = {0};
    z_stream stream = {0};
    bw_must(deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, GZIP_WINDOW, MEMORY_LEVEL,
                         Z_DEFAULT_STRATEGY) == Z_OK
                ? &stream
                : NULL);
    BwStr bytes = next_chunk(spool, chunk, &offset);
    const bool is_gzip = bw_str_starts(bytes, "\x1F\x8B");
    for (; is_gzip && bytes.size; bytes = next_chunk(spool, chunk, &offset))
        bw_put_str(&out, bytes);
    for (int status = Z_OK; !is_gzip && status != Z_STREAM_END;
         bytes = next_chunk(spool, chunk, &offset)) {
        stream.next_in = (Bytef *)chunk;
        stream.avail_in = (uInt)bytes.size;
        do {
            stream.next_out = (Bytef *)bw_buffer_room(&out, CHUNK);
            stream.avail_out = CHUNK;
            status = deflate(&stream, bytes.size ? Z_NO_FLUSH : Z_FINISH);
            out.size += CHUNK - stream.avail_out;
        } while (!stream.avail_out && status != Z_STREAM_END);
    }
    deflateEnd(&stream);
    const size_t size = out.size;
    return (BwStr){bw_buffer_finish(&out, arena), size};
}
