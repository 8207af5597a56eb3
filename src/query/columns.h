/* query/columns.h: what a sample weighs, settled once all inputs are read. */
#ifndef QUERY_COLUMNS_H
#define QUERY_COLUMNS_H

#include "profile/profile.h"

enum weight_choice { WEIGHT_DEFAULT, WEIGHT_PERIOD, WEIGHT_SAMPLES };

struct weighing {
    bool by_period;
    bool periods_vary;
    uint64_t tick;           /* if not 0, the period that every sample counts as: see weighing.c */
    const char *unit;        /* of the weights */
    const char *period_unit; /* NULL unless all inputs have periods in one unit */
    double seconds_per_weight; /* 0 unless the periods are time */
};

static inline double percent_of(uint64_t weight, uint64_t total)
{
    return total ? (double)weight / (double)total * 100 : 0;
}

void period_range_add(struct period_range *range, struct period_range more);

static inline uint64_t weigh(const struct weighing *weighing, uint64_t samples, uint64_t period)
{
    return !weighing->by_period ? samples : weighing->tick ? samples * weighing->tick : period;
}

/* Whether a sample from that input weighs its period. */
bool weighs_period(bool has_period, const struct input *input, enum weight_choice choice);

/* Fails where the inputs' units differ, or their weights overflow. */
bool weighing_settle(const struct profile *profile, enum weight_choice choice,
                     struct weighing *weighing, struct error *err);

#endif
