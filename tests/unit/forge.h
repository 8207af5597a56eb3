/* Makes up recordings in perf's pipe format, for what perf cannot record on a test machine. */
#ifndef TESTS_FORGE_H
#define TESTS_FORGE_H

#include "base/buffer.h"
#include "read/perf_data/format.h"

#define FORGE_FIELDS                                                                               \
    (PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_CALLCHAIN)
#define FORGE_ID 7

/* Some words, as bytes. */
#define WORDS(...)                                                                                 \
    ((struct span){(const char *)(uint64_t[]){__VA_ARGS__}, sizeof((uint64_t[]){__VA_ARGS__})})
#define PAIR(low, high) ((uint64_t)(high) << 32 | (uint32_t)(low))

/* The start of a pipe, with no event yet. */
struct buffer forge_pipe(void);

/* A cpu-clock event with FORGE_FIELDS and a period of 1, to change as needed. */
struct perf_event_attr forge_attr(void);

/* `extra` follows the attributes that this system's headers know. */
void forge_event(struct buffer *out, struct perf_event_attr attr, struct span extra, uint64_t id);

/* A pipe with the one event of forge_attr, whose id is FORGE_ID. */
struct buffer forge_start(void);

void forge_record(struct buffer *out, unsigned type, unsigned misc, struct span body);

/* A record of the kernel's: the fields, then any text, then the ending that FORGE_FIELDS asks for.
 */
void forge_timed(struct buffer *out, unsigned type, unsigned misc, uint64_t time,
                 struct span fields, const char *text);

void forge_mmap(struct buffer *out, uint64_t time, int pid, uint64_t start, const char *path);
void forge_comm(struct buffer *out, uint64_t time, int pid, int tid, const char *comm, bool exec);
void forge_fork(struct buffer *out, uint64_t time, int parent, int pid, int tid);
void forge_round(struct buffer *out);

/* `chain` includes its context markers. */
void forge_sample(struct buffer *out, uint64_t time, int pid, int tid, struct span chain);

/* Reads and releases the recording. Returns "comm;root;...;leaf period" for each sample in order,
 * then "lost N" if any were, then the notes; or else the error. The text lasts until the next call.
 * `kallsyms` is the text of such a file, or NULL. */
const char *forge_read(struct buffer *recording, const char *kallsyms);

#endif
