/* cli/run.h: the stages in order: record, read, ask, judge, write. */
#ifndef CLI_RUN_H
#define CLI_RUN_H

#include "cli/plan.h"

/* Prints the notes, and any error. */
enum exit_status run_plan(struct plan *plan);

#endif
