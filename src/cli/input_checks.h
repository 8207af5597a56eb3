/* cli/input_checks.h: whether the inputs can answer the question, and if not, why. */
#ifndef CLI_INPUT_CHECKS_H
#define CLI_INPUT_CHECKS_H

#include "cli/plan.h"

/* Once all is read: fails unless there are samples, with the fields that the options need. */
bool check_inputs(const struct profile *profile, const struct plan *plan,
                  const struct options *options, struct error *err);

/* Once the view is complete. */
bool check_view(const struct view *view, struct error *err);

/* Fails if a symbol names a file. With a view, only a symbol that matches nothing counts. */
bool check_forgotten_input(const string_list *symbols, const struct view *view, struct error *err);

#endif
