#include "write/data/samples.h"

#include "base/escape.h"
#include "report/stacks.h"
#include "write/data/data.h"
#include "write/export/folded_names.h"
#include "write/layouts.h"

/* 812.104251<TAB>loomd<TAB>250000<TAB>main;weave;pick_thread */
static void write_line(struct writer *out, const struct folded_names *folded,
                       const struct timed_sample *sample)
{
    const struct view *view = folded->view;
    const struct row *row = &view->rows[sample->row];
    const char *comm = row_context(view, row)->comm;
    struct buffer *line = &out->text;
    if (sample->time_ns != NO_TIME)
        append_decimal(line, sample->time_ns / power_of_ten(NS_DIGITS - US_DIGITS), US_DIGITS);
    else
        buffer_add(line, "-");
    buffer_add(line, "\t");
    escape_controls(line, span_of(comm ? comm : "-"), true);
    buffer_add(line, "\t");
    append_number(line, sample_weight(view, sample));
    buffer_add(line, "\t");
    append_folded_stack(line, folded, row_stack(view, row));
    buffer_add(line, "\n");
    writer_pass_on(out);
}

static void write_row(struct data *data, const struct view *view, const struct timed_sample *sample,
                      string_list *names)
{
    const struct context *context = row_context(view, &view->rows[sample->row]);
    const struct stack *stack = row_stack(view, &view->rows[sample->row]);
    data_begin_row(data);
    if (sample->time_ns != NO_TIME)
        data_decimal(data, "time", sample->time_ns, NS_DIGITS);
    data_text(data, "comm", context->comm);
    data_number(data, "pid", context->pid);
    data_number(data, "tid", context->tid);
    data_number(data, "cpu", context->cpu);
    data_count(data, "samples", sample->samples);
    data_count(data, "weight", sample_weight(view, sample));
    names->count = 0;
    for (uint32_t i = 0, depth = stack->depth; i < depth; i++) {
        uint32_t level = view->query->reverse ? i : depth - 1 - i;
        ARRAY_PUSH(*names, function_name(view, stack_function(view, stack, level)));
    }
    data_texts(data, "stack", names->items, names->count);
    data_end_row(data);
}

static void write_rows(struct sample_writer *writer, const struct view *view, size_t count,
                       bool is_last)
{
    if (!writer->data) {
        writer->data = data_new(writer->document);
        data_begin(writer->data, view);
        data_begin_list(writer->data, "rows");
    }
    string_list names = {0};
    for (size_t i = 0; i < count; i++)
        write_row(writer->data, view, &view->timed[i], &names);
    free(names.items);
    if (!is_last)
        return;
    struct column whole = *first_column(view);
    whole.all = writer->all;
    whole.shown = writer->shown;
    data_end_list(writer->data);
    data_totals(writer->data, view, &whole);
    data_end(writer->data);
}

void sample_writer_add(struct sample_writer *writer, const struct report *part, bool is_last)
{
    const struct view *view = part->view;
    size_t count =
        MIN(view->timed_count, rows_to_show(part, SIZE_MAX, SIZE_MAX) - writer->rows_written);
    writer->rows_written += count;
    amount_add(&writer->all, first_column(view)->all);
    amount_add(&writer->shown, first_column(view)->shown);
    if (writer->document->format->syntax == SYNTAX_TEXT) {
        struct folded_names folded = folded_names_of(view, &writer->document->terminal);
        for (size_t i = 0; i < count; i++)
            write_line(writer->document->out, &folded, &view->timed[i]);
        folded_names_release(&folded);
    } else {
        write_rows(writer, view, count, is_last);
    }
    writer_flush(writer->document->out);
}

void sample_writer_release(struct sample_writer *writer)
{
    data_free(writer->data);
}

void write_samples(const struct document *document)
{
    struct sample_writer writer = {document};
    sample_writer_add(&writer, document->report, true);
    sample_writer_release(&writer);
}
