/* The `chrome` format: Trace Event JSON, with a begin and an end event for each slice.
 *
 *     {"ph":"B","name":"weave","pid":4120,"tid":4127,"ts":250.000,"sf":7}
 */
#include "base/escape.h"
#include "report/trace.h"
#include "write/layouts.h"

#define FIRST_MADE_UP_ID ((1L << 22) + 1) /* above any that Linux gives */

struct chrome {
    struct writer *out;
    const struct view *view;
    const struct trace *trace;
    ARRAY(size_t) open; /* slices */
    struct buffer ids;  /* the "pid" and "tid" of the track in hand */
};

static const char *category(const struct function *function)
{
    return function->flags & FRAME_KERNEL ? "kernel" : function->flags & FRAME_JIT ? "jit" : "user";
}

static void write_event(struct chrome *chrome, size_t index, bool is_end)
{
    const struct slice *slice = &chrome->trace->slicing.slices.items[index];
    const struct function *function = &chrome->view->functions.items[slice->function];
    struct buffer *text = &chrome->out->text;
    buffer_add(text, is_end ? ",\n{\"ph\":\"E\",\"cat\":\"" : ",\n{\"ph\":\"B\",\"cat\":\"");
    buffer_add(text, category(function));
    buffer_add(text, "\",");
    buffer_append(text, buffer_span(&chrome->ids));
    buffer_add(text, ",\"sf\":");
    append_number(text, chrome->trace->frame_of.items[index]);
    buffer_add(text, ",\"name\":");
    escape_json(text, span_of(function->name));
    buffer_add(text, ",\"ts\":");
    append_decimal(text, is_end ? slice->end_ns : slice->start_ns, NS_DIGITS - US_DIGITS);
    buffer_add(text, "}");
    writer_pass_on(chrome->out);
}

static void end_slices(struct chrome *chrome, uint64_t by_ns)
{
    const struct slice *slices = chrome->trace->slicing.slices.items;
    while (chrome->open.count && slices[chrome->open.items[chrome->open.count - 1]].end_ns <= by_ns)
        write_event(chrome, chrome->open.items[--chrome->open.count], true);
}

/* Viewers need numbers, so a track without them gets made-up ones. */
static void write_track(struct chrome *chrome, size_t index)
{
    const struct slicing *slicing = &chrome->trace->slicing;
    const struct track *track = &slicing->tracks.items[index];
    const struct context *context = track->context;
    struct buffer *text = &chrome->out->text;
    chrome->ids.size = 0;
    buffer_printf(&chrome->ids, "\"pid\":%ld,\"tid\":%ld",
                  context->pid != NO_NUMBER ? context->pid : FIRST_MADE_UP_ID,
                  context->tid != NO_NUMBER ? context->tid : FIRST_MADE_UP_ID + (long)index);
    buffer_printf(text, "%s\n{\"ph\":\"M\",\"name\":\"thread_name\",%s,\"args\":{\"name\":",
                  index ? "," : "", buffer_text(&chrome->ids));
    escape_json(text, span_of(context->comm ? context->comm : "samples"));
    buffer_add(text, "}}");
    for (size_t i = track->first_slice; i < track->first_slice + track->slice_count; i++) {
        end_slices(chrome, slicing->slices.items[i].start_ns);
        ARRAY_PUSH(chrome->open, i);
        write_event(chrome, i, false);
    }
    end_slices(chrome, UINT64_MAX);
}

static void write_frame(struct chrome *chrome, size_t index)
{
    const struct trace_frame *frame = &chrome->trace->frames.items[index];
    const struct function *function = &chrome->view->functions.items[frame->function];
    struct buffer *text = &chrome->out->text;
    buffer_printf(text, "%s\n\"%zu\":{\"category\":\"%s\",", index ? "," : "", index + 1,
                  category(function));
    if (frame->parent)
        buffer_printf(text, "\"parent\":\"%u\",", frame->parent);
    buffer_add(text, "\"name\":");
    escape_json(text, span_of(function->name));
    buffer_add(text, "}");
    writer_pass_on(chrome->out);
}

void write_chrome(const struct document *document)
{
    struct chrome chrome = {document->out, document->report->view, document->report->trace};
    buffer_add(&chrome.out->text, "{\"displayTimeUnit\":\"ms\",\"traceEvents\":[");
    for (size_t i = 0; i < chrome.trace->slicing.tracks.count; i++)
        write_track(&chrome, i);
    buffer_add(&chrome.out->text, "],\n\"stackFrames\":{");
    for (size_t i = 0; i < chrome.trace->frames.count; i++)
        write_frame(&chrome, i);
    buffer_add(&chrome.out->text, "}}\n");
    buffer_release(&chrome.ids);
    free(chrome.open.items);
}
