/* The reader of perf.data: the header, then stream -> order -> sequencer -> worker. */
#include <dirent.h>

#include "read/io/spool.h"
#include "read/perf_data/fallback.h"
#include "read/perf_data/worker.h"

/* A file that is opened here, and not by the caller. */
struct part {
    struct byte_stream *in;
    char *name;
};

struct reader {
    struct reading reading;
    const char *path; /* at which the stream can be opened again, or NULL */
    struct provenance provenance;
    struct metadata metadata;
    ARRAY(struct part) parts;
};

bool perf_data_recognize(struct span head)
{
    return metadata_layout(head) != LAYOUT_NONE;
}

static void examine_file(struct reader *reader)
{
    const struct reading *reading = &reader->reading;
    struct file_times file;
    uint64_t size;
    if (!file_times_of(reading->path, &file))
        return;
    if (byte_stream_is_file(reading->in, &size) && strcmp(reading->path, STDIN_PATH) != 0)
        reader->path = reading->path;
    reader->provenance.began_ns = file.born_ns;
    reader->provenance.ended_ns = file.written_ns;
}

/* Takes over the descriptor and the name. */
static struct byte_stream *add_part(struct reader *reader, int fd, char *name, struct error *err)
{
    struct byte_stream *in =
        fd < 0 ? NULL : byte_stream_new(fd, reader->reading.options->progress_bytes, err);
    ARRAY_PUSH(reader->parts, (struct part){in, name});
    return in;
}

/* A file names its events and binaries after its data, so one that cannot seek is copied. */
static bool make_seekable(struct reader *reader, struct error *err)
{
    uint64_t size;
    struct byte_stream **in = &reader->reading.in;
    if (!byte_stream_is_file(*in, &size))
        *in = add_part(reader, spool_stream(span_of(NULL), *in, err), NULL, err);
    return *in != NULL;
}

static bool add_thread_file(struct reader *reader, struct order *order, const char *path,
                            struct error *err)
{
    char *name = memory_checked(strdup(span_basename(span_of(path)).data));
    int fd = open_regular(path);
    if (fd < 0)
        error_set(err, "cannot be opened as a file");
    struct byte_stream *in = add_part(reader, fd, name, err);
    if (!in)
        return fail_in(err, "%s", name);
    uint64_t size;
    if (byte_stream_is_file(in, &size))
        order_add_stream(order, stream_new(in, name, 0, size, span_of(NULL)));
    else if (byte_stream_head(in).size)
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
static bool add_thread_files(struct reader *reader, struct order *order, struct error *err)
{
    if (!reader->path)
        return fail(err, "this is a part of a `perf record --threads` directory; give the "
                         "directory to -i");
    struct buffer path = {0};
    size_t count = count_thread_files(reader->path);
    bool ok = true;
    for (size_t i = 0; ok && i < MAX(count, 1); i++) {
        path.size = 0;
        buffer_printf(&path, "%s.%zu", reader->path, i);
        ok = add_thread_file(reader, order, buffer_text(&path), err);
    }
    buffer_release(&path);
    return ok;
}

static bool read_data(struct reader *reader, struct error *err)
{
    struct metadata *metadata = &reader->metadata;
    struct reading *reading = &reader->reading;
    struct span taken = buffer_span(&metadata->taken);
    if (metadata->events.all.count) {
        reader->provenance.has_clock = metadata->events.all.items[0]->attr.use_clockid;
        reader->provenance.clock = metadata->events.all.items[0]->attr.clockid;
    }
    struct order *order = order_new(metadata);
    order_add_stream(order, stream_new(reading->in, NULL, metadata->data_start, metadata->data_end,
                                       span_after(taken, MIN(taken.size, metadata->data_start))));
    bool ok = (!metadata->is_directory || add_thread_files(reader, order, err)) &&
              workers_run(reading, metadata, order, err);
    if (ok && order_lost_tail(order))
        notes_add(&reading->input->notes,
                  "warning: the compressed data of %s ends inside a record, so its last samples "
                  "are missing",
                  reading->input->path);
    order_free(order);
    return ok;
}

static bool fall_back(struct reader *reader, const char *obstacle, struct error *err)
{
    const char *path = reader->path;
    char *directory = path && reader->metadata.is_directory ? directory_of(path) : NULL;
    bool ok = fallback_read(&reader->reading, obstacle, directory ? directory : path,
                            buffer_span(&reader->metadata.taken), err);
    free(directory);
    return ok;
}

static bool read_recording(struct reader *reader, struct error *err)
{
    struct metadata *metadata = &reader->metadata;
    enum layout layout = metadata_layout(byte_stream_head(reader->reading.in));
    if (layout == LAYOUT_FOREIGN)
        return fall_back(reader, "another byte order or a very old format", err);
    if (layout == LAYOUT_PIPE
            ? !metadata_read_pipe(metadata, reader->reading.in, err)
            : !make_seekable(reader, err) || !metadata_read_file(metadata, reader->reading.in, err))
        return false;
    const char *obstacle = metadata_obstacle(metadata);
    return obstacle ? fall_back(reader, obstacle, err) : read_data(reader, err);
}

bool perf_data_read(struct reading *reading, struct error *err)
{
    const struct read_options *options = reading->options;
    struct reader reader = {*reading, .provenance = {options->symfs, options->kallsyms}};
    reader.provenance.debuginfod = options->debuginfod ? debuginfod_new() : NULL;
    examine_file(&reader);

    struct dsos *dsos = dsos_new(reading->profile, &reader.provenance, options->needs);
    reader.metadata = (struct metadata){reading->profile, dsos, &reader.provenance};

    bool ok = read_recording(&reader, err);

    dsos_finish(dsos, &reading->input->notes);
    debuginfod_warn(reader.provenance.debuginfod, &reading->input->notes);
    debuginfod_free(reader.provenance.debuginfod);
    metadata_release(&reader.metadata);
    for (size_t i = 0; i < reader.parts.count; i++) {
        byte_stream_free(reader.parts.items[i].in);
        free(reader.parts.items[i].name);
    }
    free(reader.parts.items);
    return ok;
}
