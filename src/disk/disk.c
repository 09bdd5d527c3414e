// A commit only ever appends to a data file, or starts a new one. So readers need no lock, and a
// state stays whole for as long as it has its file mapped.
#include "disk/change_parts.h"
#include "disk/errors.h"
#include "disk/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

struct BwDisk {
    BwFolder folder;
    bool may_write;
};

static bool are_same(BwMark a, BwMark b) {
    return a.version == b.version && a.generation == b.generation &&
           a.root.offset == b.root.offset && a.root.check == b.root.check;
}

// NULL, with an error, if it cannot be opened.
static BwState *open_state(BwDisk *disk, BwMark mark, int *error) {
    BwState *state = bw_alloc(1, sizeof *state);
    state->name = disk->folder.name;
    *error = bw_state_open(state, bw_folder_data_path(&disk->folder, &state->arena, mark), mark);
    bw_state_start_graph(state);
    if (!*error)
        return state;
    bw_state_free(state);
    return NULL;
}

// A writer may remove the file that `format` named a moment ago, or another store may take its
// place.
BwState *bw_disk_state(BwDisk *disk, BwDiag *diag) {
    int error = 0;
    for (BwMark tried = {0}, mark; bw_folder_read_mark(&disk->folder, &mark, diag); tried = mark) {
        if (error && are_same(mark, tried)) {
            bw_disk_fail(diag, disk->folder.name, disk->may_write, error);
            break;
        }
        BwState *state = open_state(disk, mark, &error);
        if (state)
            return state;
    }
    return NULL;
}

// Whether another name leads to the file, as after `cp -l`. Then it may be another store's too.
static bool is_shared(const struct stat *status) {
    return status->st_nlink > 1;
}

// A writer that was killed or failed leaves files, or bytes beyond the last commit's.
static void tidy(BwDisk *disk) {
    BwFolder *folder = &disk->folder;
    BwMark mark;
    struct stat status;
    bw_folder_sweep(folder);
    if (!bw_folder_read_mark(folder, &mark, &(BwDiag){0}) || mark.version != BW_STORE_FORMAT)
        return;
    const char *path = bw_folder_data_path(folder, &folder->arena, mark);
    const off_t size = (off_t)(mark.root.offset + mark.root.size);
    if (stat(path, &status) == 0 && status.st_size > size && !is_shared(&status))
        (void)!truncate(path, size); // if it fails, the next commit writes over them
}

BwDisk *bw_disk_open(const char *folder, BwAccess access, BwDiag *diag) {
    BwDisk *disk = bw_alloc(1, sizeof *disk);
    disk->may_write = access != BW_TO_READ;
    BwState *state =
        bw_folder_open(&disk->folder, folder, access, diag) ? bw_disk_state(disk, diag) : NULL;
    if (!state) {
        bw_disk_close(disk);
        return NULL;
    }
    const char *path = bw_folder_data_path(&disk->folder, &disk->folder.arena, state->mark);
    const int error =
        disk->may_write && state->serial && faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) != 0 ? errno
                                                                                             : 0;
    bw_state_free(state);
    if (error) {
        bw_disk_fail(diag, disk->folder.name, true, error);
        bw_disk_close(disk);
        return NULL;
    }
    if (disk->may_write)
        tidy(disk);
    return disk;
}

void bw_disk_close(BwDisk *disk) {
    if (!disk)
        return;
    bw_folder_close(&disk->folder);
    free(disk);
}

// Whether the blocks that commits have replaced take half as much room as those in use.
static bool is_wasteful(const BwState *state) {
    enum { LITTLE = 1 << 18 };
    uint64_t used = state->mark.root.size;
    for (size_t i = 0; i < state->entry_count; i++)
        used += state->entries[i].bytes;
    return state->bytes > used + used / 2 + LITTLE;
}

static int write_commit(BwFolder *folder, BwChange *change, BwMark old) {
    struct stat status = {0};
    const bool has_file = stat(bw_folder_data_path(folder, &folder->arena, old), &status) == 0;
    const bool is_new_file = !change->base || is_wasteful(change->base) || is_shared(&status);
    BwMark mark = {BW_STORE_FORMAT, old.generation + is_new_file, {0}};
    int error = old.generation ? 0 : bw_folder_announce(folder);
    if (error)
        return error;
    const int descriptor = open(bw_folder_data_path(folder, &folder->arena, mark),
                                O_WRONLY | O_CLOEXEC | (is_new_file ? O_CREAT | O_EXCL : 0), 0666);
    if (descriptor < 0)
        return errno;
    // A rebuilt store is no more and no less open to others than it was.
    if (is_new_file && has_file)
        fchmod(descriptor, status.st_mode & 0777);
    error = bw_change_write(change, descriptor, is_new_file, &mark.root);
    close(descriptor);
    return error ? error : bw_folder_switch(folder, mark);
}

// Items and terms have numbers of 32 bits.
static bool has_too_many_items(const BwChange *change) {
    for (size_t i = 0; i < BW_LISTS; i++) {
        const BwListEdit *list = &change->lists[i];
        if ((uint64_t)change->head.lists[i].count + list->interned.strings.count +
                list->appended.count >
            UINT64_C(4000000000))
            return true;
    }
    return false;
}

bool bw_disk_commit(BwDisk *disk, BwChange *change, BwDiag *diag) {
    const char *name = disk->folder.name;
    const BwState *base = change->base;
    if (!disk->may_write || (base && base->format1))
        return bw_disk_fail(diag, name, true, EBADF);
    if (change->failed || (base && base->damaged))
        return bw_disk_fail(diag, name, true, BW_FILE_DAMAGED);
    if (has_too_many_items(change))
        return BW_FAIL(diag, bw_in_file(name), "limit",
                       "the store would pass the limit of 4,000,000,000 distinct terms or records");
    BwMark mark;
    if (!bw_folder_read_mark(&disk->folder, &mark, diag))
        return false;
    if (base && !are_same(mark, base->mark))
        return BW_FAIL(diag, bw_in_file(name), "unwritable",
                       "cannot write the store: it changed in the meantime");
    const int error = write_commit(&disk->folder, change, mark);
    tidy(disk);
    return !error || bw_disk_fail(diag, name, true, error);
}
