#include "base/pool.h"

#include <locale.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>

// A stack counts in full against a limit on the data segment, and no step nests deeply.
enum { STACK_BYTES = 2 << 20, BATCHES_PER_JOB = 4, MOST_BATCHES = 64, CACHE_LINES = 128 };

struct BwPool {
    size_t jobs;
    BwPool *outer;
    locale_t locale; // the caller's: jansson aborts if two threads differ in their decimal point
    BW_VEC(pthread_t) helpers;
    bool cannot_grow;
    pthread_mutex_t lock; // for what follows, and for the pipelines' counts and `is_done`
    pthread_cond_t has_work;
    pthread_cond_t has_result;
    BwPipeline *pipelines;
    size_t idle;
    bool is_ending;
};

typedef struct {
    void *batch;
    bool is_done;
} Slot;

// Batches are counted from the first, and each lies in the slot of its count's remainder.
struct BwPipeline {
    BwSteps steps;
    BwPool *pool; // NULL if the caller does all
    BwPipeline *next;
    size_t passed;
    size_t started;
    size_t taken;
    size_t slot_count;
    Slot slots[];
};

static _Thread_local BwPool *current;

static size_t core_count(void) {
    cpu_set_t cores;
    // That fails only on a machine with more cores than the set has room for.
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (size_t)CPU_COUNT(&cores)
                                                           : CPU_SETSIZE;
}

BwPool *bw_pool_begin(size_t jobs) {
    BwPool *pool = bw_alloc(1, sizeof *pool);
    pool->jobs = jobs ? jobs : core_count();
    pool->jobs = BW_MIN(pool->jobs, (size_t)BW_MOST_JOBS);
    pool->outer = current;
    pool->locale = uselocale(NULL);
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->has_work, NULL);
    pthread_cond_init(&pool->has_result, NULL);
    return current = pool;
}

void bw_pool_end(BwPool *pool) {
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

static Slot *slot_of(BwPipeline *pipeline, size_t count) {
    return &pipeline->slots[count % pipeline->slot_count];
}

// With the lock held. False if no batch waits. The newest pipeline goes first, since the older ones
// wait for what it makes.
static bool work_on_one(BwPool *pool) {
    BwPipeline *pipeline = pool->pipelines;
    while (pipeline && pipeline->started == pipeline->passed)
        pipeline = pipeline->next;
    if (!pipeline)
        return false;
    Slot *slot = slot_of(pipeline, pipeline->started++);
    pthread_mutex_unlock(&pool->lock);
    BwPool *own = current;
    current = NULL;
    pipeline->steps.work(pipeline->steps.context, slot->batch);
    current = own;
    pthread_mutex_lock(&pool->lock);
    slot->is_done = true;
    pthread_cond_signal(&pool->has_result);
    return true;
}

static void *help(void *context) {
    BwPool *pool = context;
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
static void add_helper(BwPool *pool) {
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

BwPipeline *bw_pipeline_new(BwSteps steps) {
    const size_t jobs = bw_job_count();
    const size_t slots =
        jobs > 1 ? BW_MAX(BW_MIN(BATCHES_PER_JOB * jobs, (size_t)MOST_BATCHES), jobs + 1) : 1;
    BwPipeline *pipeline = bw_alloc(1, sizeof *pipeline + slots * sizeof(Slot));
    *pipeline = (BwPipeline){steps, jobs > 1 ? current : NULL, .slot_count = slots};
    BwPool *pool = pipeline->pool;
    if (pool) {
        pthread_mutex_lock(&pool->lock);
        pipeline->next = pool->pipelines;
        pool->pipelines = pipeline;
        pthread_mutex_unlock(&pool->lock);
    }
    return pipeline;
}

// Takes the oldest batch if it is done. With `must` it works or waits until that is so.
static bool take_oldest(BwPipeline *pipeline, bool must) {
    BwPool *pool = pipeline->pool;
    Slot *slot = slot_of(pipeline, pipeline->taken);
    pthread_mutex_lock(&pool->lock);
    while (must && !slot->is_done) {
        if (!work_on_one(pool))
            pthread_cond_wait(&pool->has_result, &pool->lock);
    }
    const bool is_done = slot->is_done;
    slot->is_done = false;
    pthread_mutex_unlock(&pool->lock);
    if (is_done) {
        pipeline->steps.take(pipeline->steps.context, slot->batch);
        pipeline->taken++;
    }
    return is_done;
}

void *bw_pipeline_batch(BwPipeline *pipeline) {
    if (pipeline->passed - pipeline->taken == pipeline->slot_count)
        take_oldest(pipeline, true);
    Slot *slot = slot_of(pipeline, pipeline->passed);
    // The room after it keeps two threads from writing to one cache line.
    if (!slot->batch)
        slot->batch = bw_alloc(1, pipeline->steps.size + CACHE_LINES);
    return slot->batch;
}

void bw_pipeline_pass(BwPipeline *pipeline) {
    BwPool *pool = pipeline->pool;
    void *batch = bw_pipeline_batch(pipeline);
    if (!pool) {
        pipeline->steps.work(pipeline->steps.context, batch);
        pipeline->steps.take(pipeline->steps.context, batch);
        return;
    }
    pthread_mutex_lock(&pool->lock);
    const size_t waiting = ++pipeline->passed - pipeline->started;
    // One batch may be all that there is, and is not worth a new thread.
    const bool lacks_helper = waiting > pool->idle + 1;
    pthread_mutex_unlock(&pool->lock);
    pthread_cond_signal(&pool->has_work);
    if (lacks_helper && !pool->cannot_grow && pool->helpers.count + 1 < pool->jobs)
        add_helper(pool);
    while (pipeline->taken < pipeline->passed && take_oldest(pipeline, false)) {
    }
}

void bw_pipeline_drain(BwPipeline *pipeline) {
    while (pipeline->taken < pipeline->passed)
        take_oldest(pipeline, true);
}

void bw_pipeline_free(BwPipeline *pipeline) {
    bw_pipeline_drain(pipeline);
    BwPool *pool = pipeline->pool;
    if (pool) {
        pthread_mutex_lock(&pool->lock);
        BwPipeline **link = &pool->pipelines;
        while (*link != pipeline)
            link = &(*link)->next;
        *link = pipeline->next;
        pthread_mutex_unlock(&pool->lock);
    }
    for (size_t i = 0; i < pipeline->slot_count && pipeline->slots[i].batch; i++) {
        pipeline->steps.end(pipeline->steps.context, pipeline->slots[i].batch);
        free(pipeline->slots[i].batch);
    }
    free(pipeline);
}
