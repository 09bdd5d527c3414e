// What one transaction changes in a store. It is gathered in memory or a spill, and written by the
// commit. Reading through a change gives its base with the change applied.
#ifndef BW_DISK_CHANGE_H
#define BW_DISK_CHANGE_H

#include "disk/disk.h"

typedef struct BwChange BwChange;

// It borrows `base`. With NULL it starts from nothing, and its commit replaces all that the store
// held by a new, compact file.
BwChange *bw_change_new(BwState *base);
void bw_change_use_spill(BwChange *change, BwSpill *spill); // before anything is changed
void bw_change_free(BwChange *change);                      // takes NULL

// A change copies the bytes that it is given. Those that it gives last as long as it and its base.
void bw_change_set(BwChange *change, BwTable table, uint64_t key, BwStr value); // empty removes it
BwStr bw_change_value(BwChange *change, BwTable table, uint64_t key);

// A set becomes its base, less what was dropped, and with what was put: in whatever order they were
// called, a put wins. Either may repeat, or change nothing. Reading after writing sorts what is
// pending, so write in batches.
void bw_change_put(BwChange *change, BwTable table, uint64_t pair);
void bw_change_drop(BwChange *change, BwTable table, uint64_t pair);
void bw_change_pairs(BwChange *change, BwTable table, uint64_t first, uint64_t last, BwKeys *pairs);

// A list is filled by one of these two. Interning gives an equal item's number if there is one.
uint32_t bw_change_intern(BwChange *change, BwTable table, BwStr item);
// Interns `count` items, none empty, which `pack` appends to a buffer on any thread. The caller
// frees their numbers.
BwKeys bw_change_intern_all(BwChange *change, BwTable table, size_t count,
                            void (*pack)(const void *context, size_t index, BwBuffer *out),
                            const void *context);
uint32_t bw_change_append(BwChange *change, BwTable table, BwStr item);
// Says that no more will be interned, which frees the memory for finding equal items.
void bw_change_close_list(BwChange *change, BwTable table);
BwStr bw_change_item(BwChange *change, BwTable table, uint32_t number);
uint32_t bw_change_item_count(BwChange *change, BwTable table);

// A store counts how often each triple was added, and its graph has those that count above zero.
// The two graphs must never have been viewed, so that they still hold their repeats; the change
// takes them over. Only a change without a base takes one that has spilled, and it drops nothing.
// Call it at most once. False if a triple is dropped more often than it was added, and then the
// commit fails too. Either graph may be NULL.
bool bw_change_triples(BwChange *change, BwMemoryGraph *added, BwMemoryGraph *dropped);

// The triples that are new to the store after that call, with its ids. Only their pairs by object
// can be read. It lasts as long as the change.
BwGraph *bw_change_additions(BwChange *change);

// Writes all of it durably, or after an error nothing. Its base has today's format. Afterwards the
// change and its base may only be freed.
bool bw_disk_commit(BwDisk *disk, BwChange *change, BwDiag *diag);

#endif
