/* cli/input_checks.h: whether the inputs can answer the question, and if not, why. */
#ifndef CLI_INPUT_CHECKS_H
#define CLI_INPUT_CHECKS_H

#include "cli/plan.h"

/* Fails on the first of that many inputs that is no profile, or is a run with no samples. */
bool check_inputs(const struct profile *profile, size_t count, const struct plan *plan,
                  struct error *err);

/* Fails unless the view's events have samples, with the fields that the options need, and the
 * filters leave some of them. */
bool check_samples(const struct view *view, const struct plan *plan, struct error *err);

/* Fails where --exclude has left none, or they weigh nothing. */
bool check_amount(struct amount all, const char *whose, struct error *err);

/* Fails if a symbol names a file. With a view, only a symbol that matches nothing counts. */
bool check_forgotten_input(const string_list *symbols, const struct view *view, struct error *err);

#endif
