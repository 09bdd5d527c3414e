// The files in a store's folder. `format` names the current generation's data file, and replacing
// it is what commits a new generation.
#ifndef BW_DISK_FOLDER_H
#define BW_DISK_FOLDER_H

#include "disk/disk.h"

typedef struct {
    BwArena arena;
    const char *name; // as the user gave it
    const char *path; // absolute
    int lock;         // the folder's descriptor, for a writer; otherwise -1
    bool made;
    bool may_be_empty;
} BwFolder;

// A writer holds the folder's lock until it closes it. Close it after a failure too.
bool bw_folder_open(BwFolder *folder, const char *name, BwAccess access, BwDiag *diag);
void bw_folder_close(BwFolder *folder);
// The current generation; 0 before the first commit. Any thread may call this.
bool bw_folder_generation(const BwFolder *folder, uint32_t *generation, BwDiag *diag);
const char *bw_folder_data_path(const BwFolder *folder, BwArena *arena, uint32_t generation);

// These two come before and after a new generation's file is written. They give 0 or an errno.
int bw_folder_announce(BwFolder *folder, uint32_t generation);
int bw_folder_switch(BwFolder *folder);
void bw_folder_sweep(BwFolder *folder); // removes our files that `format` does not name

// Takes an exclusive flock, after a note if it has to wait. Gives 0 or an errno.
int bw_lock_in_turn(int descriptor, const char *name, const char *awaited, BwDiag *diag);

#endif
