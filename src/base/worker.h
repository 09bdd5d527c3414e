// Two stages of work on two cores. The caller fills batches, and a second thread consumes them in
// order. With one batch in all, or one core, the caller's own thread consumes them.
#ifndef BW_BASE_WORKER_H
#define BW_BASE_WORKER_H

#include "base/memory.h"

enum { BW_RELAY_BATCHES = 4 };

typedef struct BwRelay BwRelay;

// Batches are numbered below BW_RELAY_BATCHES, and are used again. The first to fill is 0.
BwRelay *bw_relay_new(void (*consume)(void *context, size_t batch), void *context);
size_t bw_relay_pass(BwRelay *relay); // hands on the current batch, and gives the next to fill
void bw_relay_finish(BwRelay *relay); // hands on the current batch, waits for all, and frees it

#endif
