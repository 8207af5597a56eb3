/* Two functions that stay apart, one of which has a third inlined. */
#include "burn.h"

__attribute__((always_inline)) static inline void in_inlined(void)
{
    BURN(); // the inner line
}

APART static void in_outer(void)
{
    in_inlined();
}

BURNER(in_other)

int main(void)
{
    in_outer();
    in_other();
    return 0;
}
