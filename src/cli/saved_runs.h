/* cli/saved_runs.h: the recordings of each pair, saved as profiles at once: those are small, and
 * need neither the programs nor their JIT maps later. */
#ifndef CLI_SAVED_RUNS_H
#define CLI_SAVED_RUNS_H

#include "cli/plan.h"
#include "record/pairs.h"

struct saved_runs {
    struct plan *plan; /* it gets the readers' notes, and owns the paths */
    struct buffer prefixes[PAIR_SIDES];
    string_list paths[PAIR_SIDES];
    uint64_t token; /* tells these pairs from any others */
};

/* They go where --save says, or else into the directory. Release them either way. */
bool saved_runs_start(struct saved_runs *saved, struct plan *plan, const char *directory,
                      struct error *err);
void saved_runs_release(struct saved_runs *saved);

/* Saves the pair that was last recorded. */
bool saved_runs_add(struct saved_runs *saved, const struct pairs *pairs, struct error *err);

/* Only measures how many of its stacks are broken, on the worse side. */
bool saved_runs_inspect(struct saved_runs *saved, const struct pairs *pairs, double *broken_percent,
                        struct error *err);

#endif
