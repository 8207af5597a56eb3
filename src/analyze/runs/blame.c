#include "analyze/runs/blame.h"

#include "analyze/stack_sum.h"

#define CHAIN_SHARE 0.8 /* of the largest gain */
#define PATH_SHARE 0.25 /* of the suspect's gain */

/* How a suspect lies in the stacks of the largest. */
struct link {
    struct suspect *suspect;
    struct stack_sum shared;
    unsigned __int128 weighted_depth;
};

static bool is_on_side(const struct suspects *suspects, const struct stack *stack)
{
    return stack_is_baseline(suspects->set->view, stack) == (suspects->side == BEFORE);
}

static uint64_t weight_on_side(const struct suspects *suspects, const struct suspect *suspect)
{
    uint64_t weight = 0;
    for (size_t i = 0; i < suspect->sightings.count; i++) {
        const struct stack *stack = suspect->sightings.items[i].stack;
        weight += is_on_side(suspects, stack) ? stack_weight(suspects->set->view, stack) : 0;
    }
    return weight;
}

static void link_stack(const struct suspects *suspects, const struct stack *stack,
                       struct link *links)
{
    const struct view *view = suspects->set->view;
    uint64_t weight = stack_weight(view, stack);
    for (uint32_t depth = 0; depth < stack->depth; depth++) {
        struct suspect *suspect =
            suspects->of_function[stack_function(view, stack, stack->depth - 1 - depth)];
        if (!suspect || suspect->is_settled)
            continue;
        struct link *link = &links[suspect - suspects->list.items];
        link->suspect = suspect;
        link->weighted_depth +=
            link->shared.last_stack != stack ? (unsigned __int128)weight * depth : 0;
        stack_sum_add(&link->shared, stack, weight);
    }
}

static double mean_depth(const struct link *link)
{
    return (double)link->weighted_depth / (double)MAX(link->shared.total, 1);
}

static int compare_outermost_first(const void *left, const void *right)
{
    const struct link *a = left, *b = right;
    int order = COMPARE(mean_depth(a), mean_depth(b));
    return order ? order : strcmp(a->suspect->name, b->suspect->name);
}

const struct suspect *blame_chain(struct suspects *suspects, struct suspect *largest,
                                  name_list *chain)
{
    struct link *links = NEW(struct link, suspects->list.count);
    for (size_t i = 0; i < largest->sightings.count; i++)
        if (is_on_side(suspects, largest->sightings.items[i].stack))
            link_stack(suspects, largest->sightings.items[i].stack, links);

    size_t length = 0;
    for (size_t i = 0; i < suspects->list.count; i++) {
        struct suspect *suspect = links[i].suspect;
        if (!suspect || 2 * links[i].shared.total < weight_on_side(suspects, suspect))
            continue;
        suspect->is_settled = true;
        if (suspect->gain >= CHAIN_SHARE * largest->gain)
            links[length++] = links[i];
    }
    qsort(links, length, sizeof *links, compare_outermost_first);
    for (size_t i = 0; i < length; i++)
        ARRAY_PUSH(*chain, links[i].suspect->name);
    const struct suspect *outermost = links[0].suspect;
    free(links);
    return outermost;
}

/* Moves each sighting out to its caller, and keeps those whose caller gained the most. Returns that
 * caller's gain, or NULL where the stacks end. */
static const struct gain *step_outward(sighting_list *sightings, enum side side,
                                       struct gains *callers)
{
    const struct view *view = callers->set->view;
    gains_clear(callers);
    for (size_t i = 0; i < sightings->count; i++) {
        struct sighting *at = &sightings->items[i];
        if (++at->level < at->stack->depth)
            gains_add(callers, stack_function(view, at->stack, at->level), at->stack);
    }
    const struct gain *best = gains_largest(callers, side);
    size_t kept = 0;
    for (size_t i = 0; best && i < sightings->count; i++) {
        struct sighting at = sightings->items[i];
        if (at.level < at.stack->depth &&
            stack_function(view, at.stack, at.level) == best->function)
            sightings->items[kept++] = at;
    }
    sightings->count = kept;
    return best;
}

name_list blame_path(const struct suspect *suspect, enum side side, struct gains *scratch)
{
    sighting_list sightings = {0};
    for (size_t i = 0; i < suspect->sightings.count; i++)
        ARRAY_PUSH(sightings, suspect->sightings.items[i]);

    name_list path = {0};
    ARRAY_PUSH(path, suspect->name);
    for (const struct gain *caller; (caller = step_outward(&sightings, side, scratch)) &&
                                    gain_on(caller, side) >= PATH_SHARE * suspect->gain;)
        ARRAY_PUSH(path, function_name(scratch->set->view, caller->function));
    free(sightings.items);

    for (size_t inner = 0, outer = path.count - 1; inner < outer; inner++, outer--) {
        const char *name = path.items[inner];
        path.items[inner] = path.items[outer];
        path.items[outer] = name;
    }
    return path;
}
