/* Work for the programs that tests record. */
#ifndef TESTS_PROGRAMS_BURN_H
#define TESTS_PROGRAMS_BURN_H

#include <time.h>

#define BURN_TICKS (CLOCKS_PER_SEC / 25)
#define APART __attribute__((noinline))

/* After a call, so that it is not made a jump. */
#define STAY() __asm__ volatile("" ::: "memory")

/* 40 ms of processor time, nearly all in the caller's own code and on the caller's line. */
#define BURN()                                                                                     \
    for (clock_t end = clock() + BURN_TICKS; clock() < end;)                                       \
        for (volatile int i = 0; i < 200000; i = i + 1)                                            \
    STAY()

/* Each has a constant of its own, or the compiler would merge them. */
#define BURNER(name)                                                                               \
    APART static void name(void)                                                                   \
    {                                                                                              \
        __asm__ volatile("" ::"r"(__LINE__));                                                      \
        BURN();                                                                                    \
    }

#endif
