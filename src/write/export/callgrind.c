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

#include "analyze/call_graph.h"
#include "analyze/distinct_stacks.h"
#include "write/escape.h"
#include "write/writers.h"

#define UNKNOWN_NAME "???"
#define FLUSH_BYTES ((size_t)64 << 10)

/* Viewers tell functions apart by file and object too, so each gets one of either. */
struct home {
    const char *file, *dso;
    bool is_called;
};

/* A call, in the terms that it is sorted by. */
struct row {
    uint32_t caller_rank, callee_rank, line;
    const char *file;
    function_id caller, callee;
    uint64_t samples, weight;
};

struct writer {
    FILE *out;
    const struct result *result;
    struct home *homes; /* by function; one more for the caller of outermost frames */
    struct interner functions, files, objects;
    struct buffer text;
};

static const char *earlier(const char *a, const char *b)
{
    return !a || (b && strcmp(b, a) < 0) ? b : a;
}

static struct home *find_homes(const struct view *view, const call_list *calls)
{
    struct home *homes = NEW(struct home, view->functions.count + 1);
    for (size_t i = 0; i < calls->count; i++) {
        const struct call *call = &calls->items[i];
        if (call->caller == NO_CALLER)
            continue;
        const struct frame *frame = &view->profile->frames.items[call->caller];
        struct home *home = &homes[view->function_of.items[call->caller]];
        home->file = earlier(home->file, frame->file);
        home->dso = earlier(home->dso, frame->dso);
        if (call->callee != NO_CALLEE)
            homes[call->callee].is_called = true;
    }
    return homes;
}

static int compare_rows(const void *left, const void *right)
{
    const struct row *a = left, *b = right;
    int order = COMPARE(a->caller_rank, b->caller_rank);
    order = order ? order : compare_strings(a->file, b->file);
    order = order ? order : COMPARE(a->line, b->line);
    return order ? order : COMPARE(a->callee_rank, b->callee_rank);
}

typedef ARRAY(struct row) row_list;

/* Viewers take a called function's total from the calls into it. So where it is also the outermost
 * frame of some stacks, those need a caller too. */
static row_list sorted_rows(const struct view *view, const call_list *calls,
                            const struct home *homes)
{
    uint32_t *ranks = rank_functions(view), nobody = (uint32_t)view->functions.count;
    row_list rows = {0};
    for (size_t i = 0; i < calls->count; i++) {
        const struct call *call = &calls->items[i];
        struct row row = {nobody,
                          call->callee == NO_CALLEE ? 0 : 1 + ranks[call->callee],
                          .caller = nobody,
                          .callee = call->callee,
                          .samples = call->samples.total,
                          .weight = call->weight};
        if (call->caller != NO_CALLER) {
            const struct frame *frame = &view->profile->frames.items[call->caller];
            row.caller = view->function_of.items[call->caller];
            row.caller_rank = ranks[row.caller];
            row.file = frame->file ? frame->file : homes[row.caller].file;
            row.line = frame->line;
        }
        if (call->caller != NO_CALLER || homes[call->callee].is_called)
            ARRAY_PUSH(rows, row);
    }
    ARRAY_SORT(rows, compare_rows);
    free(ranks);
    return rows;
}

static void write_name(struct writer *writer, const char *key, struct interner *numbers,
                       const char *name)
{
    bool added;
    uint32_t number = interner_put(numbers, (const void *)&name, sizeof name, &added)->value + 1;
    buffer_append(&writer->text, span_of(key));
    buffer_append(&writer->text, span_of("=("));
    append_number(&writer->text, number);
    buffer_append(&writer->text, span_of(added ? ") " : ")"));
    struct span text = span_trim_start(span_of(name));
    if (added)
        escape_controls(&writer->text, text.size ? text : span_of(UNKNOWN_NAME),
                        writer->result->options->terminal.is_terminal);
    buffer_append(&writer->text, span_of("\n"));
}

static void write_function(struct writer *writer, function_id function, bool is_callee)
{
    const struct view *view = writer->result->view;
    write_name(writer, is_callee ? "cob" : "\nob", &writer->objects, writer->homes[function].dso);
    write_name(writer, is_callee ? "cfi" : "fl", &writer->files, writer->homes[function].file);
    write_name(writer, is_callee ? "cfn" : "fn", &writer->functions,
               function < view->functions.count ? function_name(view, function) : "<no caller>");
}

static void write_pair(struct buffer *text, uint64_t first, uint64_t second)
{
    append_number(text, first);
    buffer_append(text, span_of(" "));
    append_number(text, second);
    buffer_append(text, span_of("\n"));
}

static void write_row(struct writer *writer, const struct row *row, const struct row *before)
{
    bool starts_function = !before || before->caller != row->caller;
    if (starts_function)
        write_function(writer, row->caller, false);
    if (row->file != (starts_function ? writer->homes[row->caller].file : before->file))
        write_name(writer, "fi", &writer->files, row->file);
    if (row->callee != NO_CALLEE) {
        write_function(writer, row->callee, true);
        buffer_append(&writer->text, span_of("calls="));
        write_pair(&writer->text, row->samples, 0);
    }
    write_pair(&writer->text, row->line, row->weight);
    if (writer->text.size >= FLUSH_BYTES) {
        fwrite(writer->text.data, 1, writer->text.size, writer->out);
        writer->text.size = 0;
    }
}

/* An event's name is letters and digits. */
static void write_header(struct buffer *text, const struct view *view)
{
    buffer_printf(
        text,
        "# callgrind format\nversion: 1\ncreator: perf-call-graph\npositions: line\nevents: ");
    for (const char *c = view->weighing.unit; *c; c++)
        if (is_letter(*c) || (is_digit(*c) && span_end(buffer_span(text))[-1] != ' '))
            buffer_append(text, (struct span){c, 1});
    buffer_printf(text, "%s\nsummary: %" PRIu64 "\n",
                  span_ends_with(buffer_span(text), " ") ? "events" : "", view->shown.weight);
}

void write_callgrind(FILE *out, const struct result *result)
{
    call_list calls = call_graph_build(result->view);
    struct writer writer = {out, result, find_homes(result->view, &calls)};
    row_list rows = sorted_rows(result->view, &calls, writer.homes);
    write_header(&writer.text, result->view);
    for (size_t i = 0, next; i < rows.count; i = next) {
        struct row *row = &rows.items[i];
        for (next = i + 1; next < rows.count && compare_rows(row, &rows.items[next]) == 0; next++) {
            row->samples += rows.items[next].samples;
            row->weight += rows.items[next].weight;
        }
        write_row(&writer, row, i ? row - 1 : NULL);
    }
    fwrite(writer.text.data, 1, writer.text.size, out);

    buffer_release(&writer.text);
    interner_release(&writer.functions);
    interner_release(&writer.files);
    interner_release(&writer.objects);
    free(writer.homes);
    free(rows.items);
    free(calls.items);
}
