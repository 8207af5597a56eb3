/* The `chrome` format: Trace Event JSON, with a begin and an end event for each slice.
 *
 *     {"ph":"B","name":"weave","pid":4120,"tid":4127,"ts":250.000,"sf":7}
 */
#include <math.h>

#include "analyze/time/slices.h"
#include "write/escape.h"
#include "write/writers.h"

#define MOST_SLICES 199999 /* viewers slow to a crawl not far beyond */
#define FLUSH_BYTES ((size_t)64 << 10)
#define NS_DIGITS_IN_US 3

/* Which slices to keep. Of those exactly at the lower limit, only the first `ties` are. */
struct lengths {
    uint64_t least_ns, most_ns;
    size_t ties;
};

struct open_slice {
    const struct slice *slice;
    uint32_t stack_frame;
};

struct trace {
    FILE *out;
    const struct view *view;
    struct buffer text, stack_frames;
    struct interner stack_frame_ids; /* by parent and function */
    ARRAY(struct open_slice) open;
    struct buffer ids; /* the "pid" and "tid" of the track in hand */
};

static uint64_t length_of(const struct slice *slice)
{
    return slice->end_ns - slice->start_ns;
}

static size_t count_between(const struct timeline *timeline, uint64_t least_ns, uint64_t most_ns)
{
    size_t count = 0;
    for (size_t i = 0; i < timeline->slices.count; i++)
        count += length_of(&timeline->slices.items[i]) >= least_ns &&
                 length_of(&timeline->slices.items[i]) <= most_ns;
    return count;
}

static struct lengths choose_lengths(const struct timeline *timeline, const struct result *result)
{
    const struct write_options *options = result->options;
    double duration = (double)timeline->duration_ns;
    struct lengths lengths = {(uint64_t)ceil(percent_or(options->min_percent, 0) / 100 * duration),
                              UINT64_MAX, SIZE_MAX};
    if (percent_or(options->max_percent, 100) < 100)
        lengths.most_ns = (uint64_t)(options->max_percent / 100 * duration);
    size_t count = count_between(timeline, lengths.least_ns, lengths.most_ns);
    if (options->min_percent >= 0 || count <= MOST_SLICES)
        return lengths;

    for (uint64_t too_long = timeline->duration_ns + 1; too_long - lengths.least_ns > 1;) {
        uint64_t middle = lengths.least_ns + (too_long - lengths.least_ns) / 2;
        *(count_between(timeline, middle, lengths.most_ns) > MOST_SLICES ? &lengths.least_ns
                                                                         : &too_long) = middle;
    }
    lengths.ties = MOST_SLICES - count_between(timeline, lengths.least_ns + 1, lengths.most_ns);
    notes_add(result->notes,
              "note: the shortest %zu of %zu slices, up to %.3f ms long, are left out; "
              "--min-percent 0 keeps all, and --time narrows the trace",
              count - MOST_SLICES, count, (double)lengths.least_ns / 1e6);
    return lengths;
}

static void append(struct buffer *out, const char *text)
{
    buffer_append(out, span_of(text));
}

static const char *category(const struct function *function)
{
    return function->flags & FRAME_KERNEL ? "kernel" : function->flags & FRAME_JIT ? "jit" : "user";
}

static void write_event(struct trace *trace, const char *phase, struct open_slice open,
                        uint64_t time_ns)
{
    const struct function *function = &trace->view->functions.items[open.slice->function];
    struct buffer *text = &trace->text;
    buffer_printf(text, ",\n{\"ph\":\"%s\",\"cat\":\"%s\",%s,\"sf\":%u,\"name\":", phase,
                  category(function), buffer_text(&trace->ids), open.stack_frame);
    escape_json(text, span_of(function->name));
    append(text, ",\"ts\":");
    append_decimal(text, time_ns, NS_DIGITS_IN_US);
    append(text, "}");
    if (text->size >= FLUSH_BYTES) {
        fwrite(text->data, 1, text->size, trace->out);
        text->size = 0;
    }
}

