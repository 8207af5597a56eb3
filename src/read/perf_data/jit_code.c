#include "read/perf_data/jit_code.h"

#include "symbols/dso_jit.h"

struct jit_log {
    struct dso *dso, *memory;
    const struct jitdump *dump; /* NULL until it is needed */
    size_t loads_applied;
    bool has_ended;
    struct jit_log *next;
};

void jit_logs_add(struct jit_log **logs, struct dso *dump, struct dso *memory)
{
    for (; *logs; logs = &(*logs)->next)
        if ((*logs)->dso == dump)
            return;
    *logs = NEW(struct jit_log, 1);
    **logs = (struct jit_log){dump, memory};
}

void jit_logs_release(struct jit_log **logs)
{
    while (*logs) {
        struct jit_log *next = (*logs)->next;
        free(*logs);
        *logs = next;
    }
}

/* V8 also logs the code that is built into its binary, which has names and unwind rules there. */
static void map_load(struct address_space **space, const struct jit_load *load, struct dso *dso,
                     uint64_t place)
{
    const struct region *there = address_space_find(*space, load->start);
    if (!there || !dso_is_binary(there->dso))
        address_space_map(space, (struct region){load->start, load->end, load->start - place, dso});
}

/* A dump that was cut does not tell what took the place of its functions later. A map does. */
static void end_log(struct jit_log *log, struct address_space **space)
{
    log->has_ended = true;
    if (!log->dump->is_cut || !dso_has_jit_names(log->memory))
        return;
    for (size_t i = 0; i < log->dump->loads.count; i++)
        map_load(space, &log->dump->loads.items[i], log->memory, log->dump->loads.items[i].start);
}

void jit_logs_apply(struct jit_log *logs, uint64_t time_ns, struct address_space **space)
{
    for (struct jit_log *log = logs; log; log = log->next) {
        if (!log->dump)
            log->dump = dso_jitdump(log->dso);
        const struct jit_load *loads = log->dump->loads.items;
        size_t count = log->dump->loads.count, next = log->loads_applied;
        for (; next < count && loads[next].time_ns <= time_ns; next++)
            map_load(space, &loads[next], log->dso, loads[next].place);
        log->loads_applied = next;
        if (next == count && !log->has_ended)
            end_log(log, space);
    }
}

void jit_map_around(struct address_space **space, struct region region)
{
    const struct region *next = address_space_find(*space, region.start);
    for (uint64_t at = next ? next->start : region.start;
         (next = address_space_next(*space, at)) && next->start < region.end;) {
        at = next->end;
        if (dso_is_jitdump(next->dso)) {
            address_space_map(space, (struct region){region.start, next->start, 0, region.dso});
            region.start = at;
        }
    }
    address_space_map(space, region);
}
