// Heap and arena allocation, and growable arrays. No function here returns NULL: when memory runs
// out the process ends.
#ifndef BW_BASE_MEMORY_H
#define BW_BASE_MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define BW_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define BW_MIN(a, b) ((a) < (b) ? (a) : (b))
#define BW_MAX(a, b) ((a) > (b) ? (a) : (b))
#define BW_ORDER(a, b) (((a) > (b)) - ((a) < (b)))
// For the smallest steps of the hottest loops, which the compiler would not inline everywhere.
#define BW_ALWAYS_INLINE static inline __attribute__((always_inline))
#define BW_PRINTF(format_index, first_index)                                                       \
    __attribute__((format(printf, format_index, first_index)))

// The caller frees the results of these with free().
__attribute__((returns_nonnull)) void *bw_alloc(size_t count, size_t size); // zeroed
__attribute__((returns_nonnull)) void *bw_resize(void *memory, size_t count, size_t size);
__attribute__((returns_nonnull)) char *bw_duplicate(const char *text);

// Called on the thread whose allocation failed. It does nothing, unless a program defines its own
// to end in better order than an abort.
void bw_out_of_memory(void);

// Aborts on a NULL from a library's allocating function.
__attribute__((returns_nonnull)) void *bw_must(void *allocated);

// Where large pieces of memory come from, if not simply from the heap. base/spill.h has them.
typedef struct BwBacking BwBacking;
struct BwBacking {
    void *(*take)(BwBacking *backing, size_t size);
    void (*give_back)(BwBacking *backing, void *memory, size_t size);
};

// With a NULL backing these use the heap. The memory is zeroed, and is freed with its own size.
__attribute__((returns_nonnull)) void *bw_backed_alloc(BwBacking *backing, size_t count,
                                                       size_t size);
void bw_backed_free(BwBacking *backing, void *memory, size_t count, size_t size); // takes NULL

// For new memory that will all be written soon. A page that is read first costs two faults, and the
// second interrupts every other thread.
void bw_expect_writes(void *memory, size_t size);

typedef struct BwArenaBlock BwArenaBlock;

// Memory that is freed all at once. A zeroed arena is ready for use.
typedef struct {
    BwArenaBlock *blocks;
    char *next;
    size_t left;
    size_t total;
    BwBacking *backing; // of the blocks to come; it may be set at any time, and outlasts freeing
} BwArena;

__attribute__((returns_nonnull)) void *bw_arena_alloc(BwArena *arena, size_t count,
                                                      size_t size);                // zeroed
__attribute__((returns_nonnull)) void *bw_arena_take(BwArena *arena, size_t size); // not zeroed
__attribute__((returns_nonnull)) char *bw_arena_copy(BwArena *arena, const void *data,
                                                     size_t size); // adds a NUL
char *bw_arena_text(BwArena *arena, const char *text);             // NULL stays NULL
__attribute__((returns_nonnull)) char *bw_arena_format(BwArena *arena, const char *format, ...)
    BW_PRINTF(2, 3);
void bw_arena_expect_much(BwArena *arena);           // its next block will have large pages
void bw_arena_clear(BwArena *arena);                 // keeps one block for reuse
void bw_arena_adopt(BwArena *arena, BwArena *other); // takes over all its memory
void bw_arena_free(BwArena *arena);

// A growable array; zeroed means empty. Grow one either with BW_PUSH (then free `at`) or with
// BW_APPEND (the arena owns it), never with both.
#define BW_VEC(Type)                                                                               \
    struct {                                                                                       \
        Type *at;                                                                                  \
        size_t count;                                                                              \
        size_t capacity;                                                                           \
    }

__attribute__((returns_nonnull)) void *bw_vec_grow(BwArena *arena, void *items, size_t count,
                                                   size_t *capacity, size_t size);

#define BW_APPEND(arena, vec, ...)                                                                 \
    ((void)((vec).count >= (vec).capacity &&                                                       \
            ((vec).at = bw_vec_grow(arena, (void *)(vec).at, (vec).count, &(vec).capacity,         \
                                    sizeof *(vec).at))),                                           \
     (vec).at[(vec).count] = (__VA_ARGS__), (void)(vec).count++)
#define BW_PUSH(vec, ...) BW_APPEND(NULL, vec, __VA_ARGS__)
#define BW_LAST(vec) ((vec).at[(vec).count - 1])
#define BW_EACH(item, vec)                                                                         \
    for (__typeof__(&*(vec).at) item = (vec).at; item && item < (vec).at + (vec).count; item++)
#define BW_SORT(vec, compare)                                                                      \
    ((vec).count > 1 ? qsort((void *)(vec).at, (vec).count, sizeof *(vec).at, compare) : (void)0)

typedef BW_VEC(const char *) BwTexts;
typedef BW_VEC(uint32_t) BwIndexes;
typedef BW_VEC(uint64_t) BwKeys;

#endif
