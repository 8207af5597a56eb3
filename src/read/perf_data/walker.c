#include "read/perf_data/walker.h"

#include "symbols/unwind/unwind.h"

#define WORD sizeof(uint64_t)

/* Where addresses are looked up. Neighbouring frames are mostly in one region. */
struct scope {
    const struct address_space *space;
    struct region recent;
};

void walker_init(struct walker *walker, const struct metadata *metadata, unsigned needs)
{
    struct dso *nowhere = dsos_get(metadata->dsos, DSO_NAMELESS, &(struct identity){""});
    const struct architecture *architecture =
        architecture_find(span_of(metadata->machine), PERF_SAMPLE_REGS_ABI_64);
    *walker = (struct walker){
        metadata->machine, nowhere, {metadata->profile}, .last.addresses = span_of(NULL)};
    if (architecture && (needs & NEED_REPAIR)) {
        walker->repairer = (struct repairer){architecture, &walker->locations, nowhere};
        walker->locations.fields = FIELD_REPAIRED;
    }
}

static inline location_id locate(struct walker *walker, struct scope *scope, uint64_t address,
                                 bool is_return)
{
    if (address - scope->recent.start >= scope->recent.end - scope->recent.start) {
        const struct region *region = address_space_find(scope->space, address);
        /* Only the top bit of such an address matters: it tells the kernel's from a user's. */
        if (!region)
            return locations_intern(&walker->locations, walker->nowhere, address & DSO_HIGH_ADDRESS,
                                    LOCATION_SAMPLED);
        scope->recent = *region;
    }
    return locations_intern(&walker->locations, scope->recent.dso, address - scope->recent.bias,
                            is_return ? LOCATION_RETURN : LOCATION_SAMPLED);
}

/* execve replaces the mappings some time before it replaces the registers. */
static struct scope user_scope(const struct placed_sample *sample, uint64_t first_address)
{
    const struct address_space *space = sample->user;
    if (sample->mode == PERF_RECORD_MISC_KERNEL && space && space->before_exec &&
        !address_space_find(space, first_address))
        space = space->before_exec;
    return (struct scope){space};
}

static struct scope scope_for(const struct placed_sample *sample, unsigned mode,
                              uint64_t first_address)
{
    if (mode == PERF_RECORD_MISC_USER)
        return user_scope(sample, first_address);
    return (struct scope){mode == PERF_RECORD_MISC_KERNEL ? sample->kernel : NULL};
}

static const struct rule *rule_at(struct walker *walker, const struct architecture *architecture,
                                  location_id id)
{
    struct location *location = &walker->locations.all.items[id];
    if (!location->rule)
        location->rule = dso_rule(location->dso, architecture,
                                  location->place - (location->kind == LOCATION_RETURN));
    return location->rule;
}

static const struct architecture *architecture_of(const struct walker *walker,
                                                  const struct placed_sample *sample)
{
    return sample->raw.registers.size
               ? architecture_find(span_of(walker->machine), sample->raw.register_abi)
               : NULL;
}

/* On arm64, perf saves the link register, for a leaf whose caller is only there. 0 if it is not. */
static uint64_t link_register(struct walker *walker, const struct placed_sample *sample,
                              location_id leaf)
{
    const struct architecture *architecture = architecture_of(walker, sample);
    if (!architecture || architecture->link == architecture->pc)
        return 0;
    return unsaved_return_address(architecture, rule_at(walker, architecture, leaf),
                                  sample->layout->attr.sample_regs_user,
                                  sample->raw.registers.data);
}

/* Since Linux 6.12, the chain of a probe at a function's start has the function's own return
 * address. That may be what this is, unless the call is known to lead elsewhere. */
static bool may_be_whole_probe(const struct walker *walker, const struct placed_sample *sample,
                               location_id leaf, location_id hidden)
{
    const struct location *probe = &walker->locations.all.items[leaf],
                          *callee = &walker->locations.all.items[hidden];
    return sample->mode == PERF_RECORD_MISC_USER &&
           sample->layout->attr.type == PERF_TYPE_TRACEPOINT &&
           (callee->dso == walker->nowhere ||
            (callee->dso == probe->dso && callee->place == probe->place));
}

