#include "analyze/time/bursts.h"

#include <math.h>

#include "analyze/median.h"
#include "base/parallel.h"
#include "profile/event.h"

#define BUSY_SHARE 0.2  /* of a bucket, or of one thread's time in it */
#define LEAST_FACTOR 3  /* of the usual share */
#define CHANCE 0.001    /* that any burst of a steady program passes */
#define MOST_EPISODES 5 /* that can all be bursts; more are a rhythm */
#define PREFETCH_PARTS 8

/* A bucket in which a function is busy. */
struct cell {
    function_id function;
    uint32_t bucket, depth;
    uint64_t weight;
};

typedef ARRAY(struct cell) cell_list;

struct function_sum {
    uint64_t weight, all; /* in the bucket in hand, and in those before */
    uint32_t last_part, depth;
};

struct search {
    const struct view *view;
    const bucket_list *buckets;
    size_t threads;
    cell_list *cells;           /* by thread */
    struct function_sum **sums; /* by thread, then by function */
};

static double busy_weight(const struct view *view, const struct bucket *bucket)
{
    const struct weighing *weighing = &first_column(view)->weighing;
    double weight = (double)bucket->amount.weight;
    bool is_time = weighing->by_period && weighing->seconds_per_weight > 0;
    return BUSY_SHARE *
           (is_time ? fmin(weight, (double)(bucket->end_ns - bucket->start_ns)) : weight);
}

/* The interrupt by which the kernel took the CPU away is no cause of anything. */
static bool is_way_to_preemption(const struct view *view, const struct stack *stack, uint32_t level)
{
    return view_frame(view, stack->frames[level])->flags & FRAME_KERNEL &&
           frame_is_preemption(view_frame(view, stack->frames[0]));
}

static void tally_share(void *context, size_t thread)
{
    const struct search *search = context;
    const struct view *view = search->view;
    struct function_sum *sums = search->sums[thread] =
        NEW(struct function_sum, view->functions.count);
    ARRAY(function_id) met = {0};
    bool has_waits = event_has_waits(first_column(view)->event);
    for (size_t index = thread; index < search->buckets->count; index += search->threads) {
        const struct bucket *bucket = &search->buckets->items[index];
        const struct bucket_part *parts = bucket->parts.items;
        for (uint32_t i = 0, count = (uint32_t)bucket->parts.count; i < count; i++) {
            __builtin_prefetch(
                row_stack(view, &view->rows[parts[MIN(i + PREFETCH_PARTS, count - 1)].row])
                    ->frames);
            const struct stack *stack = row_stack(view, &view->rows[parts[i].row]);
            for (uint32_t depth = 0; depth < stack->depth; depth++) {
                if (has_waits && is_way_to_preemption(view, stack, stack->depth - 1 - depth))
                    continue;
                function_id function = stack_function(view, stack, stack->depth - 1 - depth);
                struct function_sum *sum = &sums[function];
                if (!sum->last_part)
                    ARRAY_PUSH(met, function);
                sum->depth = sum->last_part ? MIN(sum->depth, depth) : depth;
                sum->weight += sum->last_part != i + 1 ? parts[i].weight : 0;
                sum->last_part = i + 1;
            }
        }
        for (double busy = busy_weight(view, bucket); met.count;) {
            function_id function = met.items[--met.count];
            struct function_sum *sum = &sums[function];
            if (sum->weight && (double)sum->weight >= busy)
                ARRAY_PUSH(search->cells[thread],
                           (struct cell){function, (uint32_t)index, sum->depth, sum->weight});
            *sum = (struct function_sum){.all = sum->all + sum->weight};
        }
    }
    free(met.items);
}

static int compare_cells(const void *left, const void *right)
{
    const struct cell *a = left, *b = right;
    return a->function != b->function ? COMPARE(a->function, b->function)
                                      : COMPARE(a->bucket, b->bucket);
}

/* Of a share from the usual one, for each count (Kullback and Leibler). */
static double divergence(double share, double usual)
{
    return share * log(share / usual) +
           (share < 1 ? (1 - share) * log((1 - share) / (1 - usual)) : 0);
}

