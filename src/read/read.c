#include "read/read.h"

#include <errno.h>

#include "base/parallel.h"
#include "profile/replay.h"
#include "read/foreign.h"
#include "read/io/paths.h"
#include "read/kinds.h"
#include "read/perf_script/frame_cache.h"

/* With this many inputs for each thread, threads take whole inputs instead of sharing each. */
#define INPUTS_PER_THREAD 2
#define MOST_OPEN_INPUTS 8 /* few enough for a low descriptor limit */

struct batch {
    struct profile *profile;
    const string_list *paths;
    const struct read_options *options;
    struct reader_thread *threads;
    atomic_size_t next_input;
    pthread_mutex_t lock;
    atomic_size_t failed_input; /* the number of paths, while none has */
    struct error *err;
};

/* Whoever watches the samples come must not wait for the end unasked. */
bool reading_hold(const struct reading *reading, bool has_waits)
{
    const struct read_options *options = reading->options;
    bool is_needed = sample_filter_is_relative(&options->filter) || options->wants_waits ||
                     (has_waits && !options->follower);
    for (size_t i = reading->held->parts.count; is_needed && i < reading->thread_count; i++)
        collector_hold(reading->threads[i].collector, held_add_part(reading->held));
    return reading->held->parts.count > 0;
}

bool reading_run(struct reading *reading, bool (*reader)(struct reading *, struct error *),
                 struct error *err)
{
    struct held held = {.watched = reading->options->watched};
    reading->held = &held;
    if (sample_filter_is_relative(&reading->options->filter))
        reading_hold(reading, false);
    bool ok = reader(reading, err);
    for (size_t i = 0; i < reading->thread_count; i++)
        collector_hold(reading->threads[i].collector, NULL);
    ok = ok && (!held.parts.count ||
                replay_held(&held, reading->profile, reading->input, &reading->options->filter,
                            reading->threads[0].collector, err));
    held_release(&held);
    reading->held = NULL;
    return ok;
}

static bool read_input(struct batch *batch, size_t index, struct reader_thread *threads,
                       size_t thread_count, struct error *err)
{
    const char *path = batch->paths->items[index];
    int fd = open_to_read(path);
    if (fd < 0)
        return fail(err, "%s", strerror(errno));
    struct reading reading = {
        .options = batch->options,
        .profile = batch->profile,
        .input = &batch->profile->inputs.items[index],
        .path = path,
        .in = byte_stream_new(fd, batch->options->progress_bytes, err),
        .threads = threads,
        .thread_count = thread_count,
    };
    if (!reading.in)
        return false;

    const struct input_kind *kind = input_kind_of(byte_stream_head(reading.in));
    struct file_times file;
    reading.input->kind = kind->name;
    reading.input->written_ns = file_times_of(path, &file) ? file.written_ns : 0;
    for (size_t i = 0; i < thread_count; i++)
        collector_begin_input(threads[i].collector, index);
    const char *advice = foreign_file_advice(byte_stream_head(reading.in));
    bool ok = advice ? fail(err, "%s", advice) : reading_run(&reading, kind->read, err);
    for (size_t i = 0; i < thread_count; i++)
        collector_end_input(threads[i].collector);
    byte_stream_free(reading.in);
    return ok;
}

static bool read_next(struct batch *batch, struct reader_thread *threads, size_t thread_count)
{
    struct error err;
    size_t index = batch->next_input++;
    if (index >= batch->paths->count)
        return false;
    bool ok = index < batch->failed_input && read_input(batch, index, threads, thread_count, &err);

    pthread_mutex_lock(&batch->lock);
    if (!ok && index < batch->failed_input) {
        batch->failed_input = index;
        error_prefix(&err, "%s", batch->profile->inputs.items[index].path);
        *batch->err = err;
    }
    pthread_mutex_unlock(&batch->lock);
    return ok;
}

static void read_whole_inputs(void *context, size_t thread)
{
    struct batch *batch = context;
    while (read_next(batch, &batch->threads[thread], 1))
        ;
}

bool read_inputs(struct profile *profile, const string_list *paths, size_t first,
                 const struct read_options *options, struct error *err)
{
    for (size_t i = first; i < paths->count; i++)
        profile->inputs.items[i].path =
            strcmp(paths->items[i], STDIN_PATH) == 0 ? "standard input" : paths->items[i];

    size_t thread_count = options->follower ? 1 : options->threads;
    struct batch batch = {profile,      paths,
                          options,      NEW(struct reader_thread, thread_count),
                          first,        PTHREAD_MUTEX_INITIALIZER,
                          paths->count, err};
    for (size_t i = 0; i < thread_count; i++)
        batch.threads[i].collector =
            collector_new(profile, &options->filter, options->needs, options->follower);

    size_t whole_threads = MIN(thread_count, MOST_OPEN_INPUTS);
    if (paths->count - first >= INPUTS_PER_THREAD * whole_threads)
        parallel_run(whole_threads, read_whole_inputs, &batch);
    while (read_next(&batch, batch.threads, thread_count))
        ;

    for (size_t i = 0; i < thread_count; i++)
        frame_cache_free(batch.threads[i].frame_cache);
    for (size_t i = 0; i < thread_count; i++)
        collector_finish(batch.threads[i].collector);
    free(batch.threads);
    return batch.failed_input == paths->count;
}
