#include "read/perf_data/address_space.h"

#include "base/hash.h"

#define LINKAGE_FACTOR 0x9e3779b97f4a7c15 /* any large odd number */

/* A treap: in the order of addresses, with the highest rank on top. Ranks are as good as random,
 * which keeps it balanced. A node with more than one reference is never changed. */
struct region_node {
    struct region region;
    struct region_node *below, *above;
    uint32_t references, rank;
};

static struct region_node *share_node(struct region_node *node)
{
    if (node)
        node->references++;
    return node;
}

static void release_nodes(struct region_node *root)
{
    ARRAY(struct region_node *) pending = {0};
    for (struct region_node *node = root; node || pending.count;) {
        node = node ? node : pending.items[--pending.count];
        struct region_node *unused = --node->references ? NULL : node;
        if (unused && unused->above)
            ARRAY_PUSH(pending, unused->above);
        node = unused ? unused->below : NULL;
        free(unused);
    }
    free(pending.items);
}

/* Trades a reference for one to a node that may be changed. */
static struct region_node *own_node(struct region_node *node)
{
    if (node->references == 1)
        return node;
    node->references--;
    struct region_node *copy = NEW(struct region_node, 1);
    *copy = (struct region_node){node->region, share_node(node->below), share_node(node->above), 1,
                                 node->rank};
    return copy;
}

/* Leaves the regions that start before the address in *tree, and returns the rest. */
static struct region_node *split(struct region_node **tree, uint64_t address)
{
    struct region_node *rest, **low = tree, **high = &rest;
    for (struct region_node *node = *tree; node;) {
        node = own_node(node);
        if (node->region.start < address) {
            *low = node;
            node = *(low = &node->above);
        } else {
            *high = node;
            node = *(high = &node->below);
        }
    }
    *low = *high = NULL;
    return rest;
}

/* Adds regions that lie above all of the tree's. */
static void join(struct region_node **tree, struct region_node *high)
{
    struct region_node *low = *tree;
    while (low && high) {
        if (low->rank > high->rank) {
            *tree = low = own_node(low);
            low = *(tree = &low->above);
        } else {
            *tree = high = own_node(high);
            high = *(tree = &high->below);
        }
    }
    *tree = low ? low : high;
}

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
        release_nodes(space->regions);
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
        copy->regions = share_node(old->regions);
        copy->before_exec = address_space_share(old->before_exec);
        copy->linkage = old->linkage;
        old->references--;
    }
    return copy;
}

static bool continues(const struct region *a, const struct region *b)
{
    return a->dso == b->dso && a->bias == b->bias;
}

static struct region region_at(const struct address_space *space, uint64_t address,
                               struct region otherwise)
{
    const struct region *found = address_space_find(space, address);
    return found ? *found : otherwise;
}

void address_space_map(struct address_space **space, struct region region)
{
    /* A JIT compiler changes its pages' protection all the time, which maps nothing new. */
    const struct region *known = address_space_find(*space, region.start);
    if (region.start >= region.end ||
        (known && known->end >= region.end && continues(known, &region)))
        return;

    const struct dso *change[] = {region.dso, known ? known->dso : NULL};
    if (region.is_binary || (known && known->is_binary)) {
        uint64_t *linkage = &own(space)->linkage;
        *linkage = *linkage * LINKAGE_FACTOR + hash_bytes((const void *)change, sizeof change);
    }

    /* Of those that it overlaps or touches, the first and the last may stick out. */
    struct region left = region.start ? region_at(*space, region.start - 1, region) : region;
    struct region right = region_at(*space, region.end, region);
    struct region_node **tree = &own(space)->regions, *after = split(tree, right.end);
    release_nodes(split(tree, left.start));
    if (continues(&left, &region))
        region.start = left.start;
    if (continues(&right, &region))
        region.end = right.end;
    left.end = region.start;
    right.start = region.end;

    const struct region pieces[] = {left, region, right};
    for (const struct region *piece = pieces; piece < pieces + COUNT_OF(pieces); piece++) {
        if (piece->start >= piece->end || !piece->dso)
            continue;
        struct region_node *node = NEW(struct region_node, 1);
        *node = (struct region_node){*piece, .references = 1,
                                     .rank = hash_bytes(&piece->start, sizeof piece->start)};
        join(tree, node);
    }
    join(tree, after);
}

void address_space_exec(struct address_space **space)
{
    struct address_space *old = own(space);
    address_space_release(old->before_exec);
    old->before_exec = NULL;
    *space = NULL;
    own(space)->before_exec = old;
}

const struct region *address_space_find(const struct address_space *space, uint64_t address)
{
    const struct region_node *node = space ? space->regions : NULL;
    while (node && address - node->region.start >= node->region.end - node->region.start)
        node = address < node->region.start ? node->below : node->above;
    return node ? &node->region : NULL;
}

const struct region *address_space_next(const struct address_space *space, uint64_t address)
{
    const struct region *next = NULL;
    for (const struct region_node *node = space ? space->regions : NULL; node;) {
        bool is_later = node->region.start >= address;
        next = is_later ? &node->region : next;
        node = is_later ? node->below : node->above;
    }
    return next;
}
