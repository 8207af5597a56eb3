/* analyze/runs/suspects.h: the functions that stand out on one side, each with the stacks behind
 * it. */
#ifndef ANALYZE_RUNS_SUSPECTS_H
#define ANALYZE_RUNS_SUSPECTS_H

#include "analyze/runs/estimate.h"

typedef ARRAY(const char *) name_list;

/* A function's outermost frame in a stack; for its own time, the innermost frame of all. */
struct sighting {
    const struct row *row;
    uint32_t level;
};

typedef ARRAY(struct sighting) sighting_list;

struct suspect {
    function_id function;
    const char *name;
    struct estimate estimate;
    double gain;
    sighting_list sightings; /* on both sides */
    sighting_list calls;     /* for its own time: where it is the caller of the innermost frame */
    bool is_settled;         /* reported, explained by another, or cleared */
};

struct suspects {
    const struct run_set *set;
    enum side side;               /* on which they are heavier */
    ARRAY(struct suspect) list;   /* largest gain first, then by name */
    struct suspect **of_function; /* NULL for the rest */
};

/* `is_left_out` is as for tally_inclusive, and NULL if the estimates are of self weights. */
struct suspects suspects_find(const struct noise_model *noise, const struct estimates *estimates,
                              enum side side, const bool *is_left_out);
void suspects_release(struct suspects *suspects);

#endif
