/* analyze/runs/moves.h: tells new work from cost that only moved to another name.
 *
 * A rename, inlining, and threads that share out their work all change a sample's frames, but not
 * the work that is done. Each makes a call come or go. So the cost of a stack is counted at its
 * home: the innermost function that every run reaches by the same call. New work makes homes grow,
 * and moved cost does not. */
#ifndef ANALYZE_RUNS_MOVES_H
#define ANALYZE_RUNS_MOVES_H

#include "analyze/runs/suspects.h"

#define ERRORS_OF_MOVE 2 /* by which homes must fall short of a gain, for it to be a move */

struct moves;

/* The noise must outlive it. `least_weight` is as for table_of. */
struct moves *moves_new(const struct noise *noise, double least_weight);
void moves_free(struct moves *moves); /* NULL is fine */

/* The part of a suspect's gain that its homes gained too: 1 for new work, and 0 for a move. */
struct novelty {
    double share, error;
};

struct novelty moves_novelty(const struct moves *moves, const struct suspect *suspect,
                             enum side side);

#endif
