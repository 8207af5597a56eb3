#include "analyze/runs/moves.h"

#include <math.h>

/* Runs are restless if the busy functions that drift by 30% of their own weight together drift by
 * 5% of the total. */
#define BUSY_SHARE 0.003
#define RESTLESS_DEVIATION 0.3
#define RESTLESS_SHARE 0.05

#define NEIGHBOR_SHARE 0.05 /* the least that a caller or callee has of the suspect's weight */
#define ONE_SIDED_RATIO 4   /* of a call or a function that inlining made or removed */
#define LEAST_Z_OF_MOVE 2
#define LEAST_Z_OF_ONE_SIDED                                                                       \
    4 /* in restless runs, where inlining makes such functions all the time */
#define LEAST_BACKED_SHARE 0.5

/* Terms that come in the order of ids are added in fixed point, where order does not matter. */
#define SUM_ONE 0x1p60
#define MOST_TERM 0x1p30

static void add_term(__int128 *sum, double term)
{
    *sum += (__int128)(fmax(-MOST_TERM, fmin(term, MOST_TERM)) * SUM_ONE);
}

static double sum_value(__int128 sum)
{
    return (double)sum / SUM_ONE;
}

struct move_test move_test_of(const struct noise_model *noise, const struct estimate *self,
                              struct gains *scratch)
{
    __int128 drifting = 0;
    for (size_t function = 0; function < noise->set->view->functions.count; function++) {
        const struct estimate *estimate = &self[function];
        double deviation = sqrt(estimate->drift);
        double weight = (estimate->mean[BEFORE] + estimate->mean[AFTER]) / 2;
        if (deviation >= RESTLESS_DEVIATION && weight >= BUSY_SHARE * noise->total)
            add_term(&drifting, deviation * weight / noise->total);
    }
    return (struct move_test){noise, self, scratch, sum_value(drifting) >= RESTLESS_SHARE};
}

/* What a suspect's neighbors lost, and its variance, with the baseline's total as the unit. */
struct losses {
    __int128 weight, variance;
    size_t count;
};

/* Inlining moves weight from a callee to its caller, and removes the call. So `call`, which joins
 * the suspect and a neighbor, would be mostly on the side where the callee is the heavier. */
static bool may_have_moved(const struct move_test *test, const struct suspect *suspect,
                           const struct gain *call, enum side callee_side)
{
    if (!test->is_restless)
        return gain_weight(call, callee_side) >=
               fmax(ONE_SIDED_RATIO * gain_weight(call, other_side(callee_side)),
                    NEIGHBOR_SHARE * suspect->gain);
    for (enum side side = BEFORE; side < SIDES; side++)
        if (gain_weight(call, side) >
            NEIGHBOR_SHARE * fmax(suspect->estimate.mean[side], suspect->gain))
            return true;
    return false;
}

/* The neighbors are in the scratch. */
static void add_losses(const struct move_test *test, const struct suspect *suspect, enum side side,
                       enum side callee_side, struct losses *losses)
{
    double total = test->noise->total;
    for (size_t i = 0; i < test->scratch->list.count; i++) {
        const struct gain *call = &test->scratch->list.items[i];
        const struct estimate *neighbor = &test->self[call->function];
        double loss = -estimate_gain(neighbor, side);
        double variance = estimate_variance(test->noise, neighbor);
        if (call->function == suspect->function ||
            !may_have_moved(test, suspect, call, callee_side) ||
            (!test->is_restless && loss < LEAST_Z_OF_MOVE * sqrt(variance)))
            continue;
        add_term(&losses->weight, fmax(0, loss) / total);
        add_term(&losses->variance, variance / total / total);
        losses->count++;
    }
}

static void gather(struct gains *gains, const sighting_list *sightings, uint32_t level)
{
    const struct view *view = gains->set->view;
    gains_clear(gains);
    for (size_t i = 0; i < sightings->count; i++) {
        const struct row *row = sightings->items[i].row;
        if (level < row_stack(view, row)->depth)
            gains_add(gains, row_function(view, row, level), row);
    }
}

static bool is_one_sided(const struct estimate *estimate, enum side side)
{
    return estimate->mean[side] >= ONE_SIDED_RATIO * estimate->mean[other_side(side)];
}

static bool is_moved_code(const struct move_test *test, const struct suspect *suspect,
                          enum side side)
{
    struct losses losses = {0};
    gather(test->scratch, &suspect->sightings, 1);
    add_losses(test, suspect, side, side, &losses);
    gather(test->scratch, &suspect->calls, 0);
    add_losses(test, suspect, side, other_side(side), &losses);

    double total = test->noise->total, net = suspect->gain - sum_value(losses.weight) * total;
    double variance = estimate_variance(test->noise, &suspect->estimate) +
                      sum_value(losses.variance) * total * total;
    double least_z = test->is_restless && is_one_sided(&suspect->estimate, side)
                         ? LEAST_Z_OF_ONE_SIDED
                         : LEAST_Z_OF_MOVE;
    return losses.count && net < fmax(test->noise->least_growth, least_z * sqrt(variance));
}

void clear_moved_code(const struct move_test *test, struct suspects *suspects)
{
    for (size_t i = 0; i < suspects->list.count; i++)
        suspects->list.items[i].is_settled =
            is_moved_code(test, &suspects->list.items[i], suspects->side);
}

/* A least-squares fit of each innermost function's whole gain to its gain under the suspect. The
 * slope is 1 where the work is new, and 0 where it had other callers before. */
static bool leaves_refute(const struct move_test *test, enum side side)
{
    __int128 products = 0, squares = 0;
    for (size_t i = 0; i < test->scratch->list.count; i++) {
        const struct gain *leaf = &test->scratch->list.items[i];
        const struct estimate *whole = &test->self[leaf->function];
        double under = gain_on(leaf, side), variance = estimate_variance(test->noise, whole);
        add_term(&products, under * estimate_gain(whole, side) / variance);
        add_term(&squares, under * under / variance);
    }
    double slope = sum_value(products) / sum_value(squares);
    return slope < LEAST_BACKED_SHARE && (1 - slope) * sqrt(sum_value(squares)) >= LEAST_Z_OF_MOVE;
}

/* The gain under the suspect that its innermost functions also show as a whole. One that is mostly
 * on one side shows nothing, since it may just be inlined on the other. */
static double backed_gain(const struct move_test *test, enum side side)
{
    __int128 backed = 0;
    for (size_t i = 0; i < test->scratch->list.count; i++) {
        const struct gain *leaf = &test->scratch->list.items[i];
        const struct estimate *whole = &test->self[leaf->function];
        double bound = fabs(gain_on(leaf, side));
        if (!is_one_sided(whole, side))
            add_term(&backed,
                     fmax(-bound, fmin(estimate_gain(whole, side), bound)) / test->noise->total);
    }
    return sum_value(backed) * test->noise->total;
}

static bool is_moved_call(const struct move_test *test, const struct suspect *suspect,
                          enum side side)
{
    gather(test->scratch, &suspect->sightings, 0);
    return leaves_refute(test, side) ||
           (test->is_restless && backed_gain(test, side) < fmax(LEAST_BACKED_SHARE * suspect->gain,
                                                                test->noise->least_growth));
}

void clear_moved_calls(const struct move_test *test, struct suspects *suspects)
{
    for (size_t i = 0; i < suspects->list.count; i++)
        suspects->list.items[i].is_settled =
            is_moved_call(test, &suspects->list.items[i], suspects->side);
}
