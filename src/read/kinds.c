#include "read/kinds.h"

/* The surer a test, the earlier its row. */
static const struct input_kind kinds[] = {
    {"perf.data", perf_data_recognize, perf_data_read},
    {"statprof", statprof_recognize, statprof_read},
    {"pprof", pprof_recognize, pprof_read},
    {"bpftrace or bcc", bpf_stacks_recognize, bpf_stacks_read},
    {"folded", folded_recognize, folded_read},
    {"perf script", NULL, perf_script_read},
};

const struct input_kind *input_kind_of(struct span head)
{
    const struct input_kind *kind = kinds;
    while (kind->recognize && !kind->recognize(head))
        kind++;
    return kind;
}
