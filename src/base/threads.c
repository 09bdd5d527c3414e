#include "base/threads.h"

#include <locale.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>

// A stack counts in full against a limit on the data segment, and no step nests deeply.
enum { STACK_BYTES = 2 << 20, BATCHES_PER_JOB = 4, MOST_BATCHES = 64, CACHE_LINES = 128 };

struct BwThreadPool {
    size_t jobs;
    BwThreadPool *outer;
    locale_t locale; // the caller's: jansson aborts if two threads differ in their decimal point
    BW_VEC(pthread_t) helpers;
    bool cannot_grow;
    pthread_mutex_t lock; // for what follows, and for the conveyors' counts and `is_done`
    pthread_cond_t has_work;
    pthread_cond_t has_result;
    BwConveyor *conveyors;
    size_t idle;
    bool is_ending;
};

typedef struct {
    void *batch;
    bool is_done;
} Slot;

// Batches are counted from the first, and each lies in the slot of its count's remainder.
struct BwConveyor {
    BwSteps steps;
    BwThreadPool *pool; // NULL if the caller does all
    BwConveyor *next;
    size_t passed;
    size_t started;
    size_t taken;
    size_t slot_count;
    Slot slots[];
};

static _Thread_local BwThreadPool *current;

static size_t core_count(void) {
    cpu_set_t cores;
    // That fails only on a machine with more cores than the set has room for.
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (size_t)CPU_COUNT(&cores)
                                                           : CPU_SETSIZE;
}

BwThreadPool *bw_thread_pool_begin(size_t jobs) {
    BwThreadPool *pool = bw_alloc(1, sizeof *pool);
    pool->jobs = jobs ? jobs : core_count();
    pool->jobs = BW_MIN(pool->jobs, (size_t)BW_MOST_JOBS);
    pool->outer = current;
    pool->locale = uselocale(NULL);
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->has_work, NULL);
    pthread_cond_init(&pool->has_result, NULL);
    return current = pool;
}

void bw_thread_pool_end(BwThreadPool *pool) {
    if (!pool)
        return;
    pthread_mutex_lock(&pool->lock);
    pool->is_ending = true;
    pthread_cond_broadcast(&pool->has_work);
    pthread_mutex_unlock(&pool->lock);
    BW_EACH (helper, pool->helpers)
        pthread_join(*helper, NULL);
    pthread_mutex_destroy(&pool->lock);
    pthread_cond_destroy(&pool->has_work);
    pthread_cond_destroy(&pool->has_result);
    current = pool->outer;
    free(pool->helpers.at);
    free(pool);
}

size_t bw_job_count(void) {
    return current ? current->jobs : 1;
}

static Slot *slot_of(BwConveyor *conveyor, size_t count) {
    return &conveyor->slots[count % conveyor->slot_count];
}

// With the lock held. False if no batch waits. The newest conveyor goes first, since the older ones
// wait for what it makes.
static bool work_on_one(BwThreadPool *pool) {
    BwConveyor *conveyor = pool->conveyors;
    while (conveyor && conveyor->started == conveyor->passed)
        conveyor = conveyor->next;
    if (!conveyor)
        return false;
    Slot *slot = slot_of(conveyor, conveyor->started++);
    pthread_mutex_unlock(&pool->lock);
    BwThreadPool *own = current;
    current = NULL;
    conveyor->steps.work(conveyor->steps.context, slot->batch);
    current = own;
    pthread_mutex_lock(&pool->lock);
    slot->is_done = true;
    pthread_cond_signal(&pool->has_result);
    return true;
}

