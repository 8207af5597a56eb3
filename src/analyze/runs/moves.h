/* analyze/runs/moves.h: clears suspects whose weight only moved to them from somewhere else.
 *
 * A JIT inlines differently in each run, a compiler in each build, and threads share out their work
 * by chance. All of these change the frames of a sample, but not the work that is done.
 * In steady runs, a suspect is cleared by evidence that weight moved. In restless ones, where much
 * moves between runs of the same side, it is cleared unless there is evidence that none did. */
#ifndef ANALYZE_RUNS_MOVES_H
#define ANALYZE_RUNS_MOVES_H

#include "analyze/runs/gains.h"
#include "analyze/runs/suspects.h"

struct move_test {
    const struct noise_model *noise;
    const struct estimate *self; /* by function */
    struct gains *scratch;
    bool is_restless;
};

struct move_test move_test_of(const struct noise_model *noise, const struct estimate *self,
                              struct gains *scratch);

/* For suspects by self weight: settles those that gained what their callers or callees lost. */
void clear_moved_code(const struct move_test *test, struct suspects *suspects);

/* For suspects by inclusive weight: settles those whose callees, over all their callers, did not
 * gain with them. */
void clear_moved_calls(const struct move_test *test, struct suspects *suspects);

#endif
