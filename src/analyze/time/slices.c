#include "analyze/time/slices.h"

#include "analyze/distinct_stacks.h"
#include "profile/sample.h"

#define USUAL_SAMPLE_NS 1000000 /* where nothing tells how long a sample stands for */
#define LONGEST_SAMPLE_NS ((double)(1ULL << 52))
#define PAUSE_FACTOR 2 /* after a gap this many samples long, the thread was not running */

struct step {
    uint32_t track;
    const struct moment *moment;
};

/* Threads are told apart by their numbers or, failing that, by their commands. */
static int compare_threads(const void *left, const void *right, void *profile)
{
    const struct owner *owners = ((const struct profile *)profile)->owners.items;
    const struct owner *a = &owners[*(const uint32_t *)left],
                       *b = &owners[*(const uint32_t *)right];
    if (a->pid != b->pid || a->tid != b->tid)
        return a->pid != b->pid ? COMPARE(a->pid, b->pid) : COMPARE(a->tid, b->tid);
    return a->tid == NO_NUMBER ? compare_strings(a->comm, b->comm) : 0;
}

static int compare_steps(const void *left, const void *right)
{
    const struct step *a = left, *b = right;
    if (a->track != b->track)
        return COMPARE(a->track, b->track);
    return a->moment->time_ns != b->moment->time_ns
               ? COMPARE(a->moment->time_ns, b->moment->time_ns)
               : COMPARE(a->moment, b->moment);
}

static int compare_gaps(const void *left, const void *right)
{
    return COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}

/* 0 if the next step is on another track, or either has no time. */
static uint64_t gap_after(const struct step *step, const struct step *end)
{
    bool has_next =
        step + 1 < end && step[1].track == step->track && step[1].moment->time_ns != NO_TIME;
    return has_next ? step[1].moment->time_ns - step->moment->time_ns : 0;
}

static uint64_t median_gap_ns(const struct step *steps, size_t count)
{
    ARRAY(uint64_t) gaps = {0};
    for (size_t i = 0; i < count; i++)
        if (gap_after(&steps[i], steps + count))
            ARRAY_PUSH(gaps, gap_after(&steps[i], steps + count));
    ARRAY_SORT(gaps, compare_gaps);
    uint64_t median = gaps.count ? gaps.items[gaps.count / 2] : USUAL_SAMPLE_NS;
    free(gaps.items);
    return median;
}

static uint64_t length_ns(const struct view *view, const struct moment *moment, uint64_t usual_ns)
{
    double length = (double)moment->samples * (double)usual_ns;
    if (view->weighing.seconds_per_weight > 0)
        length = (double)moment->period;
    return (uint64_t)MAX(MIN(length, LONGEST_SAMPLE_NS), 1);
}

typedef ARRAY(size_t) open_slices; /* by depth */

static void add_sample(struct timeline *timeline, open_slices *open, const struct view *view,
                       const struct stack *stack, uint64_t start_ns, uint64_t end_ns)
{
    uint32_t depth = 0;
    for (; depth < MIN(open->count, stack->depth); depth++) {
        struct slice *slice = &timeline->slices.items[open->items[depth]];
        if (slice->end_ns != start_ns ||
            slice->function != stack_function(view, stack, stack->depth - 1 - depth))
            break;
        slice->end_ns = end_ns;
    }
    for (open->count = depth; depth < stack->depth; depth++) {
        ARRAY_PUSH(*open, timeline->slices.count);
        ARRAY_PUSH(timeline->slices,
                   (struct slice){start_ns, end_ns,
                                  stack_function(view, stack, stack->depth - 1 - depth), depth});
    }
}

static void lay_out(struct timeline *timeline, const struct view *view, const struct step *steps,
                    size_t count)
{
    uint64_t origin_ns = NO_TIME, usual_ns = median_gap_ns(steps, count), end_ns = 0;
    for (size_t i = 0; i < count; i++)
        origin_ns = MIN(origin_ns, steps[i].moment->time_ns);

    open_slices open = {0};
    for (const struct step *step = steps; step < steps + count; step++) {
        if (step == steps || step->track != step[-1].track) {
            ARRAY_PUSH(timeline->tracks, (struct track){.first_slice = timeline->slices.count});
            open.count = end_ns = 0;
        }
        const struct moment *moment = step->moment;
        const struct stack *stack = &view->profile->stacks.items[moment->stack];
        uint64_t length = length_ns(view, moment, usual_ns), gap = gap_after(step, steps + count);
        uint64_t start_ns = end_ns, due_ns = start_ns + length;
        if (moment->time_ns != NO_TIME) {
            start_ns = MAX(moment->time_ns - origin_ns, end_ns);
            bool runs_on = step + 1 < steps + count && step[1].track == step->track &&
                           step[1].moment->time_ns != NO_TIME && gap <= PAUSE_FACTOR * length;
            due_ns = moment->time_ns - origin_ns + (runs_on ? gap : length);
        }
        end_ns = MAX(due_ns, start_ns + 1);
        add_sample(timeline, &open, view, stack, start_ns, end_ns);

        struct track *track = &timeline->tracks.items[timeline->tracks.count - 1];
        track->owner = stack_owner(view, stack);
        track->slice_count = timeline->slices.count - track->first_slice;
        timeline->duration_ns = MAX(timeline->duration_ns, end_ns);
    }
    free(open.items);
}

struct timeline timeline_build(const struct view *view)
{
    struct profile *profile = view->profile;
    uint32_t *track_of = rank_items(profile->owners.count, compare_threads, profile);
    ARRAY(struct step) steps = {0};
    for (size_t i = 0; i < profile->moments.count; i++) {
        const struct moment *moment = &profile->moments.items[i];
        ARRAY_PUSH(steps,
                   (struct step){track_of[profile->stacks.items[moment->stack].owner], moment});
    }
    ARRAY_SORT(steps, compare_steps);
    struct timeline timeline = {0};
    if (steps.count)
        lay_out(&timeline, view, steps.items, steps.count);
    free(steps.items);
    free(track_of);
    return timeline;
}

void timeline_release(struct timeline *timeline)
{
    free(timeline->tracks.items);
    free(timeline->slices.items);
}
