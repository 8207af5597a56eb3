#include "read/perf_data/walker.h"

#include "symbols/unwind/unwind.h"

#define WORD sizeof(uint64_t)

/* Where addresses are looked up. Neighbouring frames are mostly in one region. */
struct scope {
    const struct address_space *space;
    struct region recent;
};

static inline location_id locate(struct walker *walker, struct scope *scope, uint64_t address,
                                 bool is_return)
{
    if (address - scope->recent.start >= scope->recent.end - scope->recent.start) {
        const struct region *region = address_space_find(scope->space, address);
        /* Only the top bit of such an address matters: it tells the kernel's from a user's. */
        if (!region)
            return locations_intern(&walker->locations, walker->nowhere, address & DSO_HIGH_ADDRESS,
                                    false);
        scope->recent = *region;
    }
    return locations_intern(&walker->locations, scope->recent.dso, address - scope->recent.bias,
                            is_return);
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
        location->rule =
            dso_rule(location->dso, architecture, location->place - location->is_return);
    return location->rule;
}

static const struct architecture *architecture_of(const struct walker *walker,
                                                  const struct placed_sample *sample)
{
    return sample->raw.registers.size
               ? architecture_find(span_of(walker->machine), sample->raw.register_abi)
               : NULL;
}

/* On arm64, perf saves the link register, for a leaf whose caller is only there. */
static void add_leaf_caller(struct walker *walker, const struct placed_sample *sample,
                            struct scope *scope, uint64_t next_in_chain)
{
    const struct architecture *architecture = architecture_of(walker, sample);
    if (!architecture || architecture->link == architecture->pc)
        return;
    const struct rule *rule =
        rule_at(walker, architecture, walker->path.items[walker->path.count - 1]);
    uint64_t caller = unsaved_return_address(
        architecture, rule, sample->layout->attr.sample_regs_user, sample->raw.registers.data);
    if (caller && caller != next_in_chain)
        walker->path.items[walker->path.count++] = locate(walker, scope, caller, true);
}

static unsigned mode_after(uint64_t marker)
{
    return marker == (uint64_t)PERF_CONTEXT_USER     ? PERF_RECORD_MISC_USER
           : marker == (uint64_t)PERF_CONTEXT_KERNEL ? PERF_RECORD_MISC_KERNEL
                                                     : PERF_RECORD_MISC_CPUMODE_UNKNOWN;
}

/* [KERNEL address...] [USER address...], each part from its innermost frame. The kernel's part may
 * pass through interrupts, so its addresses need not follow calls. */
static void walk_chain(struct walker *walker, const struct placed_sample *sample, bool with_user)
{
    const char *at = sample->raw.chain.data, *end = span_end(sample->raw.chain);
    ARRAY_RESERVE(walker->path, walker->path.count + 2 * (sample->raw.chain.size / WORD));
    for (unsigned mode = PERF_RECORD_MISC_USER; at < end;) {
        uint64_t address = load_u64(at);
        at += WORD;
        if (address >= (uint64_t)PERF_CONTEXT_MAX) {
            mode = mode_after(address);
            continue;
        }
        bool is_user = mode == PERF_RECORD_MISC_USER;
        if (is_user && !with_user)
            return;
        struct scope scope = scope_for(sample, mode, address);
        walker->path.items[walker->path.count++] = locate(walker, &scope, address, false);
        if (is_user && sample->raw.registers.size)
            add_leaf_caller(walker, sample, &scope, at < end ? load_u64(at) : 0);

        location_id *out = walker->path.items + walker->path.count;
        for (; at < end && (address = load_u64(at)) < (uint64_t)PERF_CONTEXT_MAX; at += WORD)
            *out++ = locate(walker, &scope, address, is_user);
        walker->path.count = (size_t)(out - walker->path.items);
    }
}

/* Returns whether the stack was cut. */
static bool unwind(struct walker *walker, const struct placed_sample *sample,
                   struct unwinder *unwinder)
{
    struct scope scope = user_scope(sample, unwinder_pc(unwinder));
    const struct rule *rule;
    do {
        location_id id = locate(walker, &scope, unwinder_pc(unwinder), unwinder->at_return);
        ARRAY_PUSH(walker->path, id);
        rule = rule_at(walker, unwinder->architecture, id);
    } while (unwinder_step(unwinder, rule));

    /* Where the saved bytes reach the top of the stack, a frame pointer beyond them is nonsense. */
    if (!unwinder->ran_out || (rule->kind == RULE_NONE && !sample->raw.stack_is_full))
        return false;
    /* As in perf, [unknown] stands for the missing callers. */
    location_id missing = locations_intern(&walker->locations, walker->nowhere, 0, false);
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

void walker_release(struct walker *walker)
{
    locations_release(&walker->locations);
    free(walker->path.items);
}
