/* The reader of perf.data: the header, then stream -> order -> sequencer -> worker. */
#include <dirent.h>

#include "read/perf_data/fallback.h"
#include "read/perf_data/spool.h"
#include "read/perf_data/worker.h"
#include "read/symbols/debug_file.h"

/* A file that is opened here, and not by the caller. */
struct part {
    struct source *source;
    char *name;
};

struct recording {
    struct reading reading;
    const char *path; /* at which the source can be opened again, or NULL */
    struct provenance provenance;
    struct header header;
    ARRAY(struct part) parts;
};

bool perf_data_recognize(struct span head)
{
    return header_layout(head) != LAYOUT_NONE;
}

static void examine_file(struct recording *recording)
{
    const struct reading *reading = &recording->reading;
    struct file_times file;
    uint64_t size;
    if (!file_times_of(reading->path, &file))
        return;
    if (source_is_file(reading->source, &size) && strcmp(reading->path, STDIN_PATH) != 0)
        recording->path = reading->path;
    recording->provenance.began_ns = file.born_ns;
    recording->provenance.ended_ns = file.written_ns;
}

/* Takes over the descriptor and the name. */
static struct source *add_part(struct recording *recording, int fd, char *name, struct error *err)
{
    struct source *source =
        fd < 0 ? NULL : source_new(fd, recording->reading.options->progress_bytes, err);
    ARRAY_PUSH(recording->parts, (struct part){source, name});
    return source;
}

/* A file names its events and binaries after its data, so one that cannot seek is copied. */
static bool make_seekable(struct recording *recording, struct error *err)
{
    uint64_t size;
    struct source **source = &recording->reading.source;
    if (!source_is_file(*source, &size))
        *source = add_part(recording, spool_source(span_of(NULL), *source, err), NULL, err);
    return *source != NULL;
}

static bool add_thread_file(struct recording *recording, struct order *order, const char *path,
                            struct error *err)
{
    char *name = memory_checked(strdup(span_basename(span_of(path)).data));
    int fd = open_regular(path);
    if (fd < 0)
        error_set(err, "cannot be opened as a file");
    struct source *source = add_part(recording, fd, name, err);
    if (!source)
        return fail_in(err, "%s", name);
    uint64_t size;
    if (source_is_file(source, &size))
        order_add_stream(order, stream_new(source, name, 0, size, span_of(NULL)));
    else if (source_head(source).size)
        return fail(err, "%s: unpack it first", name);
    return true;
}

/* The caller frees it. */
static char *directory_of(const char *path)
{
    const char *name = span_basename(span_of(path)).data;
    return memory_checked(name == path ? strdup(".") : strndup(path, (size_t)(name - path)));
}

/* They are counted first, so that a gap in their numbers is noticed. */
static size_t count_thread_files(const char *path)
{
    char *directory = directory_of(path);
    DIR *listing = opendir(directory);
    size_t count = 0;
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        struct span name = span_of(entry->d_name);
        uint64_t number;
        count += span_drop_prefix(&name, span_basename(span_of(path)).data) &&
                 span_drop_prefix(&name, ".") && span_to_u64(name, &number);
    }
    if (listing)
        closedir(listing);
    free(directory);
    return count;
}

/* `perf record --threads` writes DIR/data, and its threads write DIR/data.0, DIR/data.1 and so on.
 */
static bool add_thread_files(struct recording *recording, struct order *order, struct error *err)
{
    if (!recording->path)
        return fail(err, "this is a part of a `perf record --threads` directory; give the "
                         "directory to -i");
    struct buffer path = {0};
    size_t count = count_thread_files(recording->path);
    bool ok = true;
    for (size_t i = 0; ok && i < MAX(count, 1); i++) {
        path.size = 0;
        buffer_printf(&path, "%s.%zu", recording->path, i);
        ok = add_thread_file(recording, order, buffer_text(&path), err);
    }
    buffer_release(&path);
    return ok;
}

static bool read_data(struct recording *recording, struct error *err)
{
    struct header *header = &recording->header;
    struct reading *reading = &recording->reading;
    struct span taken = buffer_span(&header->taken);
    if (header->events.all.count) {
        recording->provenance.has_clock = header->events.all.items[0]->attr.use_clockid;
        recording->provenance.clock = header->events.all.items[0]->attr.clockid;
    }
    struct order *order = order_new(header);
    order_add_stream(order, stream_new(reading->source, NULL, header->data_start, header->data_end,
                                       span_after(taken, MIN(taken.size, header->data_start))));
    bool ok = (!header->is_directory || add_thread_files(recording, order, err)) &&
              workers_run(reading, header, order, err);
    if (ok && order_lost_tail(order))
        notes_add(&reading->input->notes,
                  "warning: the compressed data of %s ends inside a record, so its last samples "
                  "are missing",
                  reading->input->path);
    order_free(order);
    return ok;
}

static bool fall_back(struct recording *recording, const char *obstacle, struct error *err)
{
    const char *path = recording->path;
    char *directory = path && recording->header.is_directory ? directory_of(path) : NULL;
    bool ok = fallback_read(&recording->reading, obstacle, directory ? directory : path,
                            buffer_span(&recording->header.taken), err);
    free(directory);
    return ok;
}

static bool read_recording(struct recording *recording, struct error *err)
{
    struct header *header = &recording->header;
    enum layout layout = header_layout(source_head(recording->reading.source));
    if (layout == LAYOUT_FOREIGN)
        return fall_back(recording, "another byte order or a very old format", err);
    if (layout == LAYOUT_PIPE ? !header_read_pipe(header, recording->reading.source, err)
                              : !make_seekable(recording, err) ||
                                    !header_read_file(header, recording->reading.source, err))
        return false;
    const char *obstacle = header_obstacle(header);
    return obstacle ? fall_back(recording, obstacle, err) : read_data(recording, err);
}

bool perf_data_read(struct reading *reading, struct error *err)
{
    const struct read_options *options = reading->options;
    struct recording recording = {*reading, .provenance = {options->symfs, options->kallsyms}};
    examine_file(&recording);

    /* Even without inlined frames, a function's own line is that of the call that was inlined. */
    unsigned uses = options->needs & NEED_LINES ? DEBUG_SCOPES | DEBUG_LINES
                    : options->no_inline        ? 0
                                                : DEBUG_SCOPES;
    struct dsos *dsos =
        dsos_new(reading->profile, &recording.provenance, uses, !options->no_inline);
    recording.header = (struct header){reading->profile, dsos, &recording.provenance};

    bool ok = read_recording(&recording, err);

    dsos_finish(dsos, &reading->input->notes);
    header_release(&recording.header);
    for (size_t i = 0; i < recording.parts.count; i++) {
        source_free(recording.parts.items[i].source);
        free(recording.parts.items[i].name);
    }
    free(recording.parts.items);
    return ok;
}