/* Completes a stretch whose `excess` is still its weight, and says whether it is a burst. */
static bool judge(const struct search *search, struct burst *burst)
{
    const struct column *column = first_column(search->view);
    struct amount inside = {0}, all = {0};
    for (size_t i = 0; i < search->buckets->count; i++) {
        amount_add(&all, search->buckets->items[i].amount);
        if (i >= burst->first && i < burst->end)
            amount_add(&inside, search->buckets->items[i].amount);
    }
    uint64_t own = 0;
    for (size_t thread = 0; thread < search->threads; thread++)
        own += search->sums[thread][burst->function].all;
    double outside = (double)(all.weight - inside.weight),
           share = burst->excess / (double)inside.weight;
    double usual = ((double)own - burst->excess) / fmax(outside, 1);
    burst->percent = share * 100;
    burst->usual_percent = usual * 100;
    burst->excess -= usual * (double)inside.weight;

    /* What was not seen outside may still have been there once. */
    usual = fmax(
        usual, 1 / (1 + column_counts_of(column, outside, (double)(all.samples - inside.samples))));
    double tries = (double)search->buckets->count * (double)search->view->functions.count;
    return 2 * (burst->end - burst->first) <= search->buckets->count &&
           share >= LEAST_FACTOR * usual &&
           column_counts_of(column, (double)inside.weight, (double)inside.samples) *
                   divergence(share, usual) >=
               log(tries / CHANCE);
}

/* Of one function's cells. One bucket between two that are busy does not end a stretch. */
static void add_stretches(const struct search *search, const struct cell *cell,
                          const struct cell *end, burst_list *bursts)
{
    size_t known = bursts->count;
    for (const struct cell *first = cell; cell < end; cell++) {
        if (cell == first || cell->bucket > cell[-1].bucket + 2)
            ARRAY_PUSH(*bursts, (struct burst){cell->function, cell->bucket, .depth = cell->depth});
        struct burst *burst = &bursts->items[bursts->count - 1];
        burst->end = cell->bucket + 1;
        burst->excess += (double)cell->weight;
        burst->depth = MIN(burst->depth, cell->depth);
    }
    number_list weights = {0};
    for (size_t i = known; i < bursts->count; i++)
        ARRAY_PUSH(weights, bursts->items[i].excess);
    double least = weights.count > MOST_EPISODES ? LEAST_FACTOR * take_median(&weights) : 0;
    free(weights.items);

    size_t found = bursts->count;
    bursts->count = known;
    for (size_t i = known; i < found; i++)
        if (bursts->items[i].excess >= least && judge(search, &bursts->items[i]))
            bursts->items[bursts->count++] = bursts->items[i];
}

static int compare_largest_first(const void *left, const void *right, void *view)
{
    const struct burst *a = left, *b = right;
    int order = COMPARE(b->excess, a->excess);
    order = order ? order : COMPARE(a->depth, b->depth);
    order = order ? order : compare_functions(view, a->function, b->function);
    return order ? order : COMPARE(a->first, b->first);
}

/* A burst's callers and callees burst with it. The largest stands for them, and then the outermost.
 */
static void drop_overlaps(const struct view *view, burst_list *bursts)
{
    if (bursts->count)
        qsort_r(bursts->items, bursts->count, sizeof *bursts->items, compare_largest_first,
                (void *)view);
    size_t kept = 0;
    for (size_t i = 0; i < bursts->count; i++) {
        bool overlaps = false;
        for (size_t k = 0; k < kept; k++)
            overlaps |= bursts->items[i].first < bursts->items[k].end &&
                        bursts->items[k].first < bursts->items[i].end;
        if (!overlaps)
            bursts->items[kept++] = bursts->items[i];
    }
    bursts->count = kept;
}

burst_list bursts_find(const struct view *view, const bucket_list *buckets)
{
    size_t threads = view_threads(view, view->timed_count);
    struct search search = {view, buckets, threads, NEW(cell_list, threads),
                            NEW(struct function_sum *, threads)};
    parallel_run(threads, tally_share, &search);
    cell_list cells = {0};
    for (size_t thread = 0; thread < threads; thread++)
        ARRAY_MOVE_ALL(cells, search.cells[thread]);
    ARRAY_SORT(cells, compare_cells);

    burst_list bursts = {0};
    for (size_t first = 0, end = 0; first < cells.count; first = end) {
        while (end < cells.count && cells.items[end].function == cells.items[first].function)
            end++;
        add_stretches(&search, &cells.items[first], &cells.items[end], &bursts);
    }
    drop_overlaps(view, &bursts);
    for (size_t thread = 0; thread < threads; thread++)
        free(search.sums[thread]);
    free((void *)search.sums);
    free(search.cells);
    free(cells.items);
    return bursts;
}
