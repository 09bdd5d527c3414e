// What the unit tests share.
#ifndef BW_TESTS_UNIT_H
#define BW_TESTS_UNIT_H

#include "base/table.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

// A test whose `*state` is an arena.
#define ARENA_TEST(test) cmocka_unit_test_setup_teardown(test, open_arena, close_arena)
#define assert_text(found, expected)                                                               \
    assert_string_equal(bw_either(found, "(none)"), bw_either(expected, "(none)"))

static inline int open_arena(void **state) {
    *state = bw_alloc(1, sizeof(BwArena));
    return 0;
}

static inline int close_arena(void **state) {
    bw_arena_free(*state);
    free(*state);
    return 0;
}

// The same sequence on every platform, unlike rand().
static inline uint32_t random_below(uint64_t *seed, size_t bound) {
    return (uint32_t)(bw_mix(++*seed) % bound);
}

#endif
