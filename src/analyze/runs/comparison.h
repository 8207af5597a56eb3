/* analyze/runs/comparison.h: the verdict on two sets of runs. docs/regressions.md explains the
 * rule. Names are borrowed from the view. Nothing here depends on the order of ids or of stacks. */
#ifndef ANALYZE_RUNS_COMPARISON_H
#define ANALYZE_RUNS_COMPARISON_H

#include "analyze/runs/suspects.h"

#define TOTAL_NAME "[total]"
#define ORDINARY_SHARE_PERCENT 5

enum verdict { VERDICT_OK, VERDICT_REGRESSED, VERDICT_INCONCLUSIVE };

enum change_kind {
    CHANGE_SELF,      /* in the function's own code */
    CHANGE_INCLUSIVE, /* spread over what it calls */
    CHANGE_TOTAL,     /* of the median run as a whole */
};

struct change {
    const char *name;
    enum change_kind kind;
    double before, after;  /* weights of a mean run, at the size of the baseline's runs */
    double growth_percent; /* of the baseline's total */
    double z;
    name_list path;  /* from the outermost caller down to this function */
    name_list chain; /* this function and the callees that changed as much, outermost first */
};

typedef ARRAY(struct change) change_list;

struct budget_use {
    const char *symbol;
    double percent, limit_percent;
    bool is_exceeded;
};

typedef ARRAY(struct budget_use) budget_list;

/* The least growth that these runs could have shown in a function of some size. */
struct sensitivity {
    const char *name; /* NULL if it is no particular function */
    double share_percent, growth_percent;
};

enum { IN_NEW_FUNCTION, IN_ORDINARY_FUNCTION, IN_LARGEST_FUNCTION, SENSITIVITIES };

struct comparison {
    change_list regressions, improvements; /* largest first, but the total last */
    budget_list budgets;                   /* for the caller to fill in */

    size_t runs[SIDES];
    double median_samples[SIDES];
    struct change total;
    uint64_t interrupt_samples; /* left out of all the other figures */

    /* Where functions could be judged there are sensitivities, and otherwise the two counts. */
    bool is_judged;
    struct sensitivity sensitivities[SENSITIVITIES];
    uint64_t shortest_run_samples;
    uint64_t samples_needed; /* in each run; 0 if the runs have too little in common */
};

struct comparison_limits {
    double min_growth_percent;
    double max_total_growth_percent; /* infinite for recordings of different lengths */
};

/* Each side of the view must have some weight. */
struct comparison *comparison_new(const struct view *view, struct comparison_limits limits);
void comparison_free(struct comparison *comparison);

enum verdict comparison_verdict(const struct comparison *comparison);

#endif
