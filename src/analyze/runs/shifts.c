#include "analyze/runs/shifts.h"

#include <math.h>
#include <stdbool.h>

#include "analyze/median.h"

#define LEAST_Z 4
#define LEAST_LEVEL 2       /* values at one level */
#define MEDIAN_OF_GAP 0.954 /* between two normal values with a variance of 1 */
#define FITTING_ROUNDS 4

/* Running sums of the values, and of each times its index, in units of their noise. */
struct sums {
    size_t count;
    double *plain, *weighted;
    double noise;
};

typedef ARRAY(size_t) index_list;

static double median_of_three(double a, double b, double c)
{
    return fmax(fmin(a, b), fmin(fmax(a, b), c));
}

static struct sums sums_of(const double *values, size_t count)
{
    number_list gaps = {0};
    for (size_t i = 1; i < count; i++)
        ARRAY_PUSH(gaps, fabs(values[i] - values[i - 1]));
    struct sums sums = {count, NEW(double, count + 1), NEW(double, count + 1),
                        fmax(1, take_median(&gaps) / MEDIAN_OF_GAP)};
    free(gaps.items);
    for (size_t i = 0; i < count; i++) {
        const double *middle = values + MAX(1, MIN(i, count - 2));
        double value = median_of_three(middle[-1], middle[0], middle[1]) / sums.noise;
        sums.plain[i + 1] = sums.plain[i] + value;
        sums.weighted[i + 1] = sums.weighted[i] + value * (double)i;
    }
    return sums;
}

static double level(const struct sums *sums, size_t from, size_t to)
{
    return (sums->plain[to] - sums->plain[from]) / (double)(to - from);
}

/* Fits the shift's line by least squares: sets its rise, and returns the squares that it explains.
 */
static double fit(const struct sums *sums, struct shift *shift)
{
    double all = (double)(shift->to - shift->from), high = (double)(shift->to - shift->last);
    double steps = (double)(shift->last - shift->first) + 1;
    double sum = high + (steps - 1) / 2,
           squares = high + (steps - 1) * (2 * steps - 1) / (6 * steps);
    double on_slope =
        sums->weighted[shift->last] - sums->weighted[shift->first] -
        ((double)shift->first - 1) * (sums->plain[shift->last] - sums->plain[shift->first]);
    double products = on_slope / steps + sums->plain[shift->to] - sums->plain[shift->last] -
                      sum * level(sums, shift->from, shift->to);
    double slope = products / (squares - sum * sum / all);
    shift->rise = slope * sums->noise;
    return slope * products;
}

/* The best step within stretches of every scale that overlap by half, so that a rise is found also
 * where a fall soon follows it. Returns 0 if there is none beyond the noise. */
static size_t best_step(const struct sums *sums, size_t from, size_t to)
{
    size_t best = 0;
    double most = LEAST_Z * LEAST_Z;
    for (size_t width = to - from; width >= 2 * (size_t)LEAST_LEVEL; width /= 2) {
        for (size_t start = from; start + width / 2 < to; start += width / 2) {
            size_t end = MIN(start + width, to);
            for (size_t at = start + LEAST_LEVEL; at + LEAST_LEVEL <= end; at++) {
                double explained = fit(sums, &(struct shift){start, at, at, end});
                best = explained > most ? at : best;
                most = fmax(explained, most);
            }
        }
    }
    return best;
}

/* 0, the index of each step, and the count. */
static index_list find_steps(const struct sums *sums)
{
    index_list edges = {0}, ends = {0};
    ARRAY_PUSH(edges, 0);
    ARRAY_PUSH(ends, sums->count);
    while (ends.count) {
        size_t end = ends.items[ends.count - 1],
               step = best_step(sums, edges.items[edges.count - 1], end);
        if (step)
            ARRAY_PUSH(ends, step);
        else
            ARRAY_PUSH(edges, ends.items[--ends.count]);
    }
    free(ends.items);
    return edges;
}

