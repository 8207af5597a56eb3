/* analyze/runs/table.h: each function's cost in each run of a set.
 * Functions that are slight in every run share one series, so that a table stays small. */
#ifndef ANALYZE_RUNS_TABLE_H
#define ANALYZE_RUNS_TABLE_H

#include "analyze/runs/run_set.h"

struct series {
    function_id function; /* NO_FUNCTION for the slight ones together, and for whole runs */
    const char *name;
    double sample_weight; /* of its mean sample */
    double *weights;      /* by run */
};

struct table {
    /* By name, so that nothing depends on ids. The last is that of the slight functions. */
    ARRAY(struct series) series;
    uint32_t *places; /* by function: its series */
    double *cells;
};

/* Which functions a row's weight goes to. */
struct charging {
    bool is_inclusive;       /* all in its stack, each once; otherwise one */
    const bool *is_left_out; /* by function: drops the rows that it is the innermost frame of */

    /* Chooses the one, which may be NO_FUNCTION; without this it is the innermost. */
    function_id (*choose)(const void *context, const struct row *row);
    const void *context;
};

/* A function is slight if it stays below `least_weight`. */
struct table table_of(const struct run_set *set, struct charging charging, double least_weight);
void table_release(struct table *table);

static inline size_t table_place(const struct table *table, function_id function)
{
    return function == NO_FUNCTION ? table->series.count - 1 : table->places[function];
}

/* The series of whole runs. Free its weights. */
struct series series_of_totals(const struct run_set *set);

double series_mean(const struct run_set *set, const struct series *series, enum side side);

/* The function with the most weight before the change; NULL if all are slight. */
const struct series *table_largest(const struct run_set *set, const struct table *table);

#endif
