// Two stages of work on two cores. The caller fills batches, and a second thread consumes them in
// order. With one batch in all, or one core, the caller's own thread consumes them.
#ifndef BW_BASE_WORKER_H
#define BW_BASE_WORKER_H

#include "base/memory.h"

size_t bw_core_count(void); // those that this process may run on

enum { BW_WORKER_BATCHES = 4 };

typedef struct BwWorker BwWorker;

// Batches are numbered below BW_WORKER_BATCHES, and are used again. The first to fill is 0.
BwWorker *bw_worker_new(void (*consume)(void *context, size_t batch), void *context);
size_t bw_worker_pass(BwWorker *worker); // hands on the current batch, and gives the next to fill
void bw_worker_finish(BwWorker *worker); // hands on the current batch, waits for all, and frees it

#endif
