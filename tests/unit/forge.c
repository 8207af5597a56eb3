#include "forge.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "read/read.h"

#define MAPPING_BYTES 0x1000
#define ENDING_WORDS 3

struct buffer forge_pipe(void)
{
    struct buffer out = {0};
    buffer_append(&out, span_of("PERFILE2"));
    buffer_append(&out, WORDS(16));
    return out;
}

struct perf_event_attr forge_attr(void)
{
    return (struct perf_event_attr){.type = PERF_TYPE_SOFTWARE,
                                    .sample_period = 1,
                                    .sample_type = FORGE_FIELDS,
                                    .sample_id_all = 1};
}

static void start_record(struct buffer *out, unsigned type, unsigned misc, size_t body_bytes)
{
    struct perf_event_header header = {type, (uint16_t)misc,
                                       (uint16_t)(sizeof header + body_bytes)};
    buffer_append(out, (struct span){(const char *)&header, sizeof header});
}

void forge_event(struct buffer *out, struct perf_event_attr attr, struct span extra, uint64_t id)
{
    attr.size = (uint32_t)(sizeof attr + extra.size);
    start_record(out, RECORD_ATTR, 0, attr.size + sizeof id);
    buffer_append(out, (struct span){(const char *)&attr, sizeof attr});
    buffer_append(out, extra);
    buffer_append(out, WORDS(id));
}

struct buffer forge_start(void)
{
    struct buffer out = forge_pipe();
    forge_event(&out, forge_attr(), span_of(NULL), FORGE_ID);
    return out;
}

void forge_record(struct buffer *out, unsigned type, unsigned misc, struct span body)
{
    start_record(out, type, misc, body.size);
    buffer_append(out, body);
}

void forge_timed(struct buffer *out, unsigned type, unsigned misc, uint64_t time,
                 struct span fields, const char *text)
{
    size_t padded = text ? strlen(text) / 8 * 8 + 8 : 0;
    start_record(out, type, misc, fields.size + padded + ENDING_WORDS * sizeof time);
    buffer_append(out, fields);
    if (text)
        strncpy(buffer_reserve(out, padded), text, padded);
    out->size += padded;
    buffer_append(out, WORDS(0, time, FORGE_ID));
}

void forge_mmap(struct buffer *out, uint64_t time, int pid, uint64_t start, const char *path)
{
    forge_timed(out, PERF_RECORD_MMAP, pid < 0 ? PERF_RECORD_MISC_KERNEL : PERF_RECORD_MISC_USER,
                time, WORDS(PAIR(pid, pid), start, MAPPING_BYTES, pid < 0 ? start : 0), path);
}

void forge_comm(struct buffer *out, uint64_t time, int pid, int tid, const char *comm, bool exec)
{
    forge_timed(out, PERF_RECORD_COMM, exec ? PERF_RECORD_MISC_COMM_EXEC : 0, time,
                WORDS(PAIR(pid, tid)), comm);
}

void forge_fork(struct buffer *out, uint64_t time, int parent, int pid, int tid)
{
    forge_timed(out, PERF_RECORD_FORK, 0, time, WORDS(PAIR(pid, parent), PAIR(tid, parent), time),
                NULL);
}

void forge_round(struct buffer *out)
{
    forge_record(out, RECORD_FINISHED_ROUND, 0, span_of(NULL));
}

void forge_sample(struct buffer *out, uint64_t time, int pid, int tid, struct span chain)
{
    struct span fields = WORDS(FORGE_ID, PAIR(pid, tid), time, chain.size / sizeof time);
    bool in_kernel = chain.size && load_u64(chain.data) == (uint64_t)PERF_CONTEXT_KERNEL;
    start_record(out, PERF_RECORD_SAMPLE,
                 in_kernel ? PERF_RECORD_MISC_KERNEL : PERF_RECORD_MISC_USER,
                 fields.size + chain.size);
    buffer_append(out, fields);
    buffer_append(out, chain);
}

static struct buffer result;

static void list_samples(const struct profile *profile)
{
    for (size_t i = 0; i < profile->timed.count; i++) {
        const struct row *row = &profile->rows.items[profile->timed.items[i].row];
        const struct stack *stack = &profile->stacks.items[row->stack];
        buffer_add(&result, profile->contexts.items[row->context].comm);
        for (size_t level = stack->depth; level-- > 0;)
            buffer_printf(&result, ";%s", profile->frames.items[stack->frames[level]].name);
        buffer_printf(&result, " %" PRIu64 "\n", profile->timed.items[i].period);
    }
}

/* Returns the descriptor, and a path for it. */
static int store(struct span bytes, struct buffer *path)
{
    int fd = memfd_create("forged", MFD_CLOEXEC);
    if (write(fd, bytes.data, bytes.size) != (ssize_t)bytes.size)
        abort();
    buffer_printf(path, "/proc/self/fd/%d", fd);
    return fd;
}

const char *forge_read(struct buffer *recording, const char *kallsyms)
{
    struct buffer path = {0}, kallsyms_path = {0};
    int fd = store(buffer_span(recording), &path),
        symbols = store(span_of(kallsyms), &kallsyms_path);
    struct profile *profile = profile_new(1);
    atomic_uint_fast64_t progress_bytes = 0;
    struct read_options options = {.threads = 1,
                                   .kallsyms = buffer_text(&kallsyms_path),
                                   .needs = NEED_COMMS | NEED_TIMES | NEED_INLINED,
                                   .progress_bytes = &progress_bytes};
    const char *paths[] = {buffer_text(&path)};
    struct error err;
    result.size = 0;
    if (read_inputs(profile, &(string_list){paths, 1}, 0, &options, &err) &&
        profile_finish(profile, &err)) {
        list_samples(profile);
        const struct input *input = &profile->inputs.items[0];
        if (input->lost_events.count)
            buffer_printf(&result, "lost %" PRIu64 "\n", input->lost_events.count);
        for (size_t i = 0; i < input->notes.lines.count; i++)
            buffer_printf(&result, "%s\n", input->notes.lines.items[i]);
    } else {
        result.size = 0;
        buffer_append(&result, span_of(err.message + path.size + strlen(": ")));
    }
    profile_free(profile);
    close(fd);
    close(symbols);
    buffer_release(&path);
    buffer_release(&kallsyms_path);
    buffer_release(recording);
    return buffer_text(&result);
}