/* Moves each end of the slope in turn to where it fits best. */
static double fit_creep(const struct sums *sums, struct shift *creep)
{
    double most = fit(sums, creep);
    for (int round = 0; round < 2 * FITTING_ROUNDS; round++) {
        struct shift tried = *creep;
        size_t *moved = round % 2 ? &tried.last : &tried.first;
        for (*moved = tried.from + 1; *moved < tried.to; ++*moved) {
            double explained = tried.first <= tried.last ? fit(sums, &tried) : 0;
            *creep = explained > most ? tried : *creep;
            most = fmax(explained, most);
        }
    }
    return most;
}

/* Whether the levels between the steps slope the same way too, as the parts of a curve do. */
static bool levels_slope(const struct sums *sums, const size_t *edges, size_t steps, double rise)
{
    double z = 0;
    for (size_t i = 1; i < steps; i++) {
        struct shift slope = {edges[i], edges[i] + 1, edges[i + 1] - 1, edges[i + 1]};
        double explained = fit(sums, &slope);
        z += copysign(sqrt(explained), slope.rise * rise) / sqrt((double)steps - 1);
    }
    return z >= LEAST_Z;
}

/* Steps in one direction, between edges[0] and edges[steps + 1], are also one creep if a line fits
 * as well for its three numbers as they do for their two each (Schwarz's criterion). */
static void add_shifts(const struct sums *sums, const size_t *edges, size_t steps,
                       shift_list *shifts)
{
    struct shift creep = {edges[0], edges[1], edges[steps], edges[steps + 1]};
    double by_steps = 0, mean = level(sums, creep.from, creep.to);
    for (size_t i = 0; i <= steps; i++)
        by_steps +=
            pow(level(sums, edges[i], edges[i + 1]) - mean, 2) * (double)(edges[i + 1] - edges[i]);
    double by_creep = fit_creep(sums, &creep), price = log((double)sums->count);
    if (by_creep - 3 * price > by_steps - 2 * (double)steps * price ||
        levels_slope(sums, edges, steps, creep.rise)) {
        ARRAY_PUSH(*shifts, creep);
        return;
    }
    for (size_t i = 1; i <= steps; i++) {
        ARRAY_PUSH(*shifts, (struct shift){edges[i - 1], edges[i], edges[i], edges[i + 1]});
        fit(sums, &shifts->items[shifts->count - 1]);
    }
}

static bool rises_at(const struct sums *sums, const size_t *edge)
{
    return level(sums, edge[0], edge[1]) > level(sums, edge[-1], edge[0]);
}

/* Where most costs step at once, scaling hides that, and leaves only chance to place the step. */
static void check_place(const struct sums *raw, struct shift *step)
{
    struct shift tried = *step;
    double most = fit(raw, &tried) + 2 * LEAST_Z * LEAST_Z;
    for (size_t at = step->from + LEAST_LEVEL; at + LEAST_LEVEL <= step->to; at++) {
        tried.first = tried.last = at;
        double explained = fit(raw, &tried);
        if (explained > most && tried.rise * step->rise > 0) {
            *step = tried;
            most = explained;
        }
    }
}

shift_list shifts_find(const double *values, const double *unscaled, size_t count)
{
    shift_list shifts = {0};
    if (count < 2 * (size_t)LEAST_LEVEL)
        return shifts;
    struct sums sums = sums_of(values, count);
    index_list edges = find_steps(&sums);
    for (size_t first = 1, steps; first + 1 < edges.count; first += steps) {
        const size_t *edge = &edges.items[first];
        for (steps = 1; first + steps + 1 < edges.count &&
                        rises_at(&sums, edge + steps) == rises_at(&sums, edge);)
            steps++;
        add_shifts(&sums, edge - 1, steps, &shifts);
    }
    struct sums raw = sums_of(unscaled, count);
    for (size_t i = 0; i < shifts.count; i++)
        check_place(&raw, &shifts.items[i]);
    void *arrays[] = {edges.items, sums.plain, sums.weighted, raw.plain, raw.weighted};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
    return shifts;
}