static void begin_slice(struct trace *trace, const struct slice *slice)
{
    uint32_t parent = trace->open.count ? trace->open.items[trace->open.count - 1].stack_frame : 0;
    bool added;
    uint32_t id =
        1 + interner_put(&trace->stack_frame_ids, (const uint32_t[]){parent, slice->function},
                         2 * sizeof(uint32_t), &added)
                ->value;
    if (added) {
        const struct function *function = &trace->view->functions.items[slice->function];
        buffer_printf(&trace->stack_frames, "%s\n\"%u\":{\"category\":\"%s\",", id > 1 ? "," : "",
                      id, category(function));
        if (parent)
            buffer_printf(&trace->stack_frames, "\"parent\":\"%u\",", parent);
        append(&trace->stack_frames, "\"name\":");
        escape_json(&trace->stack_frames, span_of(function->name));
        append(&trace->stack_frames, "}");
    }
    ARRAY_PUSH(trace->open, (struct open_slice){slice, id});
    write_event(trace, "B", trace->open.items[trace->open.count - 1], slice->start_ns);
}

static void end_slices(struct trace *trace, uint64_t by_ns)
{
    while (trace->open.count && trace->open.items[trace->open.count - 1].slice->end_ns <= by_ns) {
        struct open_slice open = trace->open.items[--trace->open.count];
        write_event(trace, "E", open, open.slice->end_ns);
    }
}

/* Viewers need numbers, so a track without them gets made-up ones, above any that Linux gives. */
static void begin_track(struct trace *trace, const struct owner *owner, size_t index)
{
    const long first_made_up = (1L << 22) + 1;
    long tid = owner->tid != NO_NUMBER ? owner->tid : first_made_up + (long)index;
    trace->ids.size = 0;
    buffer_printf(&trace->ids, "\"pid\":%ld,\"tid\":%ld",
                  owner->pid != NO_NUMBER ? owner->pid : first_made_up, tid);
    buffer_printf(&trace->text, "%s\n{\"ph\":\"M\",\"name\":\"thread_name\",%s,\"args\":{\"name\":",
                  index ? "," : "", buffer_text(&trace->ids));
    escape_json(&trace->text, span_of(owner->comm ? owner->comm : "samples"));
    append(&trace->text, "}}");
}

void write_chrome(FILE *out, const struct result *result)
{
    struct timeline timeline = timeline_build(result->view);
    struct lengths lengths = choose_lengths(&timeline, result);
    struct trace trace = {out, result->view};
    append(&trace.text, "{\"displayTimeUnit\":\"ms\",\"traceEvents\":[");
    for (size_t i = 0; i < timeline.tracks.count; i++) {
        const struct track *track = &timeline.tracks.items[i];
        begin_track(&trace, track->owner, i);
        for (size_t k = 0; k < track->slice_count; k++) {
            const struct slice *slice = &timeline.slices.items[track->first_slice + k];
            uint64_t length = length_of(slice);
            if (length < lengths.least_ns || length > lengths.most_ns ||
                (length == lengths.least_ns && !lengths.ties))
                continue;
            lengths.ties -= length == lengths.least_ns;
            end_slices(&trace, slice->start_ns);
            begin_slice(&trace, slice);
        }
        end_slices(&trace, UINT64_MAX);
    }
    append(&trace.text, "],\n\"stackFrames\":{");
    append(&trace.stack_frames, "}}\n");
    fwrite(trace.text.data, 1, trace.text.size, out);
    fwrite(trace.stack_frames.data, 1, trace.stack_frames.size, out);

    buffer_release(&trace.text);
    buffer_release(&trace.stack_frames);
    buffer_release(&trace.ids);
    interner_release(&trace.stack_frame_ids);
    free(trace.open.items);
    timeline_release(&timeline);
}
