#include "unit.h"

#include "base/loop.h"
#include "base/named.h"
#include "base/threads.h"

#include <pthread.h>
#include <stdatomic.h>

static const size_t JOBS[] = {1, 2, 3, 17};

typedef struct {
    pthread_t caller;
    size_t taken;
    atomic_size_t busy;
    atomic_size_t most_busy;
    const char **texts;
} Watch;

static void square_unevenly(void *context, BwSlice *slice) {
    Watch *watch = context;
    const size_t busy = ++watch->busy;
    for (size_t most = watch->most_busy;
         busy > most && !atomic_compare_exchange_weak(&watch->most_busy, &most, busy);) {
    }
    if (bw_mix(slice->start) % 8 == 0)
        sched_yield();
    for (size_t i = slice->start; i < slice->end; i++) {
        BW_PUSH(slice->found, (BwEntry){i, i * i});
        watch->texts[i] = bw_arena_format(slice->arena, "%zu", i);
    }
    watch->busy--;
}

static void take_in_order(void *context, BwSlice *slice) {
    Watch *watch = context;
    assert_true(pthread_equal(watch->caller, pthread_self()));
    assert_int_equal(slice->start, watch->taken);
    watch->taken = slice->end;
}

static void pieces_come_back_in_order_on_no_more_threads_than_allowed(void **state) {
    enum { COUNT = 20011 };
    for (size_t i = 0; i < BW_COUNT(JOBS); i++) {
        BwThreadPool *pool = bw_thread_pool_begin(JOBS[i]);
        Watch watch = {pthread_self(), .texts = bw_arena_alloc(*state, COUNT, sizeof(char *))};
        BwEntries found = {0};
        bw_loop(
            (BwLoop){COUNT, 7, square_unevenly, &watch, take_in_order, &found, .arena = *state});
        bw_thread_pool_end(pool);
        assert_int_equal(found.count, COUNT);
        assert_in_range(watch.most_busy, 1, JOBS[i]);
        for (size_t n = 0; n < COUNT; n++) {
            assert_int_equal(found.at[n].value, n * n);
            assert_int_equal(strtoul(watch.texts[n], NULL, 10), n);
        }
        free(found.at);
    }
}

// Each of the first two waits for the other, so this ends only if they run side by side.
static void meet(void *barrier, BwSlice *slice) {
    if (slice->start < 2)
        pthread_barrier_wait(barrier);
    BW_PUSH(slice->found, (BwEntry){bw_job_count(), 0});
}

static void work_runs_side_by_side_and_starts_no_threads_of_its_own(void **state) {
    (void)state;
    pthread_barrier_t barrier;
    pthread_barrier_init(&barrier, NULL, 2);
    BwThreadPool *pool = bw_thread_pool_begin(2);
    BwEntries found = {0};
    bw_loop((BwLoop){4, 1, meet, &barrier, .found = &found});
    assert_int_equal(bw_job_count(), 2);
    bw_thread_pool_end(pool);
    assert_int_equal(bw_job_count(), 1);
    assert_int_equal(found.count, 4);
    BW_EACH (entry, found)
        assert_int_equal(entry->key, 1);
    free(found.at);
    pthread_barrier_destroy(&barrier);
}

static void names_sort_alike_with_any_number_of_threads(void **state) {
    enum { COUNT = 30000 };
    static const char ITEMS[COUNT];
    for (size_t i = 0; i < BW_COUNT(JOBS); i++) {
        BwThreadPool *pool = bw_thread_pool_begin(JOBS[i]);
        BwNamedItems items = {0};
        uint64_t seed = 0;
        for (size_t n = 0; n < COUNT; n++)
            BW_PUSH(items, (BwNamedItem){bw_arena_format(*state, "n%u", random_below(&seed, 5000)),
                                         ITEMS + n});
        bw_sort_named(&items);
        bw_thread_pool_end(pool);
        assert_int_equal(items.count, COUNT);
        for (size_t n = 1; n < COUNT; n++) {
            const int order = strcmp(items.at[n - 1].name, items.at[n].name);
            assert_true(order < 0 || (!order && items.at[n - 1].item < items.at[n].item));
        }
        free(items.at);
    }
}

static void hashes_that_share_their_highest_bits_sort_stably(void **state) {
    (void)state;
    enum { COUNT = 50000, SHARED_BITS = 40 };
    BwEntries entries = {0};
    uint64_t seed = 0;
    for (size_t n = 0; n < COUNT; n++) {
        const uint64_t high = bw_mix(random_below(&seed, n % 2 ? 40 : COUNT) + 1);
        BW_PUSH(entries, (BwEntry){high ^ bw_mix(random_below(&seed, 300)) >> SHARED_BITS, n});
    }
    bw_sort_entries(&entries);
    for (size_t n = 1; n < COUNT; n++) {
        const BwEntry *entry = &entries.at[n];
        assert_true(entry[-1].key < entry->key ||
                    (entry[-1].key == entry->key && entry[-1].value < entry->value));
    }
    free(entries.at);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ARENA_TEST(pieces_come_back_in_order_on_no_more_threads_than_allowed),
        cmocka_unit_test(work_runs_side_by_side_and_starts_no_threads_of_its_own),
        ARENA_TEST(names_sort_alike_with_any_number_of_threads),
        cmocka_unit_test(hashes_that_share_their_highest_bits_sort_stably),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