static bool is_marker(uint64_t word)
{
    return word >= (uint64_t)PERF_CONTEXT_MAX;
}

/* Adds what the frame pointers left out between a leaf and the next address, if there is one. */
static void add_leaf_callers(struct walker *walker, const struct placed_sample *sample,
                             struct scope *scope, location_id leaf, uint64_t next)
{
    uint64_t link = link_register(walker, sample, leaf);
    location_id inner = leaf, hidden = NO_LOCATION;
    if (link && link != next) {
        inner = locate(walker, scope, link, true);
        ARRAY_PUSH(walker->path, inner);
    }
    if (next && !is_marker(next))
        hidden = repairer_find(&walker->repairer, scope->space, inner,
                               locate(walker, scope, next, true));
    if (hidden != NO_LOCATION && !may_be_whole_probe(walker, sample, leaf, hidden))
        ARRAY_PUSH(walker->path, hidden);
}

static unsigned mode_after(uint64_t marker)
{
    return marker == (uint64_t)PERF_CONTEXT_USER     ? PERF_RECORD_MISC_USER
           : marker == (uint64_t)PERF_CONTEXT_KERNEL ? PERF_RECORD_MISC_KERNEL
                                                     : PERF_RECORD_MISC_CPUMODE_UNKNOWN;
}

/* How many words two runs of addresses have in common at their ends. */
static size_t count_shared(struct span a, struct span b)
{
    const size_t block = 4 * WORD;
    size_t most = MIN(a.size, b.size), bytes = 0;
    while (bytes + block <= most &&
           memcmp(span_end(a) - bytes - block, span_end(b) - bytes - block, block) == 0)
        bytes += block;
    while (bytes < most &&
           load_u64(span_end(a) - bytes - WORD) == load_u64(span_end(b) - bytes - WORD))
        bytes += WORD;
    return bytes / WORD;
}

/* The addresses up to a chain's next marker. A sample mostly has the outer callers of the one
 * before it, which need not be looked at again: *shared is their number. */
static struct span next_callers(struct span rest, struct span last, size_t *shared)
{
    *shared = count_shared(rest, last);
    const char *at = rest.data, *seen = span_end(rest) - *shared * WORD;
    while (at < seen && !is_marker(load_u64(at)))
        at += WORD;
    if (at == seen)
        return rest;
    *shared = count_shared(span_between(rest.data, at), last);
    return span_between(rest.data, at);
}

/* These two add the callers up to a chain's next marker, and return what is left of it. */

/* The kernel's part may pass through interrupts, so its addresses need not follow calls. */
static struct span add_kernel_callers(struct walker *walker, struct scope *scope, struct span rest)
{
    ARRAY_RESERVE(walker->path, walker->path.count + rest.size / WORD);
    location_id *out = walker->path.items + walker->path.count;
    for (; rest.size && !is_marker(load_u64(rest.data)); rest = span_after(rest, WORD))
        *out++ = locate(walker, scope, load_u64(rest.data), false);
    walker->path.count = (size_t)(out - walker->path.items);
    return rest;
}

/* It works inward from the end of the room that they may need, and then closes the gap. */
static struct span add_user_callers(struct walker *walker, struct scope *scope, struct span rest)
{
    struct callers *last = &walker->last;
    size_t shared;
    struct span addresses =
        next_callers(rest, last->space == scope->space ? last->addresses : span_of(NULL), &shared);
    size_t count = addresses.size / WORD;
    ARRAY_RESERVE(last->depths, count + 1);
    ARRAY_RESERVE(walker->path, walker->path.count + 2 * count);
    last->depths.items[0] = 0;
    size_t shared_depth = last->depths.items[shared];
    location_id *start = walker->path.items + walker->path.count, *end = start + 2 * count;
    location_id *inner =
        memcpy(end - shared_depth, walker->path.items + last->path_end - shared_depth,
               shared_depth * sizeof *end);
    for (size_t i = shared; i < count; i++) {
        location_id id =
            locate(walker, scope, load_u64(span_end(addresses) - (i + 1) * WORD), true);
        location_id hidden =
            i ? repairer_find(&walker->repairer, scope->space, id, *inner) : NO_LOCATION;
        if (hidden != NO_LOCATION)
            *--inner = hidden;
        *--inner = id;
        last->depths.items[i + 1] = (uint32_t)(end - inner);
    }
    memmove(start, inner, (size_t)(end - inner) * sizeof *end);
    walker->path.count += (size_t)(end - inner);
    last->space = scope->space;
    last->addresses = addresses;
    last->path_end = walker->path.count;
    return span_after(rest, addresses.size);
}

