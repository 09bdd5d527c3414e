#include "disk/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <unistd.h>

// A reader's slot takes 64 bytes of the lock file, after a header of less than four slots.
enum { READERS = 1020, LOCK_FILE_SIZE = (READERS + 4) * 64, MEBIBYTE = 1 << 20 };

// The start of each of the two pages that begin an LMDB file.
typedef struct {
    size_t page_number;
    uint16_t page_header[4];
    uint32_t magic;
    uint32_t version;
    size_t map[2];
    struct {
        uint32_t page_size; // in the first tree only
        uint16_t flags_and_depth[2];
        size_t counts_and_root[5];
    } trees[2];
    size_t last_page;
    size_t transaction;
} MetaPage;

static int read_meta(int descriptor, off_t offset, MetaPage *meta) {
    const ssize_t size = pread(descriptor, meta, sizeof *meta, offset);
    if (size < 0)
        return errno;
    if ((size_t)size < sizeof *meta)
        return BW_FILE_TRUNCATED;
    const uint32_t page = meta->trees[0].page_size;
    return meta->magic == 0xBEEFC0DE && page >= 512 && page <= 65536 && !(page & (page - 1)) &&
                   meta->last_page < UINT64_MAX / page
               ? 0
               : MDB_INVALID;
}

static int read_used(int descriptor, uint64_t *used) {
    MetaPage metas[2];
    int error = read_meta(descriptor, 0, &metas[0]);
    if (!error)
        error = read_meta(descriptor, metas[0].trees[0].page_size, &metas[1]);
    if (!error)
        *used = (BW_MAX(metas[0].last_page, metas[1].last_page) + UINT64_C(1)) *
                metas[0].trees[0].page_size;
    return error;
}

int bw_file_measure(int descriptor, uint64_t *used) {
    // The size is read last, because a writer grows the file before it commits.
    const int error = read_used(descriptor, used);
    if (error)
        return error;
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return errno;
    return (uint64_t)status.st_size < *used ? BW_FILE_TRUNCATED : 0;
}

