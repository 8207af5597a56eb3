#include "analyze/runs/blame.h"

#include "analyze/row_sum.h"

#define CHAIN_SHARE 0.8 /* of the largest gain */
#define PATH_SHARE 0.25 /* of the suspect's gain */

/* How a suspect lies in the stacks of the largest. */
struct link {
    struct suspect *suspect;
    struct row_sum shared;
    unsigned __int128 weighted_depth;
};

static bool is_on_side(const struct suspects *suspects, const struct row *row)
{
    return suspects->set->runs.items[row_context(suspects->set->view, row)->run].side ==
           suspects->side;
}

static uint64_t weight_on_side(const struct suspects *suspects, const struct suspect *suspect)
{
    uint64_t weight = 0;
    for (size_t i = 0; i < suspect->sightings.count; i++) {
        const struct row *row = suspect->sightings.items[i].row;
        weight += is_on_side(suspects, row) ? row->weight : 0;
    }
    return weight;
}

static void link_row(const struct suspects *suspects, const struct row *row, struct link *links)
{
    const struct view *view = suspects->set->view;
    uint64_t weight = row->weight;
    for (uint32_t depth = 0; depth < row_stack(view, row)->depth; depth++) {
        struct suspect *suspect =
            suspects->of_function[row_function(view, row, row_stack(view, row)->depth - 1 - depth)];
        if (!suspect || suspect->is_settled)
            continue;
        struct link *link = &links[suspect - suspects->list.items];
        link->suspect = suspect;
        link->weighted_depth +=
            link->shared.last_row != row ? (unsigned __int128)weight * depth : 0;
        row_sum_add(&link->shared, row, weight);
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
        if (is_on_side(suspects, largest->sightings.items[i].row))
            link_row(suspects, largest->sightings.items[i].row, links);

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
        if (++at->level < row_stack(view, at->row)->depth)
            gains_add(callers, row_function(view, at->row, at->level), at->row);
    }
    const struct gain *best = gains_largest(callers, side);
    size_t kept = 0;
    for (size_t i = 0; best && i < sightings->count; i++) {
        struct sighting at = sightings->items[i];
        if (at.level < row_stack(view, at.row)->depth &&
            row_function(view, at.row, at.level) == best->function)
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
