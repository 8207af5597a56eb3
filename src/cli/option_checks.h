/* cli/option_checks.h: options that contradict each other, or would do nothing. */
#ifndef CLI_OPTION_CHECKS_H
#define CLI_OPTION_CHECKS_H

#include "cli/plan.h"

/* An idle option is an error where that could leave a gate green, and otherwise a plan's note. */
bool check_options(struct plan *plan, struct error *err);

/* The options that record, which can be checked before there is a plan. */
bool check_recording(const struct options *options, struct error *err);

#endif
