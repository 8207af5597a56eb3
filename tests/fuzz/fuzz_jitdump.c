/* Seeds: what tests/programs/generator.c writes. */
#include "harness.h"
#include "symbols/jit/jitdump.h"

static void parse(struct span bytes, bool wants_times)
{
    struct jitdump dump = {0};
    struct jit_map map = {0};
    jitdump_parse(bytes, wants_times, &dump, &map);
    for (size_t i = 0; i < dump.loads.count; i++) {
        const struct jit_load *load = &dump.loads.items[i];
        const char *name = jit_map_find(&map, load->place);
        /* With times, every function has a place of its own, and so one name. */
        bool is_sound = !dump.is_timed || (name && name != jit_map_ambiguous);
        if (!is_sound || (name && !strlen(name)) || (i && load[-1].time_ns > load->time_ns))
            abort();
    }
    free(dump.loads.items);
    jit_map_release(&map);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    parse((struct span){(const char *)data, size}, true);
    parse((struct span){(const char *)data, size}, false);
    return 0;
}
