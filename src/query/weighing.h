/* query/weighing.h: what the samples of one event weigh, over all the inputs. */
#ifndef QUERY_WEIGHING_H
#define QUERY_WEIGHING_H

#include "query/query.h"

#define UNIT_SAMPLES "samples"
#define UNIT_EVENTS "events" /* of an event that has no name */

struct weighing {
    bool by_period, periods_vary;
    uint64_t tick;             /* of a clock: its shortest period. Otherwise 0. */
    const char *unit;          /* of the weights */
    const char *period_unit;   /* NULL unless all inputs have periods in one unit */
    double seconds_per_weight; /* 0 unless the periods are time */

    /* Where samples are counted, and were taken at different rates: the two extremes. */
    const struct metric *fastest, *slowest;
};

static inline double percent_of(uint64_t weight, uint64_t total)
{
    return total ? (double)weight / (double)total * 100 : 0;
}

/* `metrics` has one for each input, or NULL; `event` is their name. Fails where their units differ.
 * Where the user has asked to count them all the same, it adds a warning instead. */
bool weighing_settle(const struct profile *profile, const struct metric *const *metrics,
                     const char *event, enum weight_choice choice, struct weighing *weighing,
                     struct notes *notes, struct error *err);

#endif
