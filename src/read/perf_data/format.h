/* read/perf_data/format.h: the parts of perf.data that are not in the kernel's perf_event.h, and a
 * cursor that reads any of it without passing its end. Nothing in a recording need be aligned. */
#ifndef READ_PERF_DATA_FORMAT_H
#define READ_PERF_DATA_FORMAT_H

#include <linux/perf_event.h>

#include "base/span.h"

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

/* After an overrun, every read gives zeros or nothing. */
struct cursor {
    struct span rest;
    bool overran;
};

static inline struct span cursor_take(struct cursor *cursor, uint64_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > cursor->rest.size) {
        cursor->overran = true;
        bytes = cursor->rest.size = 0;
    }
    struct span taken = {cursor->rest.data, bytes};
    cursor->rest = span_after(cursor->rest, bytes);
    return taken;
}

static inline void cursor_copy(struct cursor *cursor, void *out, size_t size)
{
    struct span taken = cursor_take(cursor, 1, size);
    if (taken.size == size)
        memcpy(out, taken.data, size);
    else
        memset(out, 0, size);
}

static inline uint64_t cursor_u64(struct cursor *cursor)
{
    uint64_t value;
    cursor_copy(cursor, &value, sizeof value);
    return value;
}

static inline uint32_t cursor_u32(struct cursor *cursor)
{
    uint32_t value;
    cursor_copy(cursor, &value, sizeof value);
    return value;
}

/* Takes all that is left, and returns the text up to its first NUL, which must be there. */
static inline struct span cursor_text(struct cursor *cursor)
{
    struct span rest = cursor_take(cursor, cursor->rest.size, 1);
    size_t size = rest.size ? strnlen(rest.data, rest.size) : 0;
    cursor->overran |= size == rest.size;
    return size < rest.size ? (struct span){rest.data, size} : span_of("");
}

static inline uint64_t load_u64(const char *bytes)
{
    uint64_t value;
    memcpy(&value, bytes, sizeof value);
    return value;
}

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
