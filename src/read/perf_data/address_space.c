#include "read/perf_data/address_space.h"

#include "base/radix.h"

struct address_space *address_space_share(struct address_space *space)
{
    if (space)
        space->references++;
    return space;
}

void address_space_release(struct address_space *space)
{
    while (space && --space->references == 0) {
        struct address_space *before_exec = space->before_exec;
        free(space->mappings.items);
        free(space);
        space = before_exec;
    }
}

static struct address_space *own(struct address_space **space)
{
    struct address_space *old = *space;
    if (old && old->references == 1)
        return old;
    struct address_space *copy = *space = NEW(struct address_space, 1);
    copy->references = 1;
    if (old) {
        copy->mappings.count = old->mappings.count;
        ARRAY_RESERVE(copy->mappings, old->mappings.count + 2);
        if (old->mappings.count)
            memcpy(copy->mappings.items, old->mappings.items,
                   old->mappings.count * sizeof *old->mappings.items);
        copy->before_exec = address_space_share(old->before_exec);
        old->references--;
    }
    return copy;
}

static bool continues(const struct mapping *a, const struct mapping *b)
{
    return a->dso == b->dso && a->bias == b->bias;
}

void address_space_map(struct address_space **space, struct mapping mapping)
{
    /* A JIT compiler changes its pages' protection all the time, which maps nothing new. */
    const struct mapping *known = address_space_find(*space, mapping.start);
    if (mapping.start >= mapping.end ||
        (known && known->end >= mapping.end && continues(known, &mapping)))
        return;

    struct address_space *changed = own(space);
    ARRAY_RESERVE(changed->mappings, changed->mappings.count + 2);
    struct mapping *all = changed->mappings.items;
    size_t first = ARRAY_RANK(changed->mappings, mapping.start);
    size_t end = ARRAY_RANK(changed->mappings, mapping.end);
    first -= first > 0 && all[first - 1].end >= mapping.start;

    /* Of those that it overlaps or touches, the first and the last may stick out. */
    struct mapping left = first < end ? all[first] : mapping;
    struct mapping right = first < end ? all[end - 1] : mapping;
    if (continues(&left, &mapping))
        mapping.start = MIN(mapping.start, left.start);
    if (continues(&right, &mapping))
        mapping.end = MAX(mapping.end, right.end);
    left.end = mapping.start;
    right.start = mapping.end;

    struct mapping pieces[] = {left, mapping, right};
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(pieces); i++)
        if (pieces[i].start < pieces[i].end && pieces[i].dso)
            pieces[count++] = pieces[i];
    memmove(all + first + count, all + end, (changed->mappings.count - end) * sizeof *all);
    memcpy(all + first, pieces, count * sizeof *all);
    changed->mappings.count += first + count - end;
}

void address_space_exec(struct address_space **space)
{
    struct address_space *old = own(space);
    address_space_release(old->before_exec);
    old->before_exec = NULL;
    *space = NULL;
    own(space)->before_exec = old;
}

const struct mapping *address_space_find(const struct address_space *space, uint64_t address)
{
    size_t rank = space ? ARRAY_RANK(space->mappings, address) : 0;
    return rank && address < space->mappings.items[rank - 1].end ? &space->mappings.items[rank - 1]
                                                                 : NULL;
}
