/* tests/unit/check.h: cmocka, and seeded random numbers. */
#ifndef TESTS_UNIT_CHECK_H
#define TESTS_UNIT_CHECK_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

#undef fail /* cmocka has its own */
#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

/* From 0 to below `limit`, by SplitMix64. */
static inline uint64_t draw(uint64_t *seed, uint64_t limit)
{
    uint64_t mixed = *seed += 0x9e3779b97f4a7c15u;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9u;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111ebu;
    return (mixed ^ mixed >> 31) % limit;
}

static inline double draw_normal(uint64_t *state)
{
    double first = ((double)draw(state, UINT32_MAX) + 0.5) / UINT32_MAX;
    return sqrt(-2 * log(first)) * cos(2 * M_PI * (double)draw(state, UINT32_MAX) / UINT32_MAX);
}

#endif
