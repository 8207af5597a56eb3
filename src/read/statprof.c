/* Mercurial's statprof dump. The first line holds the run's CPU and wall seconds; each other line
 * is a sample: a time in whole seconds, then its frames, innermost first.
 *
 *     0.890000 0.960000
 *     0\0/usr/lib/python3/threading.py\1369\1wait\0...
 */
#include "profile/naming.h"
#include "read/io/blocks.h"

#define MAX_DUMP_BYTES ((size_t)512 << 20)
#define MAX_SECONDS 1e9

struct statprof {
    struct reading *reading;
    struct interner sites; /* a frame's text to its id */
    ARRAY(frame_id) frames;
};

static bool read_seconds(struct span text, double *seconds)
{
    struct span fraction = text, whole = span_split(&fraction, '.');
    uint64_t digits;
    if (!span_to_u64(whole, &digits) || !span_to_u64(fraction, &digits))
        return false;
    *seconds = strtod(text.data, NULL); /* a blank or a newline follows */
    return *seconds < MAX_SECONDS;
}

static bool read_first_line(struct span *rest, double *cpu_seconds, double *wall_seconds)
{
    *rest = without_bom(*rest);
    struct span line = span_split(rest, '\n');
    bool has_newline = rest->data > span_end(line);
    line = span_trim_end(line);
    return has_newline && read_seconds(span_split(&line, ' '), cpu_seconds) &&
           read_seconds(line, wall_seconds);
}

bool statprof_recognize(struct span head)
{
    double cpu_seconds, wall_seconds;
    return read_first_line(&head, &cpu_seconds, &wall_seconds);
}

static bool add_frame(struct statprof *dump, struct span site, struct error *err)
{
    bool added;
    struct interned *known = interner_put(&dump->sites, site.data, site.size, &added);
    if (added) {
        struct span path = span_split(&site, '\1'), number = span_split(&site, '\1');
        uint64_t line = 0;
        if (!site.size || !(span_to_u64(number, &line) || span_is(number, "-1")))
            return fail(err, "a frame is not a path, a line number and a function");
        struct buffer name = {0};
        buffer_printf(&name, "%.*s:%.*s", SPAN_ARGS(span_basename(path)), SPAN_ARGS(site));
        struct frame_text text = {.symbol = buffer_span(&name)};
        if (dump->reading->options->needs & NEED_LINES) {
            text.file = path;
            text.line = (uint32_t)MIN(line, UINT32_MAX);
        }
        known->value = name_frame(dump->reading->profile, &text);
        buffer_release(&name);
    }
    ARRAY_PUSH(dump->frames, known->value);
    return true;
}

static bool add_sample(struct statprof *dump, struct span line, uint64_t period, struct error *err)
{
    struct collector *collector = dump->reading->threads[0].collector;
    struct sample sample = SAMPLE_INIT;
    sample.has_period = true;
    sample.period = period;
    uint64_t seconds;
    if (!span_to_u64(span_split(&line, '\0'), &seconds))
        return fail(err, "a statprof sample must start with its time");
    dump->frames.count = 0;
    while (line.size)
        if (!add_frame(dump, span_split(&line, '\0'), err))
            return false;
    return !collector_accepts(collector, &sample) ||
           collector_add(collector, &sample, dump->frames.items, dump->frames.count, err);
}

/* A sample's period is its share of the CPU time, so all must be counted before the first is added.
 */
static bool add_samples(struct statprof *dump, struct span text, struct error *err)
{
    struct input *input = dump->reading->input;
    double cpu_seconds = 0, wall_seconds = 0;
    if (!read_first_line(&text, &cpu_seconds, &wall_seconds))
        return fail(err, "line 1: this is not the CPU and wall seconds of a run");
    input->duration_ns = (uint64_t)(wall_seconds * NS_PER_SECOND + 0.5);

    size_t samples = 0, number = 1;
    for (struct span rest = text; rest.size;)
        samples += span_trim_end(span_split(&rest, '\n')).size > 0;
    uint64_t period = (uint64_t)(cpu_seconds * NS_PER_SECOND / (double)MAX(samples, 1) + 0.5);

    while (text.size) {
        struct span whole = span_split(&text, '\n'), line = span_trim_end(whole);
        number++;
        if (line.size && text.data == span_end(whole))
            note_cut_line(input, number);
        else if (line.size && !add_sample(dump, line, period, err))
            return fail_in(err, "line %zu", number);
    }
    return true;
}

bool statprof_read(struct reading *reading, struct error *err)
{
    reading->input->fields = FIELD_IP | FIELD_SYM | FIELD_SRCLINE | FIELD_CALLCHAIN;
    input_list_metric(reading->input, NULL)->unit = UNIT_NANOSECONDS;
    reading->input->weighs_samples = true;

    struct buffer text = {0};
    struct statprof dump = {reading};
    bool ok = byte_stream_read_all(reading->in, &text, MAX_DUMP_BYTES, err) &&
              add_samples(&dump, buffer_span(&text), err);
    interner_release(&dump.sites);
    free(dump.frames.items);
    buffer_release(&text);
    return ok;
}
