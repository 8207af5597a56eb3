/* read/perf_data/format.h: the parts of perf.data that are not in the kernel's perf_event.h. */
#ifndef READ_PERF_DATA_FORMAT_H
#define READ_PERF_DATA_FORMAT_H

#include <linux/perf_event.h>

#include "base/cursor.h"

#define PERF_MAGIC 0x32454c4946524550 /* PERFILE2 */
#define MAX_RECORD_BYTES ((size_t)UINT16_MAX)
#define SECOND_RECORDING "a second recording starts here; give each its own -i"

/* Records that perf itself writes. */
enum record_type {
    RECORD_LAST_OF_KERNEL = 22,
    RECORD_ATTR = 64,
    RECORD_TRACING_DATA = 66, /* its contents follow it, outside its size */
    RECORD_BUILD_ID = 67,
    RECORD_FINISHED_ROUND = 68,
    RECORD_AUXTRACE_INFO = 70,
    RECORD_AUXTRACE = 71,
    RECORD_EVENT_UPDATE = 78,
    RECORD_FEATURE = 80,
    RECORD_COMPRESSED = 81,
    RECORD_COMPRESSED2 = 83,
    RECORD_LAST_OF_PERF = 86,
};

/* These are newer than the oldest kernel headers that we build with. */
#define RECORD_KSYMBOL 17
#define MISC_FORK_EXEC (1 << 13)
#define MISC_MMAP_BUILD_ID (1 << 14)
#define MISC_BUILD_ID_SIZE (1 << 15)
#define MISC_LOST_BY_FILTER (1 << 15)

static inline struct perf_event_header record_header(const char *record)
{
    struct perf_event_header header;
    memcpy(&header, record, sizeof header);
    return header;
}

/* What follows the header of a record whose size has been checked. */
static inline struct cursor record_body(const char *record)
{
    struct span whole = {record, record_header(record).size};
    return (struct cursor){span_after(whole, sizeof(struct perf_event_header))};
}

#endif
