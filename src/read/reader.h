/* read/reader.h: what the reader of one kind of input is given, and the readers themselves.
 * A reader lists its events with input_list_metric, the default first, then hands each sample to a
 * thread's collector. It need not name the input in an error: the caller does. */
#ifndef READ_READER_H
#define READ_READER_H

#include "profile/collector.h"
#include "read/io/byte_stream.h"

#define PERF_MAX_STACK 127 /* kernel.perf_event_max_stack, and perf script's --max-stack */

struct read_options {
    struct sample_filter filter;
    unsigned needs;           /* a set of enum need */
    bool wants_waits;         /* an event that has them was asked for */
    struct time_span watched; /* when we had perf attached to a process, or zeros */
    size_t threads;
    size_t chunk_bytes;           /* how much text a thread takes at a time; 0 for the tuned size */
    const char *symfs, *kallsyms; /* for perf.data recorded elsewhere; may be NULL */
    bool debuginfod;              /* files may be fetched from the servers in DEBUGINFOD_URLS */
    const struct follower *follower; /* may be NULL; with one, there is one thread */
    atomic_uint_fast64_t *progress_bytes;
};

/* What belongs to one thread. It outlasts each input. */
struct reader_thread {
    struct collector *collector;
    struct frame_cache *frame_cache; /* the perf script reader's, made when first needed */
};

struct reading {
    const struct read_options *options;
    struct profile *profile;
    struct input *input;
    const char *path; /* may be "-" */
    struct byte_stream *in;
    struct reader_thread *threads;
    size_t thread_count; /* the threads that this input may use */
    struct held *held;
};

/* From now on the input's samples are held, if the filter or its waits call for that. A reader
 * whose input has switches or BPF's waits says so before its first sample. Returns whether they
 * are. */
bool reading_hold(const struct reading *reading, bool has_waits);

/* Calls the reader, and then counts what it had held. */
bool reading_run(struct reading *reading, bool (*reader)(struct reading *, struct error *),
                 struct error *err);

/* Each kind has a test of byte_stream_head, and a reader. */
bool bpf_stacks_recognize(struct span head);
bool bpf_stacks_read(struct reading *reading, struct error *err);

bool folded_recognize(struct span head);
bool folded_read(struct reading *reading, struct error *err);

bool perf_data_recognize(struct span head);
bool perf_data_read(struct reading *reading, struct error *err);

bool pprof_recognize(struct span head);
bool pprof_read(struct reading *reading, struct error *err);

bool statprof_recognize(struct span head);
bool statprof_read(struct reading *reading, struct error *err);

/* Reads whatever no other kind claims. */
bool perf_script_read(struct reading *reading, struct error *err);

#endif
