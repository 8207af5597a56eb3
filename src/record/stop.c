#include "record/stop.h"

#include <signal.h>

#include "base/memory.h"

static const int stop_signals[] = {SIGINT, SIGTERM, SIGHUP};
static struct sigaction actions_before[COUNT_OF(stop_signals)];
static volatile sig_atomic_t stopped_by;

static void ask_to_stop(int number)
{
    stopped_by = number;
}

void stop_watch(void)
{
    struct sigaction stop = {.sa_handler = ask_to_stop, .sa_flags = SA_RESTART};
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++) {
        sigaction(stop_signals[i], NULL, &actions_before[i]);
        if (actions_before[i].sa_handler != SIG_IGN || stop_signals[i] == SIGINT)
            sigaction(stop_signals[i], &stop, NULL);
    }
}

void stop_unwatch(void)
{
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++)
        sigaction(stop_signals[i], &actions_before[i], NULL);
    if (stopped_by && stopped_by != SIGINT)
        raise(stopped_by);
}

int stop_is_asked(void)
{
    return stopped_by;
}
