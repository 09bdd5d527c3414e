// Removes a test's temporary folder.
#ifndef BW_TESTS_FOLDERS_H
#define BW_TESTS_FOLDERS_H

#include <ftw.h>
#include <stdio.h>

static inline int remove_entry(const char *path, const struct stat *status, int kind,
                               struct FTW *place) {
    (void)status;
    (void)kind;
    (void)place;
    return remove(path);
}

static inline int remove_folder(const char *path) { // with all that it holds; gives 0 if it did
    return nftw(path, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

#endif
