/* read/perf_script/header.h: the fields on a sample's first line.
 *
 *     loomd  4120/4127 [001] U     812.104251:     250000 cpu-clock: tail
 *     |---------- task ---------|  |- time -|  |------- counts ------|
 *
 * Any of them may be missing and nothing is quoted, so widths settle the doubts. A field's width
 * counts the blanks before it. Lines come here without their trailing blanks. */
#ifndef READ_PERF_SCRIPT_HEADER_H
#define READ_PERF_SCRIPT_HEADER_H

#include "profile/sample.h"

#define ADDRESS_COLUMNS 17 /* a blank and 16 digits */
#define PERIOD_COLUMNS 11

struct task {
    struct span comm;

    int32_t pid, tid, cpu;
};

struct header {
    /* With a time, the task is left as text, for task_read: it repeats, so callers cache it. */
    struct span task_text;
    struct task task;
    bool is_timed, is_comm_only, has_period;
    bool is_padded;   /* the comm fills COMM_COLUMNS */
    bool is_one_line; /* no call chain follows */
    uint64_t time_ns, period;
    struct span fraction, event, tail; /* the first is the digits after the time's point */
};

/* Fills all but `task`. False if the line holds no time. */
bool header_read_timed(struct span line, struct header *header);

/* The parts of that: the digits after the point, and all after the time's colon. The second is
 * false unless that is a period and an event. */
bool fraction_read(struct span digits, uint64_t *ns);
bool header_read_counts(struct span text, struct header *header);

/* `text` is a timed header's task_text. */
struct task task_read(struct span text, bool is_padded);

/* Drops the trailing blanks, and a last field misc, which only those tell from a part of the comm.
 */
struct span header_without_last_misc(struct span line);

/* A line that precedes a call chain. With `short_is_comm`, whatever could be all comm is. */
bool header_read_untimed(struct span line, bool short_is_comm, struct header *header);

/* A line whose comm is padded, with at least one field after it; or one with no comm, and with
 * fields before its frame. */
bool header_read_one_line(struct span line, struct header *header);

/* Whether the text holds only fields that perf prints after a sample's frames. */
bool header_is_trailer(struct span text);

/* The frame in a header's tail, from its address on; empty if there is none. */
struct span header_frame(const struct header *header);

#endif
