/* cli/gate.h: the verdict that becomes the exit status: budgets, and the comparison of runs. */
#ifndef CLI_GATE_H
#define CLI_GATE_H

#include "cli/options.h"

/* Sets *status and, for the `compare` report, result->comparison. Each budget that is exceeded gets
 * a note. Fails where no verdict can be given. Release the result's comparison either way. */
bool gate_judge(const struct gate_options *options, struct result *result, enum exit_status *status,
                struct error *err);
void gate_release(struct result *result);

#endif
