// Work on several cores, with results that do not depend on how many there are.
//
// A pool belongs to the thread that began it, as a locale does. That thread fills batches, any
// thread of the pool works on them, and the first takes the results in the order of filling. So
// all that depends on order stays with one thread. A thread without a pool does each step itself.
#ifndef BW_BASE_THREADS_H
#define BW_BASE_THREADS_H

#include "base/str.h"

enum { BW_MOST_JOBS = 256 };

// The number that a user typed, or 0 for any other text. Takes NULL.
static inline size_t bw_jobs_of(const char *text) {
    return bw_str_is_digits(bw_str(text)) ? strtoul(text, NULL, 10) : 0;
}

typedef struct BwThreadPool BwThreadPool;

// `jobs` counts the caller's thread, and 0 is one for each core. The others start when there is
// work for them.
BwThreadPool *bw_thread_pool_begin(size_t jobs);
void bw_thread_pool_end(BwThreadPool *pool); // after its conveyors; takes NULL
size_t bw_job_count(void);                   // of the caller's pool, or 1

// A batch is `size` bytes, zeroed at first, and is used again and again.
typedef struct {
    size_t size;
    void (*work)(void *context, void *batch); // on any thread, beside other calls of it
    void (*take)(void *context, void *batch); // on the caller's, in order
    void (*end)(void *context, void *batch);  // frees what the batch holds
    void *context;
} BwSteps;

typedef struct BwConveyor BwConveyor;

BwConveyor *bw_conveyor_new(BwSteps steps);
// The batch to fill; it is the same until it is passed. These three may take earlier ones.
void *bw_conveyor_batch(BwConveyor *conveyor);
void bw_conveyor_pass(BwConveyor *conveyor);
void bw_conveyor_drain(BwConveyor *conveyor); // takes all that were passed
void bw_conveyor_free(BwConveyor *conveyor);  // drains it first

#endif
