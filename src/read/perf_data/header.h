/* read/perf_data/header.h: what a recording says of itself, apart from its samples and mappings.
 * A file has this in sections before and after its data. A pipe has it in records. */
#ifndef READ_PERF_DATA_HEADER_H
#define READ_PERF_DATA_HEADER_H

#include "read/perf_data/events.h"
#include "read/source.h"
#include "read/symbols/dso.h"

enum layout { LAYOUT_NONE, LAYOUT_FILE, LAYOUT_PIPE, LAYOUT_FOREIGN };

/* Set the first three, and zero the rest. */
struct header {
    struct profile *profile;
    struct dsos *dsos;
    struct provenance *provenance;

    struct events events;
    const char *machine; /* as uname has it; NULL if not known */
    bool has_trace, is_directory;

    uint64_t data_start, data_end; /* a pipe's data has no end */
    uint64_t file_end;
    struct buffer taken; /* from a pipe so far: the header, then some of the data */
};

/* From an input's first bytes. */
enum layout header_layout(struct span head);

/* The source must be a plain file. */
bool header_read_file(struct header *header, struct source *source, struct error *err);

/* Reads on to the first record that is data. */
bool header_read_pipe(struct header *header, struct source *source, struct error *err);

/* Takes note of a record that perf itself wrote among the data. */
bool header_apply(struct header *header, const char *record, struct error *err);

/* What the recording has that only perf can read, or NULL. */
const char *header_obstacle(const struct header *header);

void header_release(struct header *header);

#endif
