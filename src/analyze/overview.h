/* analyze/overview.h: what the inputs hold: events, commands, threads and duration. */
#ifndef ANALYZE_OVERVIEW_H
#define ANALYZE_OVERVIEW_H

#include "query/view.h"

struct share {
    const char *name; /* an event or a command; never NULL */
    int32_t pid, tid; /* of a thread */
    struct amount amount;
};

typedef ARRAY(struct share) share_list; /* heaviest first; free `items` */

/* Whether some input has that name for the event of one of the view's columns. */
bool overview_shows_event(const struct view *view, const char *event);

/* These count all samples that were read, and weigh each as 1. The commands are those of the first
 * column's event that --exe lets through, or the rest. */
share_list overview_events(const struct profile *profile);
share_list overview_commands_seen(const struct view *view, bool are_wanted);

/* These count the rows of the first column. Samples with no tid are in no thread. */
share_list overview_commands(const struct view *view);
share_list overview_threads(const struct view *view);

/* From each input's first sample to its last, added up; 0 if that is not known. */
uint64_t overview_duration_ns(const struct view *view);
struct time_span overview_span(const struct profile *profile);
uint64_t overview_lost_events(const struct profile *profile);

/* Where the recorder cut stacks, over the inputs that have samples. See struct metric. */
struct stack_limits {
    uint32_t max_stack, dump_bytes;
    uint64_t dumps_too_small, dumps_with_gaps;
};

struct stack_limits overview_limits(const struct view *view, const struct column *column);

#endif
