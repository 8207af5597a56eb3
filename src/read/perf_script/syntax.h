/* read/perf_script/syntax.h: what kind of line each line of `perf script` text is. */
#ifndef READ_PERF_SCRIPT_SYNTAX_H
#define READ_PERF_SCRIPT_SYNTAX_H

#include "read/perf_script/frame_line.h"
#include "read/perf_script/header.h"

/* What depends on other lines. It is settled from the start of the input, before threads begin. */
struct layout {
    bool has_samples; /* until then, nothing is settled */
    bool has_headers, has_times, has_comm_only, has_chains, has_srclines;
    bool has_unread_headers; /* most call chains follow a line that is not understood */
    bool has_unread_frames;  /* most lines within samples are not understood */
    bool is_double_spaced;   /* there are headers and frames, but never together */
    unsigned frame_fields;
    const char *first_event;
    uint64_t first_period; /* 0 if there is none */
};

/* What the lines so far leave open. */
enum position {
    AT_START,       /* frames here have lost their header */
    AFTER_SAMPLE,   /* frames here are a sample that never had one */
    AFTER_ONE_LINE, /* a source line may still follow */
    IN_CHAIN,
    AFTER_FRAME, /* in a chain, right below a frame */
};

enum line_kind {
    LINE_EMPTY,
    LINE_FRAME,
    LINE_HEADER,
    LINE_SRCLINE,
    LINE_RECORD,  /* PERF_RECORD_MMAP and the like */
    LINE_IGNORED, /* something else that perf prints */
    LINE_UNREAD,
};

/* `line` and `next` are without their newline; `next.data` is NULL where no line follows.
 * Fills *header for LINE_HEADER. */
enum line_kind line_classify(const struct layout *layout, enum position position, struct span line,
                             struct span next, struct header *header);

/* Where a line of that kind leaves the reader. */
enum position position_after(enum position position, enum line_kind kind,
                             const struct header *header);

/* Learns the layout from the lines that start an input, and returns how many samples it saw. */
size_t layout_probe(struct layout *layout, struct profile *profile, struct span lines);

/* The offset of the last line that starts afresh whatever precedes it, or 0. The search goes
 * backward, and gives up soon after passing `fresh`. */
size_t find_sample_boundary(const struct layout *layout, struct span lines, size_t fresh);

#endif
