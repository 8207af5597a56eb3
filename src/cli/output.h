/* cli/output.h: where the result goes. A file is replaced only by a complete result. */
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include "cli/plan.h"

/* All zeros is safe to release. */
struct output {
    struct writer writer;
    struct terminal terminal;
    const char *name;
    char *file, *temporary; /* where a file is to be replaced, or made */
    bool replaces_data;     /* that file is there, and not empty */
};

/* Refuses to replace a file that must be spared, or to send a binary format to a terminal.
 * Release the output after leftovers_end, whether or not anything succeeds. */
bool output_open(struct output *output, const struct plan *plan, const struct target *target,
                 struct error *err);
void output_release(struct output *output);

/* Whether two outputs lead to one file. */
bool outputs_collide(const struct output *a, const struct output *b);

/* Fails if anything so far could not be written. */
bool output_check(const struct output *output, struct error *err);

/* The first does all that is likely to fail, so that several files are replaced or none is. */
bool output_close(struct output *output, const struct plan *plan, struct error *err);
bool output_commit(const struct output *output, struct error *err);

#endif