static void *help(void *context) {
    BwThreadPool *pool = context;
    uselocale(pool->locale);
    pthread_mutex_lock(&pool->lock);
    while (!pool->is_ending) {
        if (work_on_one(pool))
            continue;
        pool->idle++;
        pthread_cond_wait(&pool->has_work, &pool->lock);
        pool->idle--;
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

// Signals from outside stay with the threads of the program. If a helper cannot start, the others
// do its share.
static void add_helper(BwThreadPool *pool) {
    sigset_t blocked;
    sigset_t before;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGSEGV);
    sigdelset(&blocked, SIGBUS);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    pthread_t thread;
    pool->cannot_grow = pthread_create(&thread, &attributes, help, pool) != 0;
    if (!pool->cannot_grow)
        BW_PUSH(pool->helpers, thread);
    pthread_attr_destroy(&attributes);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

BwConveyor *bw_conveyor_new(BwSteps steps) {
    const size_t jobs = bw_job_count();
    const size_t slots =
        jobs > 1 ? BW_MAX(BW_MIN(BATCHES_PER_JOB * jobs, (size_t)MOST_BATCHES), jobs + 1) : 1;
    BwConveyor *conveyor = bw_alloc(1, sizeof *conveyor + slots * sizeof(Slot));
    *conveyor = (BwConveyor){steps, jobs > 1 ? current : NULL, .slot_count = slots};
    BwThreadPool *pool = conveyor->pool;
    if (pool) {
        pthread_mutex_lock(&pool->lock);
        conveyor->next = pool->conveyors;
        pool->conveyors = conveyor;
        pthread_mutex_unlock(&pool->lock);
    }
    return conveyor;
}

// Takes the oldest batch if it is done. With `must` it works or waits until that is so.
static bool take_oldest(BwConveyor *conveyor, bool must) {
    BwThreadPool *pool = conveyor->pool;
    Slot *slot = slot_of(conveyor, conveyor->taken);
    pthread_mutex_lock(&pool->lock);
    while (must && !slot->is_done) {
        if (!work_on_one(pool))
            pthread_cond_wait(&pool->has_result, &pool->lock);
    }
    const bool is_done = slot->is_done;
    slot->is_done = false;
    pthread_mutex_unlock(&pool->lock);
    if (is_done) {
        conveyor->steps.take(conveyor->steps.context, slot->batch);
        conveyor->taken++;
    }
    return is_done;
}

void *bw_conveyor_batch(BwConveyor *conveyor) {
    if (conveyor->passed - conveyor->taken == conveyor->slot_count)
        take_oldest(conveyor, true);
    Slot *slot = slot_of(conveyor, conveyor->passed);
    // The room after it keeps two threads from writing to one cache line.
    if (!slot->batch)
        slot->batch = bw_alloc(1, conveyor->steps.size + CACHE_LINES);
    return slot->batch;
}

void bw_conveyor_pass(BwConveyor *conveyor) {
    BwThreadPool *pool = conveyor->pool;
    void *batch = bw_conveyor_batch(conveyor);
    if (!pool) {
        conveyor->steps.work(conveyor->steps.context, batch);
        conveyor->steps.take(conveyor->steps.context, batch);
        return;
    }
    pthread_mutex_lock(&pool->lock);
    const size_t waiting = ++conveyor->passed - conveyor->started;
    // One batch may be all that there is, and is not worth a new thread.
    const bool lacks_helper = waiting > pool->idle + 1;
    pthread_mutex_unlock(&pool->lock);
    pthread_cond_signal(&pool->has_work);
    if (lacks_helper && !pool->cannot_grow && pool->helpers.count + 1 < pool->jobs)
        add_helper(pool);
    while (conveyor->taken < conveyor->passed && take_oldest(conveyor, false)) {
    }
}

void bw_conveyor_drain(BwConveyor *conveyor) {
    while (conveyor->taken < conveyor->passed)
        take_oldest(conveyor, true);
}

void bw_conveyor_free(BwConveyor *conveyor) {
    bw_conveyor_drain(conveyor);
    BwThreadPool *pool = conveyor->pool;
    if (pool) {
        pthread_mutex_lock(&pool->lock);
        BwConveyor **link = &pool->conveyors;
        while (*link != conveyor)
            link = &(*link)->next;
        *link = conveyor->next;
        pthread_mutex_unlock(&pool->lock);
    }
    for (size_t i = 0; i < conveyor->slot_count && conveyor->slots[i].batch; i++) {
        conveyor->steps.end(conveyor->steps.context, conveyor->slots[i].batch);
        free(conveyor->slots[i].batch);
    }
    free(conveyor);
}
