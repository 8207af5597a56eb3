#include "analyze/time/slices.h"

#include "analyze/distinct_rows.h"
#include "analyze/median.h"
#include "base/radix.h"
#include "profile/event.h"

#define USUAL_SAMPLE_NS 1000000 /* where nothing tells how long a sample stands for */
#define LONGEST_SAMPLE_NS ((double)(1ULL << 52))
#define PAUSE_FACTOR 2 /* after a gap this many samples long, the thread was not running */

struct step {
    uint64_t track; /* at first, the time */
    const struct timed_sample *sample;
};

/* Threads are told apart by their numbers or, failing that, by their commands. */
static int compare_threads(const void *left, const void *right, void *profile)
{
    const struct context *contexts = ((const struct profile *)profile)->contexts.items;
    const struct context *a = &contexts[*(const uint32_t *)left],
                         *b = &contexts[*(const uint32_t *)right];
    if (a->pid != b->pid || a->tid != b->tid)
        return a->pid != b->pid ? COMPARE(a->pid, b->pid) : COMPARE(a->tid, b->tid);
    return a->tid == NO_NUMBER ? compare_strings(a->comm, b->comm) : 0;
}

/* 0 if the next step is on another track, or either has no time. */
static uint64_t gap_after(const struct step *step, const struct step *end)
{
    bool has_next =
        step + 1 < end && step[1].track == step->track && step[1].sample->time_ns != NO_TIME;
    return has_next ? step[1].sample->time_ns - step->sample->time_ns : 0;
}

static uint64_t median_gap_ns(const struct step *steps, size_t count)
{
    number_list gaps = {0};
    for (size_t i = 0; i < count; i++)
        if (gap_after(&steps[i], steps + count))
            ARRAY_PUSH(gaps, (double)gap_after(&steps[i], steps + count));
    uint64_t median = gaps.count ? (uint64_t)take_median(&gaps) : USUAL_SAMPLE_NS;
    free(gaps.items);
    return median;
}

static uint64_t length_ns(const struct view *view, const struct timed_sample *sample,
                          uint64_t usual_ns)
{
    double length = (double)sample->samples * (double)usual_ns;
    if (first_column(view)->weighing.seconds_per_weight > 0)
        length = (double)sample->period;
    return (uint64_t)MAX(MIN(length, LONGEST_SAMPLE_NS), 1);
}

typedef ARRAY(size_t) open_slices; /* by depth */

static void add_sample(struct slicing *slicing, open_slices *open, const struct view *view,
                       const struct stack *stack, uint64_t start_ns, uint64_t end_ns)
{
    uint32_t depth = 0;
    for (; depth < MIN(open->count, stack->depth); depth++) {
        struct slice *slice = &slicing->slices.items[open->items[depth]];
        if (slice->end_ns != start_ns ||
            slice->function != stack_function(view, stack, stack->depth - 1 - depth))
            break;
        slice->end_ns = end_ns;
    }
    for (open->count = depth; depth < stack->depth; depth++) {
        ARRAY_PUSH(*open, slicing->slices.count);
        ARRAY_PUSH(slicing->slices,
                   (struct slice){start_ns, end_ns,
                                  stack_function(view, stack, stack->depth - 1 - depth), depth});
    }
}

static bool is_bare_preemption(const struct view *view, const struct stack *stack)
{
    return stack->depth == 1 && frame_is_preemption(view_frame(view, stack->frames[0]));
}

/* Between a sample's end and its thread's next sample, the calls that both have go on. */
static void bridge(struct slicing *slicing, open_slices *open, const struct view *view,
                   const struct stack *next, uint64_t start_ns, uint64_t end_ns)
{
    struct stack shared = {next->frames + next->depth};
    uint32_t calls = next->depth - frame_is_wait(view_frame(view, next->frames[0]));
    while (shared.depth < MIN(open->count, calls) &&
           slicing->slices.items[open->items[shared.depth]].function ==
               view->function_of.items[shared.frames[-1]]) {
        shared.frames--;
        shared.depth++;
    }
    add_sample(slicing, open, view, &shared, start_ns, end_ns);
}

