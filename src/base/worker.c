#include "base/worker.h"

#include <locale.h>
#include <pthread.h>
#include <sched.h>

struct BwRelay {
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

BwRelay *bw_relay_new(void (*consume)(void *context, size_t batch), void *context) {
    BwRelay *relay = bw_alloc(1, sizeof *relay);
    relay->consume = consume;
    relay->context = context;
    relay->locale = uselocale(NULL);
    pthread_mutex_init(&relay->lock, NULL);
    pthread_cond_init(&relay->changed, NULL);
    return relay;
}

static void *consume_all(void *context) {
    BwRelay *relay = context;
    uselocale(relay->locale);
    pthread_mutex_lock(&relay->lock);
    for (;;) {
        while (relay->consumed == relay->passed && !relay->is_finished)
            pthread_cond_wait(&relay->changed, &relay->lock);
        if (relay->consumed == relay->passed)
            break;
        const size_t batch = relay->consumed % BW_RELAY_BATCHES;
        pthread_mutex_unlock(&relay->lock);
        relay->consume(relay->context, batch);
        pthread_mutex_lock(&relay->lock);
        relay->consumed++;
        pthread_cond_signal(&relay->changed);
    }
    pthread_mutex_unlock(&relay->lock);
    return NULL;
}

static bool has_spare_core(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) != 0 || CPU_COUNT(&cores) > 1;
}

static size_t pass(BwRelay *relay, bool is_last) {
    if (!relay->has_thread) {
        relay->consume(relay->context, relay->passed++ % BW_RELAY_BATCHES);
        return ++relay->consumed % BW_RELAY_BATCHES;
    }
    pthread_mutex_lock(&relay->lock);
    const size_t next = ++relay->passed % BW_RELAY_BATCHES;
    relay->is_finished = is_last;
    pthread_cond_signal(&relay->changed);
    while (relay->passed - relay->consumed == BW_RELAY_BATCHES)
        pthread_cond_wait(&relay->changed, &relay->lock);
    pthread_mutex_unlock(&relay->lock);
    return next;
}

size_t bw_relay_pass(BwRelay *relay) {
    if (!relay->has_thread && !relay->passed)
        relay->has_thread =
            has_spare_core() && pthread_create(&relay->thread, NULL, consume_all, relay) == 0;
    return pass(relay, false);
}

void bw_relay_finish(BwRelay *relay) {
    pass(relay, true);
    if (relay->has_thread)
        pthread_join(relay->thread, NULL);
    pthread_mutex_destroy(&relay->lock);
    pthread_cond_destroy(&relay->changed);
    free(relay);
}
