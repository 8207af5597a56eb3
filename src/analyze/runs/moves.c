#include "analyze/runs/moves.h"

#include <math.h>

/* A function that a JIT inlines keeps a little, from before it was compiled. */
#define VANISHING_FACTOR 10

/* A call is known by its callee and that many frames in all, since inlining differs by call site.
 */
#define CALL_FRAMES 4

/* The weight that passes through one call. */
struct call {
    size_t run, runs;   /* the latest that made it, and how many have */
    double weight;      /* in the latest */
    double least, most; /* in the others */
};

struct moves {
    const struct noise *noise;
    struct interner call_index; /* by its frames */
    ARRAY(struct call) calls;
    double sample_weight;
    struct table homes;
    struct estimate *estimates; /* by series */
};

static void call_key(const struct view *view, const struct stack *stack, uint32_t level,
                     function_id *key)
{
    /* What --by puts above a stack, such as a process, is no caller. */
    uint32_t depth = stack->depth - (view->query->grouping != GROUP_NONE);
    for (uint32_t i = 0; i < CALL_FRAMES; i++)
        key[i] = level + i < depth ? stack_function(view, stack, level + i) : NO_FUNCTION;
}

static void end_run(const struct moves *moves, struct call *call)
{
    double weight = call->weight / moves->noise->sizes[call->run];
    call->least = call->runs++ ? fmin(call->least, weight) : weight;
    call->most = fmax(call->most, weight);
    call->weight = 0;
}

static void add_calls(struct moves *moves, const struct row *row, size_t run)
{
    const struct view *view = moves->noise->set->view;
    const struct stack *stack = row_stack(view, row);
    for (uint32_t level = 0; level < stack->depth; level++) {
        function_id key[CALL_FRAMES];
        bool is_new;
        call_key(view, stack, level, key);
        size_t index = interner_put(&moves->call_index, key, sizeof key, &is_new)->value;
        if (is_new)
            ARRAY_PUSH(moves->calls, (struct call){run});
        struct call *call = &moves->calls.items[index];
        if (call->run != run)
            end_run(moves, call);
        call->run = run;
        call->weight += (double)row->weight;
    }
}

static function_id home_of(const void *context, const struct row *row)
{
    const struct moves *moves = context;
    const struct run_set *set = moves->noise->set;
    const struct stack *stack = row_stack(set->view, row);
    for (uint32_t level = 0; level < stack->depth; level++) {
        function_id key[CALL_FRAMES];
        call_key(set->view, stack, level, key);
        const struct call *call =
            &moves->calls.items[interner_find(&moves->call_index, key, sizeof key)->value];
        double least = call->runs == run_count(set) ? call->least : 0;
        if ((least + moves->sample_weight) * VANISHING_FACTOR > call->most)
            return key[0];
    }
    return NO_FUNCTION;
}

struct moves *moves_new(const struct noise *noise, double least_weight)
{
    const struct run_set *set = noise->set;
    struct moves *moves = NEW(struct moves, 1);
    struct series totals = series_of_totals(set);
    *moves = (struct moves){noise, .sample_weight = totals.sample_weight};
    free(totals.weights);
    for (size_t run = 0; run < run_count(set); run++)
        FOR_EACH_ROW(row, run_at(set, run))
            add_calls(moves, row, run);
    for (size_t i = 0; i < moves->calls.count; i++)
        end_run(moves, &moves->calls.items[i]);

    moves->homes =
        table_of(set, (struct charging){.choose = home_of, .context = moves}, least_weight);
    moves->estimates = NEW(struct estimate, moves->homes.series.count);
    for (size_t i = 0; i < moves->homes.series.count; i++)
        moves->estimates[i] = estimate_of(noise, &moves->homes.series.items[i]);
    return moves;
}

void moves_free(struct moves *moves)
{
    if (!moves)
        return;
    interner_release(&moves->call_index);
    free(moves->calls.items);
    table_release(&moves->homes);
    free(moves->estimates);
    free(moves);
}

/* What the homes gained in all, over what they gained within the suspect. Each counts only as far
 * as that part would show through its noise, so that a busy home which it barely touches does not.
 */
struct novelty moves_novelty(const struct moves *moves, const struct suspect *suspect,
                             enum side side)
{
    const struct noise *noise = moves->noise;
    uint64_t(*within)[SIDES] = memory_zeroed(moves->homes.series.count, sizeof *within);
    for (size_t i = 0; i < suspect->sightings.count; i++) {
        const struct sighting *at = &suspect->sightings.items[i];
        within[table_place(&moves->homes, home_of(moves, at->row))][at->side] += at->row->weight;
    }
    double wholes = 0, parts = 0, variance = 0;
    for (size_t i = 0; i < moves->homes.series.count; i++) {
        const struct estimate *whole = &moves->estimates[i];
        double mean[SIDES];
        for (enum side each = BEFORE; each < SIDES; each++)
            mean[each] = (double)within[i][each] / (double)noise->set->counts[each];
        double part = gain_beyond_machine(noise, mean, side);
        double weight = square(part) / (square(part) + square(whole->error));
        wholes += weight * gain_beyond_machine(noise, whole->mean, side);
        parts += weight * part;
        variance += square(weight * whole->error);
    }
    free(within);
    return parts > 0 ? (struct novelty){wholes / parts, sqrt(variance) / parts}
                     : (struct novelty){0, INFINITY};
}