/* A thread that is preempted is still within the calls that it was in. */
static void hold_open(struct slicing *slicing, const open_slices *open, uint64_t start_ns,
                      uint64_t end_ns)
{
    for (size_t depth = 0; depth < open->count; depth++)
        if (slicing->slices.items[open->items[depth]].end_ns == start_ns)
            slicing->slices.items[open->items[depth]].end_ns = end_ns;
}

static void lay_out(struct slicing *slicing, const struct view *view, const struct step *steps,
                    size_t count)
{
    uint64_t origin_ns = NO_TIME, usual_ns = median_gap_ns(steps, count), end_ns = 0;
    for (size_t i = 0; i < count; i++)
        origin_ns = MIN(origin_ns, steps[i].sample->time_ns);

    /* With every wait in the trace, a gap is no pause, unless a symbol or a filter has made it. */
    const struct column *column = first_column(view);
    bool knows_waits = span_is(span_of(column->event), EVENT_WALL) && !view->symbol &&
                       !view->query->excludes.count;
    open_slices open = {0};
    for (const struct step *step = steps; step < steps + count; step++) {
        if (step == steps || step->track != step[-1].track) {
            ARRAY_PUSH(slicing->tracks, (struct track){.first_slice = slicing->slices.count});
            open.count = end_ns = 0;
        }
        const struct timed_sample *sample = step->sample;
        const struct row *row = &view->rows[sample->row];
        uint64_t length = length_ns(view, sample, usual_ns), gap = gap_after(step, steps + count);
        uint64_t start_ns = end_ns, due_ns = start_ns + length;
        bool has_next = step + 1 < steps + count && step[1].track == step->track &&
                        step[1].sample->time_ns != NO_TIME;
        if (sample->time_ns != NO_TIME) {
            start_ns = MAX(sample->time_ns - origin_ns, end_ns);
            bool runs_on = has_next && !sample->is_wait && gap <= PAUSE_FACTOR * length;
            due_ns = sample->time_ns - origin_ns + (runs_on ? gap : length);
        }
        end_ns = MAX(due_ns, start_ns + 1);
        if (is_bare_preemption(view, row_stack(view, row)) && open.count)
            hold_open(slicing, &open, start_ns, end_ns);
        else
            add_sample(slicing, &open, view, row_stack(view, row), start_ns, end_ns);
        if (knows_waits && has_next && step[1].sample->time_ns - origin_ns > end_ns) {
            start_ns = end_ns;
            end_ns = step[1].sample->time_ns - origin_ns;
            bridge(slicing, &open, view, row_stack(view, &view->rows[step[1].sample->row]),
                   start_ns, end_ns);
        }

        struct track *track = &slicing->tracks.items[slicing->tracks.count - 1];
        track->context = row_context(view, row);
        track->slice_count = slicing->slices.count - track->first_slice;
        slicing->duration_ns = MAX(slicing->duration_ns, end_ns);
    }
    free(open.items);
}

struct slicing slicing_of(const struct view *view)
{
    const struct profile *profile = view->profile;
    uint32_t *track_of = rank_items(profile->contexts.count, compare_threads, (void *)profile);
    ARRAY(struct step) steps = {0};
    for (size_t i = 0; i < view->timed_count; i++)
        ARRAY_PUSH(steps, (struct step){view->timed[i].time_ns, &view->timed[i]});
    ARRAY_RADIX_SORT(steps);
    for (size_t i = 0; i < steps.count; i++)
        steps.items[i].track = track_of[view->rows[steps.items[i].sample->row].context];
    ARRAY_RADIX_SORT(steps);
    struct slicing slicing = {0};
    if (steps.count)
        lay_out(&slicing, view, steps.items, steps.count);
    free(steps.items);
    free(track_of);
    return slicing;
}

void slicing_release(struct slicing *slicing)
{
    free(slicing->tracks.items);
    free(slicing->slices.items);
}
