#include "query/query.h"

#include "query/frame_rules.h"

bool query_check(const struct query *query, struct error *err)
{
    struct frame_rules rules;
    bool ok = frame_rules_init(&rules, query, err);
    frame_rules_release(&rules);
    return ok;
}

unsigned query_needs(const struct query *query)
{
    static const unsigned of_grouping[] = {[GROUP_COMM] = NEED_COMMS,
                                           [GROUP_PID] = NEED_COMMS | NEED_THREADS,
                                           [GROUP_TID] = NEED_THREADS,
                                           [GROUP_INPUT] = NEED_RUNS};
    enum granularity granularity = query->rename.granularity;
    /* A symbol may match an inlined frame that is then dropped. */
    bool needs_inlined =
        !query->no_inline || query->symbols.count || query->budgets.count || query->excludes.count;
    /* In some profiles, only its file tells what language a function is in. */
    return of_grouping[query->grouping] | (query->compares_runs ? NEED_RUNS : 0) |
           (granularity == BY_LINE || granularity == BY_FILE || query->no_runtime ? NEED_LINES
                                                                                  : 0) |
           (needs_inlined ? NEED_INLINED : 0) | (query->no_repair ? 0 : NEED_REPAIR);
}
