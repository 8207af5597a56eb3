#include "analyze/runs/blame.h"

#include <math.h>

#include "analyze/row_sum.h"
#include "analyze/runs/machine.h"

#define CHAIN_SHARE 0.8 /* of the largest gain */
#define PATH_SHARE 0.25 /* of the suspect's gain */

/* How a suspect lies in the stacks of the largest. */
struct link {
    struct suspect *suspect;
    struct row_sum shared;
    unsigned __int128 weighted_depth;
};

static void link_row(const struct suspects *suspects, const struct row *row, struct link *links)
{
    const struct view *view = suspects->noise->set->view;
    uint32_t depths = row_stack(view, row)->depth;
    for (uint32_t depth = 0; depth < depths; depth++) {
        struct suspect *suspect =
            suspects->of_function[row_function(view, row, depths - 1 - depth)];
        if (!suspect || suspect->is_settled)
            continue;
        struct link *link = &links[suspect - suspects->list.items];
        link->suspect = suspect;
        link->weighted_depth +=
            link->shared.last_row != row ? (unsigned __int128)row->weight * depth : 0;
        row_sum_add(&link->shared, row, row->weight);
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

/* The change starts at the outermost link that does little besides calling the next ones. A link
 * that holds nearly the whole run says nothing, and neither does one without a name. */
static size_t choose_link(const struct suspects *suspects, const struct link *links, size_t length,
                          double whole)
{
    const struct view *view = suspects->noise->set->view;
    enum side side = suspects->side;
    size_t chosen = length - 1;
    for (size_t i = length - 1; i-- > 0;) {
        const struct suspect *outer = links[i].suspect, *inner = links[chosen].suspect;
        bool is_close = CHAIN_SHARE * outer->estimate.mean[side] <= inner->estimate.mean[side];
        if (!is_unnamed(view, outer->function) &&
            outer->estimate.mean[other_side(side)] < NEARLY_ALL * whole &&
            (is_close || is_unnamed(view, inner->function)))
            chosen = i;
    }
    return chosen;
}

const struct suspect *blame_chain(struct suspects *suspects, struct suspect *largest, double whole,
                                  string_list *chain)
{
    struct link *links = NEW(struct link, suspects->list.count);
    for (size_t i = 0; i < largest->sightings.count; i++)
        if (largest->sightings.items[i].side == suspects->side)
            link_row(suspects, largest->sightings.items[i].row, links);

    size_t length = 0;
    double runs = (double)suspects->noise->set->counts[suspects->side];
    for (size_t i = 0; i < suspects->list.count; i++) {
        struct suspect *suspect = links[i].suspect;
        if (!suspect ||
            2 * (double)links[i].shared.total < suspect->estimate.mean[suspects->side] * runs)
            continue;
        suspect->is_settled = true;
        if (suspect->gain >= CHAIN_SHARE * largest->gain)
            links[length++] = links[i];
    }
    qsort(links, length, sizeof *links, compare_outermost_first);
    size_t chosen = choose_link(suspects, links, length, whole);
    for (size_t i = chosen; i < length; i++)
        ARRAY_PUSH(*chain, links[i].suspect->name);
    const struct suspect *named = links[chosen].suspect;
    free(links);
    return named;
}

/* Sums of sightings, by a key that tells their frames apart. */
struct frame_sum {
    frame_id frame; /* any with that key */
    uint64_t weight[SIDES];
};

struct frame_sums {
    struct interner index;
    ARRAY(struct frame_sum) list;
};

static void sums_add(struct frame_sums *sums, const uintptr_t key[2], frame_id frame,
                     struct sighting at)
{
    bool is_new;
    size_t index = interner_put(&sums->index, key, 2 * sizeof *key, &is_new)->value;
    if (is_new)
        ARRAY_PUSH(sums->list, (struct frame_sum){frame});
    sums->list.items[index].weight[at.side] += at.row->weight;
}

static void sums_release(struct frame_sums *sums)
{
    interner_release(&sums->index);
    free(sums->list.items);
}

/* Moves each sighting out to its caller, and keeps those whose caller gained the most. Returns that
 * caller, or NO_FUNCTION if none gained `least`. */
static function_id step_outward(const struct suspects *suspects, sighting_list *sightings,
                                double least)
{
    const struct run_set *set = suspects->noise->set;
    const struct view *view = set->view;
    struct frame_sums callers = {0};
    for (struct sighting *at = sightings->items; at < sightings->items + sightings->count; at++)
        if (++at->level < row_stack(view, at->row)->depth)
            sums_add(&callers, (uintptr_t[2]){row_function(view, at->row, at->level)},
                     row_stack(view, at->row)->frames[at->level], *at);

    function_id best = NO_FUNCTION;
    for (size_t i = 0; i < callers.list.count; i++) {
        const struct frame_sum *sum = &callers.list.items[i];
        function_id caller = view->function_of.items[sum->frame];
        double mean[SIDES] = {(double)sum->weight[BEFORE] / (double)set->counts[BEFORE],
                              (double)sum->weight[AFTER] / (double)set->counts[AFTER]};
        double gain = gain_beyond_machine(suspects->noise, mean, suspects->side);
        if (gain > least ||
            (gain == least && (best == NO_FUNCTION || compare_functions(view, caller, best) < 0))) {
            best = caller;
            least = gain;
        }
    }
    sums_release(&callers);

    size_t kept = 0;
    for (const struct sighting *at = sightings->items; at < sightings->items + sightings->count;
         at++)
        if (at->level < row_stack(view, at->row)->depth &&
            row_function(view, at->row, at->level) == best)
            sightings->items[kept++] = *at;
    sightings->count = kept;
    return best;
}

static void find_path(const struct suspects *suspects, const struct suspect *suspect,
                      struct blamed_place *place)
{
    const struct view *view = suspects->noise->set->view;
    sighting_list sightings = {0};
    for (size_t i = 0; i < suspect->sightings.count; i++)
        ARRAY_PUSH(sightings, suspect->sightings.items[i]);

    string_list *path = &place->path;
    for (function_id at = suspect->function; at != NO_FUNCTION;
         at = step_outward(suspects, &sightings, PATH_SHARE * suspect->gain)) {
        ARRAY_PUSH(*path, function_name(view, at));
        place->starts_unnamed = is_unnamed(view, at);
    }
    free(sightings.items);

    for (size_t inner = 0; inner < path->count / 2; inner++) {
        const char *name = path->items[inner];
        path->items[inner] = path->items[path->count - 1 - inner];
        path->items[path->count - 1 - inner] = name;
    }
}

/* An edit moves lines, so they cannot be matched between the sides. */
static void find_line(const struct suspects *suspects, const struct suspect *suspect,
                      struct blamed_place *place)
{
    const struct view *view = suspects->noise->set->view;
    struct frame_sums lines = {0};
    for (size_t i = 0; i < suspect->sightings.count; i++) {
        struct sighting at = suspect->sightings.items[i];
        frame_id id = row_stack(view, at.row)->frames[at.level];
        const struct frame *frame = view_frame(view, id);
        if (at.side == suspects->side && frame->file && frame->line)
            sums_add(&lines, (uintptr_t[2]){(uintptr_t)frame->file, frame->line}, id, at);
    }
    uint64_t most = 0;
    for (size_t i = 0; i < lines.list.count; i++) {
        const struct frame *frame = view_frame(view, lines.list.items[i].frame);
        int order = COMPARE(most, lines.list.items[i].weight[suspects->side]);
        order = order ? order : compare_strings(frame->file, place->file);
        if (order < 0 || (!order && frame->line < place->line)) {
            most = lines.list.items[i].weight[suspects->side];
            place->file = frame->file;
            place->line = frame->line;
        }
    }
    sums_release(&lines);
}

struct blamed_place blame_place(const struct suspects *suspects, const struct suspect *suspect)
{
    struct blamed_place place = {0};
    find_path(suspects, suspect, &place);
    find_line(suspects, suspect, &place);
    return place;
}
