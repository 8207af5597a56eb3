#include "analyze/runs/moves.h"

#include <math.h>

/* A function that a JIT inlines keeps a little, from before it was compiled. */
#define VANISHING_FACTOR 10

/* A call is known by its callee and that many frames in all, since inlining differs by call site.
 */
#define CALL_FRAMES 4

#define BOTH_SIDES (1 << BEFORE | 1 << AFTER)

/* The weight that passes through one call. */
struct call {
    size_t run, runs;   /* the latest that made it, and how many have */
    double weight;      /* in the latest */
    double least, most; /* in the others */
};

struct moves {
    const struct noise *noise;
    uint8_t *sides_with;        /* by function: a bit for each side that has it */
    struct interner call_index; /* by its frames */
    ARRAY(struct call) calls;
    double sample_weight;
    struct table homes;
    struct estimate *estimates; /* by series */
    uint64_t (*adopted)[SIDES]; /* by series: from functions that only that side has */
};

static bool is_on_both_sides(const struct moves *moves, function_id function)
{
    return moves->sides_with[function] == BOTH_SIDES;
}

/* The functions that both sides have, from a level outward, so that a caller's new name changes no
 * call. What --by puts above a stack, such as a process, is no caller. */
static void call_key(const struct moves *moves, const struct stack *stack, uint32_t level,
                     function_id *key)
{
    const struct view *view = moves->noise->set->view;
    uint32_t depth = stack->depth - (view->query->grouping != GROUP_NONE);
    for (uint32_t i = 0; i < CALL_FRAMES; i++, level++) {
        while (level < depth && !is_on_both_sides(moves, stack_function(view, stack, level)))
            level++;
        key[i] = level < depth ? stack_function(view, stack, level) : NO_FUNCTION;
    }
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
        if (!is_on_both_sides(moves, stack_function(view, stack, level)))
            continue;
        call_key(moves, stack, level, key);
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

static function_id home_from(const struct moves *moves, const struct row *row, uint32_t level)
{
    const struct run_set *set = moves->noise->set;
    const struct stack *stack = row_stack(set->view, row);
    for (; level < stack->depth; level++) {
        function_id key[CALL_FRAMES];
        if (!is_on_both_sides(moves, stack_function(set->view, stack, level)))
            continue;
        call_key(moves, stack, level, key);
        const struct call *call =
            &moves->calls.items[interner_find(&moves->call_index, key, sizeof key)->value];
        double least = call->runs == run_count(set) ? call->least : 0;
        if ((least + moves->sample_weight) * VANISHING_FACTOR > call->most)
            return key[0];
    }
    return NO_FUNCTION;
}

static function_id home_of(const void *moves, const struct row *row)
{
    return home_from(moves, row, 0);
}

static void find_sides(struct moves *moves)
{
    const struct run_set *set = moves->noise->set;
    moves->sides_with = NEW(uint8_t, set->view->functions.count);
    for (size_t run = 0; run < run_count(set); run++)
        FOR_EACH_ROW(row, run_at(set, run))
            for (uint32_t level = row_stack(set->view, row)->depth; level-- > 0;)
                moves->sides_with[row_function(set->view, row, level)] |= 1 << run_side(set, run);
}

static void find_adopted(struct moves *moves)
{
    const struct run_set *set = moves->noise->set;
    moves->adopted = memory_zeroed(moves->homes.series.count, sizeof *moves->adopted);
    for (size_t run = 0; run < run_count(set); run++)
        FOR_EACH_ROW(row, run_at(set, run))
            if (!is_on_both_sides(moves, row_function(set->view, row, 0)))
                moves->adopted[table_place(&moves->homes, home_of(moves, row))]
                              [run_side(set, run)] += row->weight;
}

struct moves *moves_new(const struct noise *noise, double least_weight)
{
    const struct run_set *set = noise->set;
    struct moves *moves = NEW(struct moves, 1);
    struct series totals = series_of_totals(set);
    *moves = (struct moves){noise, .sample_weight = totals.sample_weight};
    free(totals.weights);
    find_sides(moves);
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
    find_adopted(moves);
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
    free(moves->adopted);
    free(moves->sides_with);
    free(moves);
}

static double gain_of_sums(const struct noise *noise, const uint64_t *sums, enum side side)
{
    double mean[SIDES];
    for (enum side each = BEFORE; each < SIDES; each++)
        mean[each] = (double)sums[each] / (double)noise->set->counts[each];
    return gain_beyond_machine(noise, mean, side);
}

/* What a function with a home of its own has taken over from those that vanished beside it, under
 * its main caller. It has taken nothing unless it has gained about all of that. */
static double inheritance(const struct moves *moves, const struct suspect *suspect, enum side side)
{
    uint64_t *by_caller = NEW(uint64_t, moves->homes.series.count);
    for (size_t i = 0; i < suspect->sightings.count; i++) {
        const struct sighting *at = &suspect->sightings.items[i];
        if (at->side == side && home_of(moves, at->row) == suspect->function)
            by_caller[table_place(&moves->homes, home_from(moves, at->row, at->level + 1))] +=
                at->row->weight;
    }
    size_t caller = 0;
    for (size_t i = 0; i < moves->homes.series.count; i++)
        caller = by_caller[i] > by_caller[caller] ? i : caller;
    double vanished =
        by_caller[caller] ? -gain_of_sums(moves->noise, moves->adopted[caller], side) : 0;
    free(by_caller);
    return vanished > 0 && vanished <= suspect->gain + ERRORS_OF_MOVE * suspect->estimate.error
               ? vanished
               : 0;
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
        double part = gain_of_sums(noise, within[i], side);
        double weight = square(part) / (square(part) + square(whole->error));
        wholes += weight * gain_beyond_machine(noise, whole->mean, side);
        parts += weight * part;
        variance += square(weight * whole->error);
    }
    free(within);
    wholes -= parts * inheritance(moves, suspect, side) / suspect->gain;
    return parts > 0 ? (struct novelty){wholes / parts, sqrt(variance) / parts}
                     : (struct novelty){0, INFINITY};
}