static int measure_path(const char *path, BwDataFileMode mode, uint64_t *used) {
    const int descriptor =
        open(path, (mode == BW_READ_ONLY ? O_RDONLY : O_RDWR) | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return errno;
    const int error = bw_file_measure(descriptor, used);
    close(descriptor);
    return error;
}

// LMDB writes its lock file through a map, where a full disk would be a SIGBUS.
static int allocate_lock_file(const char *path) {
    BwBuffer name = {0};
    bw_put_format(&name, "%s-lock", path);
    const int descriptor = open(bw_buffer_text(&name), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    struct stat status;
    int error = 0;
    if (descriptor < 0 || fstat(descriptor, &status) != 0)
        error = errno;
    else if (status.st_size < LOCK_FILE_SIZE || status.st_blocks < LOCK_FILE_SIZE / 512)
        error = posix_fallocate(descriptor, 0, LOCK_FILE_SIZE);
    if (descriptor >= 0)
        close(descriptor);
    free(name.data);
    return error;
}

static uint64_t limit_of(int resource) {
    struct rlimit limit;
    return getrlimit((__rlimit_resource_t)resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY
               ? limit.rlim_cur
               : UINT64_MAX;
}

static int open_environment(BwDataFile *file, const char *path, unsigned flags) {
    int error = mdb_env_create(&file->env);
    if (!error)
        error = mdb_env_set_maxreaders(file->env, READERS);
    if (!error)
        error = mdb_env_set_mapsize(file->env, file->map_size);
    if (!error)
        error = mdb_env_open(file->env, path, flags | MDB_NOSUBDIR | MDB_NOTLS, 0666);
    if (!error)
        error = mdb_env_get_fd(file->env, &file->descriptor);
    if (!error && fstat(file->descriptor, &file->identity) != 0)
        error = errno;
    if (error)
        bw_file_close(file);
    return error;
}

int bw_file_open(BwDataFile *file, const char *path, BwDataFileMode mode, uint64_t room) {
    *file = (BwDataFile){.descriptor = -1};
    uint64_t used = 0;
    int error = mode == BW_FROM_NOTHING ? 0 : measure_path(path, mode, &used);
    if (error)
        return error;
    error = allocate_lock_file(path);
    if (error && mode != BW_READ_ONLY)
        return error;
    file->unlisted = error != 0;
    const unsigned flags = mode == BW_FROM_NOTHING ? MDB_NOSYNC
                           : mode == BW_IN_PLACE   ? 0
                           : file->unlisted        ? MDB_RDONLY | MDB_NOLOCK
                                                   : MDB_RDONLY;
    // A map cannot move while states point into it. Under a limit, the heap needs most addresses.
    const uint64_t plenty = BW_MIN(UINT64_C(1) << 40, BW_MIN(limit_of(RLIMIT_AS), SIZE_MAX) / 16);
    for (uint64_t spare = BW_MAX(plenty, room);; spare = BW_MAX(spare / 4, room)) {
        file->map_size = (used + spare) / MEBIBYTE * MEBIBYTE + MEBIBYTE;
        error = open_environment(file, path, flags);
        if ((error != ENOMEM && error != EINVAL) || spare == room)
            return error;
    }
}

void bw_file_close(BwDataFile *file) {
    if (file->env)
        mdb_env_close(file->env);
    file->env = NULL;
    file->descriptor = -1;
}

int bw_file_begin(const BwDataFile *file, unsigned flags, MDB_txn **txn, MDB_cursor **cursor) {
    *txn = NULL;
    int error = mdb_txn_begin(file->env, NULL, flags, txn);
    if (error == MDB_READERS_FULL && mdb_reader_check(file->env, NULL) == 0)
        error = mdb_txn_begin(file->env, NULL, flags, txn);
    if (error)
        return error;
    MDB_dbi tree = 0;
    error = mdb_dbi_open(*txn, NULL, 0, &tree);
    if (!error)
        error = mdb_cursor_open(*txn, tree, cursor);
    if (error) {
        mdb_txn_abort(*txn);
        *txn = NULL;
    }
    return error;
}

static int measure(const BwDataFile *file, uint64_t *used, struct stat *status) {
    const int error = read_used(file->descriptor, used);
    return error || fstat(file->descriptor, status) == 0 ? error : errno;
}

int bw_file_extend(const BwDataFile *file, uint64_t more) {
    uint64_t used = 0;
    struct stat status = {0};
    const int error = measure(file, &used, &status);
    if (error)
        return error;
    // The list of free pages is written too: 8 bytes for each, perhaps several times over.
    const uint64_t size = BW_MIN(used + more + used / 64 + MEBIBYTE, limit_of(RLIMIT_FSIZE));
    return size <= (uint64_t)status.st_size || ftruncate(file->descriptor, (off_t)size) == 0
               ? 0
               : errno;
}

int bw_file_trim(const BwDataFile *file) {
    uint64_t used = 0;
    struct stat status = {0};
    const int error = measure(file, &used, &status);
    if (error)
        return error;
    return used == (uint64_t)status.st_size || ftruncate(file->descriptor, (off_t)used) == 0
               ? 0
               : errno;
}

int bw_file_write_error(const BwDataFile *file, int error) {
    if (error != EIO)
        return error;
    struct stat status;
    if (fstat(file->descriptor, &status) == 0 && (uint64_t)status.st_size >= limit_of(RLIMIT_FSIZE))
        return EFBIG;
    struct statvfs space;
    if (fstatvfs(file->descriptor, &space) == 0 && space.f_bavail * space.f_frsize < MEBIBYTE)
        return ENOSPC;
    return error;
}

static const char *damage_of(int error) {
    switch (error) {
    case BW_FILE_TRUNCATED:
        return "truncated";
    case ENOENT:
        return "missing";
    case MDB_INVALID:
    case MDB_CORRUPTED:
    case MDB_PAGE_NOTFOUND:
    case MDB_VERSION_MISMATCH:
    case MDB_INCOMPATIBLE:
        return "damaged";
    default:
        return NULL;
    }
}

bool bw_file_fail(BwDiag *diag, const char *store, bool writing, int error) {
    if (damage_of(error))
        return BW_FAIL(diag, bw_in_file(store), "store-damaged",
                       "the store's data file is %s; restore a backup, or load the sources into a "
                       "new folder",
                       damage_of(error));
    const char *cause = error == ENOMEM || error == MDB_MAP_FULL || error == MDB_MAP_RESIZED
                            ? "it does not fit in this process's address space (see ulimit -v)"
                        : error == MDB_READERS_FULL ? "it has too many readers at once"
                                                    : mdb_strerror(error);
    return writing
               ? BW_FAIL(diag, bw_in_file(store), "unwritable", "cannot write the store: %s", cause)
               : BW_FAIL(diag, bw_in_file(store), "unreadable", "cannot read the store: %s", cause);
}
