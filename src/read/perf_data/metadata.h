/* read/perf_data/metadata.h: what a recording says of itself, apart from its samples and mappings.
 * A file has this in sections before and after its data. A pipe has it in records. */
#ifndef READ_PERF_DATA_METADATA_H
#define READ_PERF_DATA_METADATA_H

#include "read/io/byte_stream.h"
#include "read/perf_data/events.h"
#include "symbols/dso.h"

enum layout { LAYOUT_NONE, LAYOUT_FILE, LAYOUT_PIPE, LAYOUT_FOREIGN };

/* Set the first three, and zero the rest. */
struct metadata {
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
enum layout metadata_layout(struct span head);

/* The stream must be a plain file. */
bool metadata_read_file(struct metadata *metadata, struct byte_stream *in, struct error *err);

/* Reads on to the first record that is data. */
bool metadata_read_pipe(struct metadata *metadata, struct byte_stream *in, struct error *err);

/* Takes note of a record that perf itself wrote among the data. */
bool metadata_apply(struct metadata *metadata, const char *record, struct error *err);

/* What the recording has that only perf can read, or NULL. */
const char *metadata_obstacle(const struct metadata *metadata);

void metadata_release(struct metadata *metadata);

#endif
