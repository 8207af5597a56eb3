/* cli/run.h: the stages in their order: read, select, analyze and write. */
#ifndef CLI_RUN_H
#define CLI_RUN_H

#include "cli/plan.h"

/* Prints the result and the notes; an error is left for the caller. */
bool run_plan(struct plan *plan, struct options *options, enum exit_status *status,
              struct error *err);

#endif
