/* analyze/runs/suspects.h: the functions of a table that stand out on one side, each with the
 * stacks behind it. */
#ifndef ANALYZE_RUNS_SUSPECTS_H
#define ANALYZE_RUNS_SUSPECTS_H

#include "analyze/runs/estimate.h"

/* A function's outermost frame in a row; for its self cost, the innermost frame of all. */
struct sighting {
    const struct row *row;
    uint32_t level;
    enum side side;
};

typedef ARRAY(struct sighting) sighting_list;

struct suspect {
    function_id function;
    const char *name;
    struct estimate estimate;
    double gain;             /* beyond the best guess at the machine's part */
    sighting_list sightings; /* on both sides */
    bool is_settled;         /* reported, explained by another, or cleared */
};

struct suspects {
    const struct noise *noise;
    enum side side;               /* on which they are heavier */
    ARRAY(struct suspect) list;   /* largest gain first, then by name */
    struct suspect **of_function; /* NULL for the rest */
};

/* What it takes to stand out. */
struct bar {
    double rate; /* at which chance may pass one test */
    double gain;
};

/* How much heavier a side is, beyond the best guess at the machine's part. */
static inline double gain_beyond_machine(const struct noise *noise, const double *mean,
                                         enum side side)
{
    double growth = mean[AFTER] / noise->speed - mean[BEFORE];
    return side == AFTER ? growth : -growth;
}

static inline bool stands_out(const struct noise *noise, const struct estimate *estimate,
                              enum side side, struct bar bar)
{
    return gain_beyond_machine(noise, estimate->mean, side) >= bar.gain &&
           estimate->t[side] >= t_at_rate(bar.rate, estimate->degrees);
}

/* Whether a function could gain that much, and is code that can be blamed. */
bool series_is_tested(const struct run_set *set, const struct series *series, double least_gain);

/* `charging` is what the table was made with. */
struct suspects suspects_find(const struct noise *noise, const struct table *table,
                              struct charging charging, enum side side, struct bar bar);
void suspects_release(struct suspects *suspects);

static inline bool is_unnamed(const struct view *view, function_id function)
{
    return view->functions.items[function].flags & FRAME_UNKNOWN;
}

#endif
