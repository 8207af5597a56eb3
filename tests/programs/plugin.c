/* A library for family.c and stacks.c. Each copy is built with its own name for the function. */
#include "burn.h"

#ifndef IN_PLUGIN
#define IN_PLUGIN in_plugin
#endif

BURNER(IN_PLUGIN)

void (*const entry)(void) = IN_PLUGIN;

void call_back(void (*function)(void));
int do_nothing(void);

void call_back(void (*function)(void))
{
    function();
    STAY();
}

int do_nothing(void)
{
    return 0;
}
