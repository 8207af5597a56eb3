/* cli/output.h: where the result goes. A file is replaced only by a complete result. */
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include "cli/plan.h"

/* All zeros is safe to abandon. */
struct output {
    FILE *stream;
    const char *name;
    char *target, *temporary; /* where a file is being replaced */
};

/* Also tells the writers of the terminal. Refuses to replace an input, or to send a binary format
 * to a terminal. Abandon the output afterwards, whether or not anything succeeds. */
bool output_open(struct output *output, const struct plan *plan, struct options *options,
                 struct error *err);

/* Fails if anything so far could not be written. */
bool output_check(const struct output *output, struct error *err);

/* Flushes, and puts the file in place. */
bool output_commit(struct output *output, struct error *err);
void output_abandon(struct output *output);

#endif
