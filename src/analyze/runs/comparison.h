/* analyze/runs/comparison.h: the verdict on two sets of runs. docs/rule.md explains the
 * rule. Names are borrowed from the view. Nothing here depends on the order of ids or of stacks. */
#ifndef ANALYZE_RUNS_COMPARISON_H
#define ANALYZE_RUNS_COMPARISON_H

#include "analyze/runs/blame.h"

extern const char total_name[];

enum verdict { VERDICT_OK, VERDICT_REGRESSED, VERDICT_INCONCLUSIVE };

enum change_kind {
    CHANGE_SELF,      /* in the function's own code */
    CHANGE_INCLUSIVE, /* spread over what it calls */
    CHANGE_TOTAL,     /* of the run as a whole */
};

/* Why the runs cannot tell. */
enum doubt {
    DOUBT_FEW_RUNS = 1 << 0, /* for a program whose runs differ by themselves */
    DOUBT_MOVE = 1 << 1,     /* a gain may be a caller's cost under another name */
    DOUBT_LENGTHS = 1 << 2,  /* a function's share rose, but in shorter runs */
    DOUBT_TOTAL = 1 << 3,    /* the total passed its limit, but not its noise */
    DOUBT_PAIRS = 1 << 4,    /* a cost is not yet shown to be below the least growth */
    DOUBT_FEW_SAMPLES = 1 << 5,
    DOUBT_UNRELATED = 1 << 6, /* the sides have hardly a function in common */
};

struct change {
    const char *name;
    enum change_kind kind;
    double before, after;  /* the measured weights of a mean run */
    double growth_percent; /* of the baseline's total */
    double moved_percent;  /* the part of that which other functions lost; mostly 0 */
    double z;
    struct blamed_place place;
    string_list chain; /* this function and the callees that changed as much, outermost first */
};

typedef ARRAY(struct change) change_list;

struct budget_use {
    const char *symbol;
    double percent, limit_percent;
    bool is_exceeded;
};

typedef ARRAY(struct budget_use) budget_list;

/* The least growth that these runs would have shown in a function of some size. For pairs, the most
 * that any cost can have grown. */
struct sensitivity {
    const char *name; /* NULL if it is no particular function */
    double share_percent, growth_percent;
};

struct comparison {
    /* Largest first, but the total last. The undecided may have grown. */
    change_list regressions, undecided, improvements;
    budget_list budgets;     /* for the caller to fill in */
    unsigned doubts;         /* a set of enum doubt */
    uint64_t samples_needed; /* in each run, with DOUBT_FEW_SAMPLES */

    size_t runs[SIDES];
    bool is_paired;
    uint64_t executions; /* of the command in each run of a pair */
    double mean_samples[SIDES];
    uint64_t interrupt_samples; /* left out of all the other figures */
    struct change total;
    double least_total_percent, most_total_percent; /* its growth, with 99% confidence */
    bool is_alike; /* nearly all functions changed by one factor, as on another machine */
    ARRAY(struct sensitivity) sensitivities;
};

struct comparison_limits {
    double min_growth_percent;
    double max_total_growth_percent; /* infinite for recordings of different lengths */
    size_t tries;                    /* how many comparisons these sides were picked from */
};

struct comparison *comparison_new(const struct run_set *set, struct comparison_limits limits);
void comparison_free(struct comparison *comparison); /* NULL is fine */

enum verdict comparison_verdict(const struct comparison *comparison);

void change_release(struct change *change);

#endif
