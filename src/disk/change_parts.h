// The inside of a change, and how it is written.
#ifndef BW_DISK_CHANGE_PARTS_H
#define BW_DISK_CHANGE_PARTS_H

#include "disk/change.h"
#include "disk/file.h"
#include "disk/layout.h"

typedef struct {
    BwKeys put;
    BwKeys dropped;
    bool unsorted;
} BwSetEdit;

typedef struct {
    BwMap index_of; // key to index + 1
    BW_VEC(struct BwValueEdit {
        uint64_t key;
        BwStr value;
    })
    edits;
} BwValueEdits;

// The new items: either interned or appended.
typedef struct {
    BwInterner interned;
    BwArena arena;
    BW_VEC(BwStr) appended;
} BwListEdit;

typedef struct {
    BwShelf set;
    BwSetEdit edit;
} BwRunEdit;

struct BwChange {
    BwState *base; // NULL also for a store before its first commit
    BwHead head;   // the base's
    BwArena arena; // of the values
    BwValueEdits values[BW_TABLES];
    BwSetEdit pairs[BW_TABLES];
    BwListEdit lists[BW_LISTS];
    BW_VEC(BwRunEdit) run_edits; // in the order of their keys
    BW_VEC(BwRun) runs;          // all of them as they will be, if there are run edits
    bool failed;
};

void bw_set_edit_sort(BwSetEdit *edit);
void bw_set_edit_free(BwSetEdit *edit);
void bw_list_edit_free(BwListEdit *edit);
// Appends `base` as the sorted edit changes it from `first` to `last`.
void bw_set_edit_apply(const BwSetEdit *edit, BwPairs base, uint64_t first, uint64_t last,
                       BwKeys *out);

// Writes a change with a base as one transaction. It does not read the base, and may be repeated.
// A change without one fills a new file, and is used up. Gives 0 or a BwDataFile's error.
int bw_change_write(BwChange *change, BwDataFile *file);

#endif
