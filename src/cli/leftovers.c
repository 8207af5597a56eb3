#include "cli/leftovers.h"

#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

#include "base/memory.h"

static _Atomic(const char *) paths[LEFTOVER_KINDS];

void leftover_set(enum leftover kind, const char *path)
{
    paths[kind] = path;
}

void leftover_remove(enum leftover kind)
{
    const char *path = paths[kind];
    if (path)
        (kind == LEFTOVER_DIRECTORY ? rmdir : unlink)(path);
    paths[kind] = NULL;
}

void leftovers_remove(void)
{
    for (int kind = 0; kind < LEFTOVER_KINDS; kind++)
        leftover_remove(kind);
}

static void end_by_signal(int number)
{
    leftovers_remove();
    raise(number);
}

void leftovers_watch_signals(void)
{
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        /* What nohup ignores stays ignored; but `| head` must end us quietly under any parent. */
        struct sigaction before,
            action = {.sa_handler = end_by_signal, .sa_flags = (int)SA_RESETHAND};
        sigaction(endings[i], NULL, &before);
        if (before.sa_handler != SIG_IGN || endings[i] == SIGPIPE)
            sigaction(endings[i], &action, NULL);
    }
}
