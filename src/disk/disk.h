// A store's folder: its format version, its data file, and the lock that writers take in turn.
// A state is the store as one commit left it, and stays so whatever is committed later.
#ifndef BW_DISK_DISK_H
#define BW_DISK_DISK_H

#include "base/spill.h"
#include "graph/memory.h"

enum { BW_STORE_FORMAT = 2 }; // that is written; earlier ones are read

typedef struct BwDisk BwDisk;
typedef struct BwState BwState;

typedef enum {
    BW_TO_READ,
    BW_TO_WRITE,  // waits for another writer, after a note that says so
    BW_TO_CREATE, // the same, and a missing or empty folder is an empty store until its first
                  // commit
} BwAccess;

// NULL after an error; what is refused is left untouched.
BwDisk *bw_disk_open(const char *folder, BwAccess access, BwDiag *diag);
void bw_disk_close(BwDisk *disk); // after its states are freed; takes NULL

// The newest state, or NULL after an error. Any thread may call this, and it reads next to nothing.
// A state serves one thread at a time.
BwState *bw_disk_state(BwDisk *disk, BwDiag *diag);
void bw_state_free(BwState *state); // takes NULL
uint32_t bw_state_format(const BwState *state);
// It differs after each commit, and in a store with other content. 0 before the first commit.
uint64_t bw_state_serial(const BwState *state);
// A state of format 1 does, if the writer is of the release that wrote that format.
bool bw_state_blocks_writers(const BwState *state);
uint64_t bw_state_bytes(const BwState *state); // on disk
// Reading a damaged file gives empty results. This reports that as an error, and is then false.
bool bw_state_check(const BwState *state, BwDiag *diag);
void bw_state_note_damage(BwState *state);          // for a reader that finds its tables at odds
bool bw_state_verify(BwState *state, BwDiag *diag); // the same after reading all; it may forget

// A state keeps what it has decoded. This lets go of it, and so ends the life of the items, terms
// and pairs that the state has given. Values last.
void bw_state_forget(BwState *state);
void bw_state_trim(BwState *state); // the same, but only if that has grown large
void bw_state_use_backing(BwState *state, BwBacking *backing); // for what it decodes from now on

// Beside the graph, a store has numbered tables of three kinds, each kind with numbers of its own.
// Bytes that they give are valid as long as the state, have a NUL after them, and are not aligned.
typedef uint8_t BwTable;
enum { BW_TABLES = 32 }; // of each kind

typedef struct {
    BwTable table;
    bool is_list; // or else it has pairs
} BwExpected;

// Lets idle threads of the caller's pool decode these tables, in this order, while the caller makes
// about `reads` scattered reads in each. A table of more chunks than that is left out, and so is
// what would pass `most_bytes`. No result depends on it. Stop it before the pool ends.
void bw_state_read_ahead(BwState *state, const BwExpected *tables, size_t count, size_t reads,
                         size_t most_bytes);
void bw_state_stop_ahead(BwState *state); // what is decoded stays

// Values: a number to bytes. Empty if absent.
BwStr bw_state_value(BwState *state, BwTable table, uint64_t key);
uint64_t bw_state_value_bytes(BwState *state, BwTable table); // on disk; 0 in format 1
// Sets of pairs. Appends those from `first` to `last`, both included, in order.
void bw_state_pairs(BwState *state, BwTable table, uint64_t first, uint64_t last, BwKeys *pairs);
// Lists: byte strings numbered densely from 1, which are only ever added to. Number 0 gives an
// empty item; one beyond the list counts as damage.
BwStr bw_state_item(BwState *state, BwTable table, uint32_t number);
uint32_t bw_state_item_count(BwState *state, BwTable table);

BwGraph *bw_state_graph(BwState *state); // borrowed

#endif
