#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <sys/mman.h>

// AddressSanitizer sees a block as one allocation, unless it is told which parts are handed out.
// gcc announces it with a macro, and clang as a feature.
#ifndef __has_feature
#define __has_feature(name) 0 // NOLINT(bugprone-reserved-identifier)
#endif
#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
#include <sanitizer/asan_interface.h>
enum { GAP = 8 };
#else
#define ASAN_POISON_MEMORY_REGION(memory, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(memory, size) ((void)0)
enum { GAP = 0 };
#endif

enum {
    FIRST_BLOCK = 8192,
    LARGEST_BLOCK = 1 << 24,
    ALIGNMENT = 8,
    PAGE = 4096,
    HUGE_PAGE = 1 << 21,
    LARGE = 1 << 22
};

struct BwArenaBlock {
    BwArenaBlock *previous;
    size_t size;
    BwBacking *backing;
    char data[];
};

__attribute__((weak)) void bw_out_of_memory(void) {
}

void *bw_must(void *allocated) {
    if (!allocated) {
        bw_out_of_memory();
        fputs("bibweave: out of memory\n", stderr);
        abort();
    }
    return allocated;
}

static size_t product(size_t count, size_t size) {
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes))
        bw_must(NULL);
    return bytes ? bytes : 1;
}

// Large tables are probed at random, and with small pages most of that time goes to finding the
// page.
static void *with_huge_pages(void *memory, size_t size) {
    const size_t offset = (uintptr_t)memory % PAGE;
    if (size >= LARGE)
        madvise((char *)memory - offset, size + offset, MADV_HUGEPAGE);
    return memory;
}

void *bw_alloc(size_t count, size_t size) {
    const size_t bytes = product(count, size);
    return with_huge_pages(bw_must(calloc(1, bytes)), bytes);
}

void *bw_resize(void *memory, size_t count, size_t size) {
    const size_t bytes = product(count, size);
    return with_huge_pages(bw_must(realloc(memory, bytes)), bytes);
}

char *bw_duplicate(const char *text) {
    return bw_must(strdup(text));
}

void *bw_backed_alloc(BwBacking *backing, size_t count, size_t size) {
    return backing ? backing->take(backing, product(count, size)) : bw_alloc(count, size);
}

#ifndef MADV_POPULATE_WRITE
#define MADV_POPULATE_WRITE 23 // since Linux 5.14; an older one refuses it, which does no harm
#endif

void bw_expect_writes(void *memory, size_t size) {
    enum { FEW_PAGES = 16 * PAGE };
    const size_t offset = (uintptr_t)memory % PAGE;
    if (size >= FEW_PAGES)
        madvise((char *)memory - offset, size + offset, MADV_POPULATE_WRITE);
}

void bw_backed_free(BwBacking *backing, void *memory, size_t count, size_t size) {
    if (backing && memory)
        backing->give_back(backing, memory, product(count, size));
    else
        free(memory);
}

static char *take(BwArena *arena, size_t size, size_t alignment) {
    size_t padding = GAP + ((size_t)(-(uintptr_t)arena->next) & ((GAP ? GAP : alignment) - 1));
    if (!arena->next || size + padding > arena->left) {
        const size_t usual =
            BW_MIN(BW_MAX(arena->total, (size_t)FIRST_BLOCK), (size_t)LARGEST_BLOCK);
        const size_t room = BW_MAX(size, usual);
        BwBacking *backing = room > FIRST_BLOCK ? arena->backing : NULL;
        BwArenaBlock *block = backing ? backing->take(backing, sizeof *block + room)
                                      : bw_resize(NULL, 1, sizeof *block + room);
        *block = (BwArenaBlock){arena->blocks, room, backing};
        *arena = (BwArena){block, block->data, room, arena->total + room, arena->backing};
        ASAN_POISON_MEMORY_REGION(block->data, room);
        // What lies before the first huge page would come in small ones.
        padding = room >= LARGE && size <= room - HUGE_PAGE
                      ? (size_t)(-(uintptr_t)block->data) % HUGE_PAGE
                      : 0;
    }
    char *memory = arena->next + padding;
    arena->next = memory + size;
    arena->left -= size + padding;
    ASAN_UNPOISON_MEMORY_REGION(memory, size);
    return memory;
}

void *bw_arena_alloc(BwArena *arena, size_t count, size_t size) {
    const size_t bytes = product(count, size);
    return memset(take(arena, bytes, ALIGNMENT), 0, bytes);
}

void *bw_arena_take(BwArena *arena, size_t size) {
    return take(arena, size, ALIGNMENT);
}

char *bw_arena_copy(BwArena *arena, const void *data, size_t size) {
    char *copy = take(arena, size + 1, 1);
    if (size)
        memcpy(copy, data, size);
    copy[size] = '\0';
    return copy;
}

char *bw_arena_text(BwArena *arena, const char *text) {
    return text ? bw_arena_copy(arena, text, strlen(text)) : NULL;
}

char *bw_arena_format(BwArena *arena, const char *format, ...) {
    char small[256];
    va_list arguments;
    va_start(arguments, format);
    const int written = vsnprintf(small, sizeof small, format, arguments);
    va_end(arguments);
    const size_t size = written > 0 ? (size_t)written : 0;
    if (size < sizeof small)
        return bw_arena_copy(arena, small, size);
    char *text = take(arena, size + 1, 1);
    va_start(arguments, format);
    vsnprintf(text, size + 1, format, arguments);
    va_end(arguments);
    return text;
}

static void free_blocks(BwArenaBlock *block) {
    while (block) {
        BwArenaBlock *previous = block->previous;
        ASAN_UNPOISON_MEMORY_REGION(block->data, block->size);
        bw_backed_free(block->backing, block, 1, sizeof *block + block->size);
        block = previous;
    }
}

void bw_arena_expect_much(BwArena *arena) {
    arena->total = BW_MAX(arena->total, (size_t)2 * LARGE);
}

void bw_arena_clear(BwArena *arena) {
    BwArenaBlock *kept = arena->blocks;
    if (!kept)
        return;
    free_blocks(kept->previous);
    kept->previous = NULL;
    ASAN_POISON_MEMORY_REGION(kept->data, kept->size);
    *arena = (BwArena){kept, kept->data, kept->size, kept->size, arena->backing};
}

void bw_arena_adopt(BwArena *arena, BwArena *other) {
    if (!other->blocks)
        return;
    BwArenaBlock *oldest = other->blocks;
    while (oldest->previous)
        oldest = oldest->previous;
    if (arena->blocks) {
        oldest->previous = arena->blocks->previous;
        arena->blocks->previous = other->blocks;
        arena->total += other->total;
    } else
        *arena = (BwArena){other->blocks, other->next, other->left, other->total, arena->backing};
    *other = (BwArena){.backing = other->backing};
}

void bw_arena_free(BwArena *arena) {
    free_blocks(arena->blocks);
    *arena = (BwArena){.backing = arena->backing};
}

void *bw_vec_grow(BwArena *arena, void *items, size_t count, size_t *capacity, size_t size) {
    *capacity = count < 4 ? 4 : count * 2;
    if (!arena)
        return bw_resize(items, *capacity, size);
    void *grown = take(arena, product(*capacity, size), ALIGNMENT);
    if (count)
        memcpy(grown, items, count * size);
    return grown;
}
