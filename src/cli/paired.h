/* cli/paired.h: --before and --after: pairs are recorded and saved until the verdict is sure. */
#ifndef CLI_PAIRED_H
#define CLI_PAIRED_H

#include "cli/plan.h"

/* Makes the saved runs the plan's inputs; there are none if not even one pair was finished.
 * `directory` is for the files that need not be kept. */
bool record_pairs(struct plan *plan, const char *directory, struct error *err);

#endif
