#include "analyze/runs/run_set.h"

#include "analyze/stack_sum.h"
#include "base/parallel.h"

/* By frame id. It goes by the recorded name, which no rewrite or granularity has touched. */
static bool *mark_interrupts(const struct profile *profile)
{
    bool *is_interrupt = NEW(bool, profile->frames.count);
    for (size_t id = 0; id < profile->frames.count; id++)
        is_interrupt[id] = frame_enters_interrupt(&profile->frames.items[id]);
    return is_interrupt;
}

struct run_set run_set_of(const struct view *view)
{
    const struct profile *profile = view->profile;
    struct run_set set = {view};
    for (size_t i = 0; i < profile->inputs.count; i++) {
        enum side side = i < view->baseline_inputs ? BEFORE : AFTER;
        ARRAY_PUSH(set.runs, (struct compared_run){side, .size = 1});
        set.counts[side]++;
    }

    bool *is_interrupt = mark_interrupts(profile);
    for (size_t i = 0; set.runs.count && i < profile->stacks.count; i++) {
        const struct stack *stack = &profile->stacks.items[i];
        bool is_interrupted = false;
        for (uint32_t level = 0; level < stack->depth; level++)
            is_interrupted |= is_interrupt[stack->frames[level]];
        if (is_interrupted) {
            set.interrupt_samples += stack->samples;
            continue;
        }
        struct compared_run *run = &set.runs.items[stack_owner(view, stack)->input];
        ARRAY_PUSH(run->stacks, stack);
        run->amount.samples += stack->samples;
        run->amount.weight += stack_weight(view, stack);
    }
    free(is_interrupt);
    return set;
}

void run_set_release(struct run_set *set)
{
    for (size_t i = 0; i < set->runs.count; i++)
        free(set->runs.items[i].stacks.items);
    free(set->runs.items);
}

struct tallying {
    const struct run_set *set;
    uint32_t most_levels;
    const bool *is_left_out; /* may be NULL */
    run_tally *tallies;
};

/* `sums` is by function, and all zeros before and after. */
static run_tally tally_run(const struct tallying *tallying, const struct compared_run *run,
                           struct stack_sum *sums)
{
    const struct view *view = tallying->set->view;
    run_tally tally = {0};
    for (size_t i = 0; i < run->stacks.count; i++) {
        const struct stack *stack = run->stacks.items[i];
        uint64_t weight = stack_weight(view, stack);
        if (!weight ||
            (tallying->is_left_out && tallying->is_left_out[stack_function(view, stack, 0)]))
            continue;
        for (uint32_t level = 0, end = MIN(stack->depth, tallying->most_levels); level < end;
             level++) {
            function_id function = stack_function(view, stack, level);
            if (!sums[function].last_stack)
                ARRAY_PUSH(tally, (struct function_share){function});
            stack_sum_add(&sums[function], stack, weight);
        }
    }
    for (size_t i = 0; i < tally.count; i++) {
        tally.items[i].weight = sums[tally.items[i].function].total;
        sums[tally.items[i].function] = (struct stack_sum){0};
    }
    return tally;
}

static size_t threads_for(const struct run_set *set)
{
    return MIN(view_threads(set->view), set->runs.count);
}

static void tally_share(void *context, size_t thread)
{
    const struct tallying *tallying = context;
    const struct run_set *set = tallying->set;
    struct stack_sum *sums = NEW(struct stack_sum, set->view->functions.count);
    for (size_t i = thread; i < set->runs.count; i += threads_for(set))
        tallying->tallies[i] = tally_run(tallying, &set->runs.items[i], sums);
    free(sums);
}

static run_tally *tally(const struct run_set *set, uint32_t most_levels, const bool *is_left_out)
{
    struct tallying tallying = {set, most_levels, is_left_out, NEW(run_tally, set->runs.count)};
    parallel_run(threads_for(set), tally_share, &tallying);
    return tallying.tallies;
}

run_tally *tally_self(const struct run_set *set)
{
    return tally(set, 1, NULL);
}

run_tally *tally_inclusive(const struct run_set *set, const bool *is_left_out)
{
    return tally(set, UINT32_MAX, is_left_out);
}

void tallies_free(const struct run_set *set, run_tally *tallies)
{
    for (size_t i = 0; i < set->runs.count; i++)
        free(tallies[i].items);
    free(tallies);
}
