/* Functions with and without frames, and the ways in which one calls another. Each from_ function
 * makes one call. With -DLIBRARY it is the library that the program needs. */
#include <signal.h>

#include "burn.h"

// NOLINTBEGIN(clang-diagnostic-unknown-attributes): only gcc builds it
#define KEPT __attribute__((noipa))

/* It has a frame, and calls a function that has none. */
#define FRAMED(name)                                                                               \
    KEPT void name(void);                                                                          \
    KEPT void name(void)                                                                           \
    {                                                                                              \
        leaf();                                                                                    \
        STAY();                                                                                    \
    }

#define FROM(name, call)                                                                           \
    KEPT static void from_##name(void)                                                             \
    {                                                                                              \
        call;                                                                                      \
        STAY();                                                                                    \
    }

static volatile int count;

KEPT static void leaf(void)
{
    for (count = 0; count < 20000;)
        count = count + 1;
}

#ifdef LIBRARY

FRAMED(exported)

#else

void exported(void);
void (*volatile pointer)(void);

FRAMED(plain)

__attribute__((used, optimize("omit-frame-pointer"))) KEPT static void passes_on(void)
{
    plain();
    STAY();
}

KEPT static void only_jumps(void)
{
    plain();
}

KEPT static void jumps_to_leaf(void)
{
    leaf();
    leaf();
}

KEPT static void jumps_to_framed(void)
{
    leaf();
    plain();
}

KEPT static void jumps_to_library(void)
{
    leaf();
    exported();
}

KEPT static void jumps_to_pointer(void)
{
    leaf();
    pointer();
}

KEPT static void switches(int way)
{
    leaf();
    // clang-format off
    switch (way) {
    case 0: count = count + 3; break;
    case 1: count = count * 5; break;
    case 2: count = count / 7; break;
    case 3: count = count ^ 9; break;
    case 4: count = count | 2; break;
    case 5: count = count % 6; break;
    default: break;
    }
    // clang-format on
    leaf();
    STAY();
}

static void handler(int number)
{
    (void)number;
    leaf(); // NOLINT(bugprone-signal-handler): nothing else is going on
    STAY();
}

FROM(plain, plain())
FROM(library, exported())
FROM(pointer, pointer())
FROM(only_jumps, only_jumps())
FROM(jumps_to_leaf, jumps_to_leaf())
FROM(jumps_to_framed, jumps_to_framed())
FROM(jumps_to_library, jumps_to_library())
FROM(jumps_to_pointer, jumps_to_pointer())
FROM(switches, switches(count % 6))
FROM(signal, raise(SIGUSR1))

int main(void)
{
    pointer = plain;
    signal(SIGUSR1, handler);
    for (clock_t end = clock() + 10 * BURN_TICKS; clock() < end;) {
        from_plain();
        from_library();
        from_pointer();
        from_only_jumps();
        from_jumps_to_leaf();
        from_jumps_to_framed();
        from_jumps_to_library();
        from_jumps_to_pointer();
        from_switches();
        from_signal();
    }
    return 0;
}

#endif
// NOLINTEND(clang-diagnostic-unknown-attributes)
