// A sample of the names cuts their range into buckets, and each bucket is sorted alone.
#include "base/named.h"

#include "base/loop.h"
#include "base/threads.h"

enum { BUCKETS = 128, SAMPLED_PER_BUCKET = 4, FEWEST_TO_SHARE = 8192, GRAIN = 4096 };

typedef struct {
    const BwNamedItem *items;
    BwNamedItem sample[BUCKETS * SAMPLED_PER_BUCKET];
    uint8_t *bucket_of;
    BwNamedItem *sorted;
    size_t starts[BUCKETS + 1];
} Sorting;

static int compare(const void *left, const void *right) {
    const BwNamedItem *a = left;
    const BwNamedItem *b = right;
    const int order = strcmp(a->name, b->name);
    return order ? order : BW_ORDER((uintptr_t)a->item, (uintptr_t)b->item);
}

static void find_buckets(void *context, BwSlice *slice) {
    const Sorting *sorting = context;
    for (size_t i = slice->start; i < slice->end; i++) {
        size_t bucket = 0;
        for (size_t step = BUCKETS / 2; step; step /= 2) {
            const BwNamedItem *bound = &sorting->sample[(bucket + step) * SAMPLED_PER_BUCKET];
            bucket += compare(&sorting->items[i], bound) >= 0 ? step : 0;
        }
        sorting->bucket_of[i] = (uint8_t)bucket;
    }
}

static void sort_bucket(void *context, BwSlice *slice) {
    const Sorting *sorting = context;
    const size_t *start = &sorting->starts[slice->start];
    qsort(sorting->sorted + start[0], start[1] - start[0], sizeof(BwNamedItem), compare);
}

void bw_sort_named(BwNamedItems *items) {
    const size_t count = items->count;
    if (count < FEWEST_TO_SHARE || bw_job_count() == 1) {
        BW_SORT(*items, compare);
        return;
    }
    Sorting sorting = {items->at, .bucket_of = bw_alloc(count, 1),
                       .sorted = bw_resize(NULL, count, sizeof(BwNamedItem))};
    for (size_t i = 0; i < BW_COUNT(sorting.sample); i++)
        sorting.sample[i] = items->at[bw_mix(i) % count];
    qsort(sorting.sample, BW_COUNT(sorting.sample), sizeof(BwNamedItem), compare);
    bw_loop((BwLoop){count, GRAIN, find_buckets, .context = &sorting});
    size_t next[BUCKETS] = {0};
    for (size_t i = 0; i < count; i++)
        sorting.starts[sorting.bucket_of[i] + 1]++;
    for (size_t bucket = 0; bucket < BUCKETS; bucket++) {
        next[bucket] = sorting.starts[bucket];
        sorting.starts[bucket + 1] += next[bucket];
    }
    for (size_t i = 0; i < count; i++)
        sorting.sorted[next[sorting.bucket_of[i]]++] = items->at[i];
    bw_loop((BwLoop){BUCKETS, 1, sort_bucket, .context = &sorting});
    free(sorting.bucket_of);
    free(items->at);
    *items = (BwNamedItems){sorting.sorted, count, count};
}
