#include "formats/common/json_ahead.h"

#include "base/worker.h"
#include "formats/common/json_plain.h"

#include <stdatomic.h>

enum { SLAB_BYTES = 4 << 20, ALIGNMENT = _Alignof(max_align_t), CACHE_LINE = 64 };

typedef struct {
    char *memory;
    size_t used;
    BwArena overflow;
    BwBuffer scratch;
    char apart[CACHE_LINE]; // from what the other thread writes
} Slab;

typedef struct {
    BwStr text;
    json_t *value;
    atomic_bool is_parsed;
} Job;

struct BwJsonAhead {
    Slab slabs[2]; // one for each thread
    BwBuffer text;
    Job *jobs;
    size_t count;
    size_t taken;
    atomic_size_t claimed; // both threads parse the first job that neither has begun
    BwWorker *worker;      // NULL while the second thread does not run
};

// jansson's allocator takes no context. This is set only during our own parsing, so
// every other use of jansson in the program gets malloc and free, as it did without us.
static _Thread_local Slab *current_slab;

static void *allocate(size_t size) {
    Slab *slab = current_slab;
    if (!slab) {
        // jansson would take a failure for a fault of the text.
        void *memory = malloc(size);
        if (!memory)
            bw_out_of_memory();
        return memory;
    }
    if (size > SLAB_BYTES - slab->used)
        return bw_arena_alloc(&slab->overflow, size, 1);
    void *memory = slab->memory + slab->used;
    slab->used += (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    return memory;
}

static void release(void *memory) {
    if (!current_slab)
        free(memory);
}

static bool jansson_uses(json_malloc_t allocator, json_free_t releaser) {
    json_malloc_t its_allocator = NULL;
    json_free_t its_releaser = NULL;
    json_get_alloc_funcs(&its_allocator, &its_releaser);
    return its_allocator == allocator && its_releaser == releaser;
}

// Before main, when no other thread can be inside jansson.
__attribute__((constructor)) static void install_allocator(void) {
    if (jansson_uses(malloc, free))
        json_set_alloc_funcs(allocate, release);
}

static bool parse_one(BwJsonAhead *ahead, Slab *slab) {
    const size_t index = atomic_fetch_add(&ahead->claimed, 1);
    if (index >= ahead->count)
        return false;
    Job *job = &ahead->jobs[index];
    current_slab = slab;
    job->value = bw_json_parse_plain(job->text, &slab->scratch);
    if (!job->value)
        job->value = json_loadb(job->text.data, job->text.size, BW_JSON_FLAGS, NULL);
    current_slab = NULL;
    atomic_store(&job->is_parsed, true);
    return true;
}

static void parse_all(void *context, size_t batch) {
    BwJsonAhead *ahead = context;
    (void)batch;
    while (parse_one(ahead, &ahead->slabs[1])) {
    }
}

static void await_thread(BwJsonAhead *ahead) {
    if (ahead->worker)
        bw_worker_finish(ahead->worker);
    ahead->worker = NULL;
}

static void drop_jobs(BwJsonAhead *ahead) {
    atomic_store(&ahead->claimed, ahead->count);
    await_thread(ahead);
    free(ahead->jobs);
    ahead->jobs = NULL;
    ahead->count = ahead->taken = 0;
    atomic_store(&ahead->claimed, 0);
    for (size_t i = 0; i < BW_COUNT(ahead->slabs); i++) {
        ahead->slabs[i].used = 0;
        bw_arena_clear(&ahead->slabs[i].overflow);
    }
}

BwJsonAhead *bw_json_ahead_new(void) {
    if (!jansson_uses(allocate, release))
        return NULL;
    BwJsonAhead *ahead = bw_alloc(1, sizeof *ahead);
    for (size_t i = 0; i < BW_COUNT(ahead->slabs); i++)
        ahead->slabs[i].memory = bw_resize(NULL, SLAB_BYTES, 1);
    return ahead;
}

void bw_json_ahead_fill(BwJsonAhead *ahead, BwStr text, const BwStr *objects, size_t count) {
    drop_jobs(ahead);
    ahead->text.size = 0;
    bw_put_str(&ahead->text, text);
    bw_buffer_text(&ahead->text);
    ahead->jobs = bw_alloc(count, sizeof(Job));
    ahead->count = count;
    for (size_t i = 0; i < count; i++)
        ahead->jobs[i].text =
            (BwStr){ahead->text.data + (objects[i].data - text.data), objects[i].size};
    if (count > 1) {
        ahead->worker = bw_worker_new(parse_all, ahead);
        bw_worker_pass(ahead->worker);
    }
}

size_t bw_json_ahead_left(const BwJsonAhead *ahead) {
    return ahead->count - ahead->taken;
}

size_t bw_json_ahead_take(BwJsonAhead *ahead, BwStr text, json_t **value) {
    Job *job = bw_json_ahead_left(ahead) ? &ahead->jobs[ahead->taken] : NULL;
    *value = NULL;
    if (!job || !bw_str_equal((BwStr){text.data, BW_MIN(text.size, job->text.size)}, job->text)) {
        drop_jobs(ahead);
        return 0;
    }
    while (!atomic_load(&job->is_parsed)) {
        if (!parse_one(ahead, &ahead->slabs[0]))
            await_thread(ahead);
    }
    ahead->taken++;
    *value = job->value;
    return job->text.size;
}

void bw_json_ahead_free(BwJsonAhead *ahead) {
    if (!ahead)
        return;
    drop_jobs(ahead);
    for (size_t i = 0; i < BW_COUNT(ahead->slabs); i++) {
        free(ahead->slabs[i].memory);
        free(ahead->slabs[i].scratch.data);
        bw_arena_free(&ahead->slabs[i].overflow);
    }
    free(ahead->text.data);
    free(ahead);
}
