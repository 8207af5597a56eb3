/* record/pairs.h: two commands, recorded in pairs under conditions as equal as can be. */
#ifndef RECORD_PAIRS_H
#define RECORD_PAIRS_H

#include "record/perf.h"
#include "record/runner.h"

#define PAIR_SIDES 2 /* before, and after */

extern const char *const pair_side_names[PAIR_SIDES];

struct pair_side {
    const char *command;
    struct runner runner;
    struct buffer recording, log;       /* paths */
    double seconds;                     /* that one execution last had its turn for */
    double all_seconds, waited_seconds; /* of all its turns; the second without using a CPU */
};

struct pairs {
    const struct record_options *options;
    struct pair_side sides[PAIR_SIDES];
    struct perf_settings settings;
    string_list events;
    double deadline;                /* by clock_seconds */
    size_t executions;              /* of each command, in one run */
    size_t recorded;                /* pairs so far, with the warm-up */
    bool shares_core;               /* both are held to one, which changes as they go */
    const struct pair_side *failed; /* whose log tells why its command did */
};

enum pair_result { PAIR_RECORDED, PAIR_CUT_SHORT, PAIR_FAILED };

/* Its files go into the directory. No other thread may be running. End it either way. */
bool pairs_start(struct pairs *pairs, const struct record_options *options,
                 const string_list *events, const char *directory, struct error *err);
void pairs_end(struct pairs *pairs);

/* Each replaces the two recordings. The warm-up comes first, and settles how the rest are made.
 * A pair is cut short by the deadline, or by a signal under stop_watch. */
enum pair_result pairs_warm_up(struct pairs *pairs, struct error *err);
enum pair_result pairs_record(struct pairs *pairs, struct error *err);

/* From the next pair on. Such samples are large, so they are fewer. */
void pairs_use_dwarf(struct pairs *pairs);

#endif
