/* The `callgrind` format. A name is given in full once, and by its number from then on.
 *
 *     fl=(1) weave.c        the function's file
 *     fn=(2) weave
 *     108 750000            a line and its own cost
 *     cfn=(3) pick_thread
 *     calls=4 0             a call, with its number of samples
 *     109 1000000           the line that makes it, and its cost
 */
#include <inttypes.h>

#include "base/escape.h"
#include "report/calls.h"
#include "write/amounts.h"
#include "write/layouts.h"

#define UNKNOWN_NAME "???"

struct callgrind {
    const struct document *document;
    struct buffer *text;
    struct interner functions, files, objects;
};

static void write_name(struct callgrind *writer, const char *key, struct interner *numbers,
                       const char *name)
{
    bool added;
    uint32_t number = interner_put(numbers, (const void *)&name, sizeof name, &added)->value + 1;
    buffer_add(writer->text, key);
    buffer_add(writer->text, "=(");
    append_number(writer->text, number);
    buffer_add(writer->text, added ? ") " : ")");
    struct span text = span_trim_start(span_of(name));
    if (added)
        escape_controls(writer->text, text.size ? text : span_of(UNKNOWN_NAME),
                        writer->document->terminal.is_terminal);
    buffer_add(writer->text, "\n");
}

/* Returns its file. */
static const char *write_function(struct callgrind *writer, function_id function, bool is_callee)
{
    const struct report *report = writer->document->report;
    struct function_home home =
        function >= CUT_CALLEES ? (struct function_home){0} : report->calls->homes[function];
    write_name(writer, is_callee ? "cob" : "\nob", &writer->objects, home.dso);
    write_name(writer, is_callee ? "cfi" : "fl", &writer->files, home.file);
    write_name(writer, is_callee ? "cfn" : "fn", &writer->functions,
               function == CUT_CALLEES
                   ? "[callees]"
                   : entry_of_site(report->view, &(struct site){function}).name);
    return home.file;
}

static void write_pair(struct buffer *text, uint64_t first, uint64_t second)
{
    append_number(text, first);
    buffer_append(text, span_of(" "));
    append_number(text, second);
    buffer_append(text, span_of("\n"));
}

static void write_call(struct callgrind *writer, const struct listed_call *call,
                       const struct listed_call *before)
{
    const char *file = before && before->caller == call->caller
                           ? before->file
                           : write_function(writer, call->caller, false);
    if (call->file != file)
        write_name(writer, "fi", &writer->files, call->file);
    if (call->callee != NO_FUNCTION) {
        write_function(writer, call->callee, true);
        buffer_add(writer->text, "calls=");
        write_pair(writer->text, call->samples, 0);
    }
    write_pair(writer->text, call->line, call->weight);
}

/* An event's name is letters and digits. */
static void write_header(struct buffer *text, const struct column *column)
{
    buffer_add(text, "# callgrind format\nversion: 1\ncreator: perf-call-graph\n");
    if (column_needs_naming(column)) {
        buffer_add(text, "desc: Event: ");
        append_event(text, column);
        buffer_add(text, "\n");
    }
    buffer_add(text, "positions: line\nevents: ");
    for (const char *c = column->weighing.unit; *c; c++)
        if (is_letter(*c) || (is_digit(*c) && span_end(buffer_span(text))[-1] != ' '))
            buffer_append(text, (struct span){c, 1});
    buffer_printf(text, "%s\nsummary: %" PRIu64 "\n",
                  span_ends_with(buffer_span(text), " ") ? "events" : "", column->shown.weight);
}

void write_callgrind(const struct document *document)
{
    const struct call_listing *listing = document->report->calls;
    struct callgrind writer = {document, &document->out->text};
    write_header(writer.text, first_column(document->report->view));
    for (size_t i = 0; i < listing->calls.count; i++) {
        write_call(&writer, &listing->calls.items[i], i ? &listing->calls.items[i - 1] : NULL);
        writer_pass_on(document->out);
    }
    interner_release(&writer.functions);
    interner_release(&writer.files);
    interner_release(&writer.objects);
}
