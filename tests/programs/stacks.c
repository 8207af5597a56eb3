/* Stacks that are known, for unwinding. Tests find lines by the comments that end them. */
#include <signal.h>
#include <stdlib.h>
#include <time.h>

#include "burn.h"

#define INLINED static inline __attribute__((always_inline))

void call_back(void (*function)(void));
int do_nothing(void);

static volatile int recursions = 5;

BURNER(in_callback)
BURNER(at_bottom)
BURNER(in_handler) // NOLINT(bugprone-signal-handler): nothing else is going on
BURNER(under_big_frame)
BURNER(in_aligned_frame)
BURNER(before_exit)

INLINED void inner(void)
{
    BURN(); /* inner's line */
}

INLINED void middle(void)
{
    inner(); /* middle's line */
}

APART static void outer(void)
{
    middle(); /* outer's line */
}

APART static void recurse(int depth) // NOLINT(misc-no-recursion): that is what is tested
{
    if (depth > 1)
        recurse(depth - 1);
    else
        at_bottom();
    STAY();
}

static void handler(int number)
{
    (void)number;
    in_handler();
    STAY();
}

APART static void interrupted(void)
{
    signal(SIGUSR1, handler);
    raise(SIGUSR1);
    STAY();
}

APART static void big_frame(void)
{
    char bytes[40000] = {0}; /* the kernel saves nothing beyond a page that is untouched */
    __asm__ volatile("" ::"r"(bytes) : "memory");
    under_big_frame();
    __asm__ volatile("" ::"r"(bytes) : "memory");
}

/* For this, gcc finds the frame by a DWARF expression. */
APART static void aligned_frame(void)
{
    _Alignas(64) char aligned[64];
    char *sized = __builtin_alloca((size_t)recursions);
    in_aligned_frame();
    __asm__ volatile("" ::"r"(aligned), "r"(sized) : "memory");
}

APART static void through_plt(void)
{
    for (clock_t end = clock() + 3 * BURN_TICKS; clock() < end;)
        for (int i = 0; i < 100000; i++)
            do_nothing();
}

APART static void through_vdso(void)
{
    struct timespec now;
    for (clock_t end = clock() + BURN_TICKS; clock() < end;)
        for (int i = 0; i < 1000; i++)
            clock_gettime(CLOCK_MONOTONIC, &now);
}

APART _Noreturn static void leave(void)
{
    before_exit();
    exit(0);
}

/* Its return address is past its end. */
APART static void ends_in_call(void)
{
    leave();
}

int main(void)
{
    outer(); /* main's line */
    recurse(recursions);
    call_back(in_callback);
    interrupted();
    big_frame();
    aligned_frame();
    through_plt();
    through_vdso();
    ends_in_call();
}