/* [KERNEL address...] [USER address...], each part from its innermost frame. */
static void walk_chain(struct walker *walker, const struct placed_sample *sample, bool with_user)
{
    struct span rest = sample->raw.chain;
    for (unsigned mode = PERF_RECORD_MISC_USER; rest.size;) {
        uint64_t address = load_u64(rest.data);
        rest = span_after(rest, WORD);
        if (is_marker(address)) {
            mode = mode_after(address);
            continue;
        }
        bool is_user = mode == PERF_RECORD_MISC_USER;
        if (is_user && !with_user)
            return;
        struct scope scope = scope_for(sample, mode, address);
        location_id leaf = locate(walker, &scope, address, false);
        ARRAY_PUSH(walker->path, leaf);
        if (is_user)
            add_leaf_callers(walker, sample, &scope, leaf, rest.size ? load_u64(rest.data) : 0);
        rest = is_user ? add_user_callers(walker, &scope, rest)
                       : add_kernel_callers(walker, &scope, rest);
    }
}

/* Steps that led out of the code, and never back, were wrong ones. */
static void drop_wrong_steps(struct walker *walker, size_t leaf)
{
    const struct location *all = walker->locations.all.items;
    while (walker->path.count > leaf + 1 &&
           !dso_may_hold_code(all[walker->path.items[walker->path.count - 1]].dso))
        walker->path.count--;
}

/* Returns whether the stack was cut. */
static bool unwind(struct walker *walker, const struct placed_sample *sample,
                   struct unwinder *unwinder)
{
    struct scope scope = user_scope(sample, unwinder_pc(unwinder));
    const struct rule *rule;
    size_t leaf = walker->path.count;
    do {
        location_id id = locate(walker, &scope, unwinder_pc(unwinder), unwinder->at_return);
        ARRAY_PUSH(walker->path, id);
        rule = rule_at(walker, unwinder->architecture, id);
    } while (unwinder_step(unwinder, rule));

    /* Where the saved bytes reach the top of the stack, a frame pointer beyond them is nonsense. */
    if (!unwinder->ran_out || (rule->kind == RULE_NONE && !sample->raw.stack_is_full)) {
        drop_wrong_steps(walker, leaf);
        return false;
    }
    /* As in perf, [unknown] stands for the missing callers. */
    location_id missing =
        locations_intern(&walker->locations, walker->nowhere, 0, LOCATION_SAMPLED);
    ARRAY_PUSH(walker->path, missing);
    return sample->raw.stack.size > 0; /* in exec and exit there is no stack to save */
}

bool walker_walk(struct walker *walker, const struct placed_sample *sample)
{
    const struct raw_sample *raw = &sample->raw;
    const struct architecture *architecture =
        event_saves_stacks(sample->layout) ? architecture_of(walker, sample) : NULL;
    struct unwinder unwinder;
    bool unwinds = architecture &&
                   unwinder_start(&unwinder, architecture, sample->layout->attr.sample_regs_user,
                                  raw->registers.data, raw->stack);
    size_t start = walker->path.count;
    if (raw->chain.size)
        walk_chain(walker, sample, !unwinds);
    bool is_cut = unwinds && unwind(walker, sample, &unwinder);
    if (walker->path.count == start && event_has(sample->layout, PERF_SAMPLE_IP)) {
        struct scope scope = scope_for(sample, sample->mode, raw->ip);
        location_id id = locate(walker, &scope, raw->ip, false);
        ARRAY_PUSH(walker->path, id);
    }
    return is_cut;
}

void walker_end_batch(struct walker *walker)
{
    walker->last = (struct callers){.addresses = span_of(NULL), .depths = walker->last.depths};
}

void walker_release(struct walker *walker)
{
    free(walker->last.depths.items);
    repairer_release(&walker->repairer);
    locations_release(&walker->locations);
    free(walker->path.items);
}
