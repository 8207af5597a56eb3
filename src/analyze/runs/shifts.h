/* analyze/runs/shifts.h: where a series of numbers steps or creeps from one level to another.
 * These are only places worth a comparison, which then decides. */
#ifndef ANALYZE_RUNS_SHIFTS_H
#define ANALYZE_RUNS_SHIFTS_H

#include "base/memory.h"

/* The old level holds from `from` until before `first`, and the new one from `last` until before
 * `to`. In a step, `first` is `last`. */
struct shift {
    size_t from, first, last, to;
    double rise; /* negative for a fall */
};

typedef ARRAY(struct shift) shift_list;

/* The values' noise is taken to have a variance of at least 1. One value out of line is no shift.
 * `unscaled` are the same before the machine's speed was taken out. Free the list's items. */
shift_list shifts_find(const double *values, const double *unscaled, size_t count);

#endif
