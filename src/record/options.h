/* record/options.h: what to record, and how. */
#ifndef RECORD_OPTIONS_H
#define RECORD_OPTIONS_H

#include "profile/profile.h"

enum call_graph { CALL_GRAPH_AUTO, CALL_GRAPH_FP, CALL_GRAPH_DWARF };

/* Each number is 0 where it was not given. */
struct record_options {
    const char *const *command; /* ends in NULL; NULL without --run */
    size_t process;             /* to attach to */
    enum call_graph call_graph;
    size_t frequency;
    double seconds;
    const char *save;

    const char *before, *after; /* shell commands, to record in pairs */
    bool together;
    double max_seconds;
};

#endif
