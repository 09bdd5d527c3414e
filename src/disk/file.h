// One generation's LMDB file. Functions that give an int give 0, an errno or one of LMDB's codes.
#ifndef BW_DISK_FILE_H
#define BW_DISK_FILE_H

#include "base/diag.h"

#include <lmdb.h>
#include <sys/stat.h>

// Beside LMDB's own codes.
enum { BW_FILE_TRUNCATED = -1 };

typedef enum { BW_READ_ONLY, BW_IN_PLACE, BW_FROM_NOTHING } BwDataFileMode;

typedef struct {
    MDB_env *env;
    int descriptor; // LMDB's
    struct stat identity;
    uint64_t map_size;
    // This process may not write the lock file, so LMDB cannot see its readers. Each of them holds
    // a shared flock on the data file instead, which a commit waits for.
    bool unlisted;
} BwDataFile;

// The map gets at least `room` bytes to grow into, and far more where addresses are plenty.
int bw_file_open(BwDataFile *file, const char *path, BwDataFileMode mode, uint64_t room);
void bw_file_close(BwDataFile *file);
// The bytes that the last commit uses. It does not touch the map, and so can tell of truncation.
int bw_file_measure(int descriptor, uint64_t *used);
int bw_file_begin(const BwDataFile *file, unsigned flags, MDB_txn **txn, MDB_cursor **cursor);

// LMDB does not write a page that it takes and frees in one transaction, and so may leave a file
// that looks truncated. A commit therefore extends the file first, and trims it afterwards.
int bw_file_extend(const BwDataFile *file, uint64_t more);
int bw_file_trim(const BwDataFile *file);

int bw_file_write_error(const BwDataFile *file, int error); // finds the cause of a short write
// Reports an error and is false.
bool bw_file_fail(BwDiag *diag, const char *store, bool writing, int error);

#endif
