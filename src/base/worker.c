#include "base/worker.h"

#include <locale.h>
#include <pthread.h>
#include <sched.h>

struct BwWorker {
    void (*consume)(void *context, size_t batch);
    void *context;
    locale_t locale; // the caller's: jansson aborts if two threads differ in their decimal point
    pthread_t thread;
    bool has_thread;
    pthread_mutex_t lock; // for what follows
    pthread_cond_t changed;
    size_t passed;
    size_t consumed;
    bool is_finished;
};

BwWorker *bw_worker_new(void (*consume)(void *context, size_t batch), void *context) {
    BwWorker *worker = bw_alloc(1, sizeof *worker);
    worker->consume = consume;
    worker->context = context;
    worker->locale = uselocale(NULL);
    pthread_mutex_init(&worker->lock, NULL);
    pthread_cond_init(&worker->changed, NULL);
    return worker;
}

static void *consume_all(void *context) {
    BwWorker *worker = context;
    uselocale(worker->locale);
    pthread_mutex_lock(&worker->lock);
    for (;;) {
        while (worker->consumed == worker->passed && !worker->is_finished)
            pthread_cond_wait(&worker->changed, &worker->lock);
        if (worker->consumed == worker->passed)
            break;
        const size_t batch = worker->consumed % BW_WORKER_BATCHES;
        pthread_mutex_unlock(&worker->lock);
        worker->consume(worker->context, batch);
        pthread_mutex_lock(&worker->lock);
        worker->consumed++;
        pthread_cond_signal(&worker->changed);
    }
    pthread_mutex_unlock(&worker->lock);
    return NULL;
}

size_t bw_core_count(void) {
    cpu_set_t cores;
    // That fails only on a machine with more cores than the set has room for.
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (size_t)CPU_COUNT(&cores)
                                                           : CPU_SETSIZE;
}

static size_t pass(BwWorker *worker, bool is_last) {
    if (!worker->has_thread) {
        worker->consume(worker->context, worker->passed++ % BW_WORKER_BATCHES);
        return ++worker->consumed % BW_WORKER_BATCHES;
    }
    pthread_mutex_lock(&worker->lock);
    const size_t next = ++worker->passed % BW_WORKER_BATCHES;
    worker->is_finished = is_last;
    pthread_cond_signal(&worker->changed);
    while (worker->passed - worker->consumed == BW_WORKER_BATCHES)
        pthread_cond_wait(&worker->changed, &worker->lock);
    pthread_mutex_unlock(&worker->lock);
    return next;
}

size_t bw_worker_pass(BwWorker *worker) {
    if (!worker->has_thread && !worker->passed)
        worker->has_thread =
            bw_core_count() > 1 && pthread_create(&worker->thread, NULL, consume_all, worker) == 0;
    return pass(worker, false);
}

void bw_worker_finish(BwWorker *worker) {
    pass(worker, true);
    if (worker->has_thread)
        pthread_join(worker->thread, NULL);
    pthread_mutex_destroy(&worker->lock);
    pthread_cond_destroy(&worker->changed);
    free(worker);
}
