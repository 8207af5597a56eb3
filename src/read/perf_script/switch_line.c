#include "read/perf_script/switch_line.h"

static enum held_kind kind_of(struct span record)
{
    if (span_starts_with(record, "PERF_RECORD_SWITCH"))
        return span_find(record, " OUT preempt") ? HELD_PREEMPTED
               : span_find(record, " OUT")       ? HELD_BLOCKS
                                                 : HELD_RESUMES;
    return span_starts_with(record, "PERF_RECORD_EXIT")    ? HELD_ENDS
           : span_starts_with(record, "PERF_RECORD_FORK")  ? HELD_STARTS
           : span_starts_with(record, "PERF_RECORD_LOST ") ? HELD_LOSS
                                                           : HELD_SAMPLE;
}

void switch_line_read(struct span line, struct header_cache *headers, struct collector *collector)
{
    const char *start = span_find(line, "PERF_RECORD_");
    struct span record = span_between(start ? start : span_end(line), span_end(line));
    enum held_kind kind = kind_of(record);
    struct header header;
    if (kind == HELD_SAMPLE ||
        !header_read_timed(span_trim_end(span_between(line.data, record.data)), &header))
        return;
    struct sample sample;
    header_cache_read(headers, &header, &sample);
    /* The thread that starts is not the one that tells of it. */
    uint64_t tid;
    span_split(&record, ':');
    if (kind == HELD_STARTS && !span_to_u64(span_split(&record, ')'), &tid))
        return;
    sample.tid = kind == HELD_STARTS ? (int32_t)tid : sample.tid;
    collector_add_switch(collector, kind, &sample);
}
