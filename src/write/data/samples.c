#include "write/data/samples.h"

#include "write/data/data.h"
#include "write/escape.h"
#include "write/export/folded_names.h"

static const char *const columns[] = {"time",    "comm",   "pid",   "tid", "cpu",
                                      "samples", "weight", "stack", NULL};

struct sample_writer {
    FILE *out;
    enum syntax syntax;
    const struct result *result;
    size_t rows_left;
    struct data *data; /* for JSON and CSV, from the first sample on */
    struct folded_names folded;
    struct buffer line;
    string_list names;
};

struct sample_writer *sample_writer_new(FILE *out, enum syntax syntax, const struct result *result)
{
    struct sample_writer *writer = NEW(struct sample_writer, 1);
    *writer =
        (struct sample_writer){out, syntax, result, rows_to_write(result, SIZE_MAX, SIZE_MAX)};
    return writer;
}

void sample_writer_free(struct sample_writer *writer)
{
    if (!writer)
        return;
    if (writer->data)
        data_abandon(writer->data);
    folded_names_release(&writer->folded);
    buffer_release(&writer->line);
    free(writer->names.items);
    free(writer);
}

/* 812.104251<TAB>loomd<TAB>250000<TAB>main;weave;pick_thread */
static void write_line(struct sample_writer *writer, const struct sample *sample,
                       const struct stack *stack, uint64_t weight)
{
    const struct result *result = writer->result;
    struct buffer *line = &writer->line;
    line->size = 0;
    if (sample->time_ns != NO_TIME)
        append_decimal(line, sample->time_ns / (NS_PER_SECOND / 1000000), US_DIGITS);
    else
        buffer_append(line, span_of("-"));
    buffer_append(line, span_of("\t"));
    escape_controls(line, span_of(sample->comm ? sample->comm : "-"), true);
    buffer_append(line, span_of("\t"));
    append_number(line, weight);
    buffer_append(line, span_of("\t"));
    folded_names_update(&writer->folded, result);
    append_folded_stack(line, &writer->folded, result, stack);
    buffer_append(line, span_of("\n"));
    fwrite(line->data, 1, line->size, writer->out);
}

static struct data *begun_data(struct sample_writer *writer)
{
    if (!writer->data) {
        writer->data = data_begin(writer->out, writer->syntax, columns, writer->result);
        data_begin_list(writer->data, "rows");
    }
    return writer->data;
}

static void write_row(struct sample_writer *writer, const struct sample *sample,
                      const struct stack *stack, uint64_t weight)
{
    const struct view *view = writer->result->view;
    struct data *data = begun_data(writer);
    data_begin_row(data);
    if (sample->time_ns != NO_TIME)
        data_decimal(data, "time", sample->time_ns, NS_DIGITS);
    data_text(data, "comm", sample->comm);
    data_number(data, "pid", sample->pid);
    data_number(data, "tid", sample->tid);
    data_number(data, "cpu", sample->cpu);
    data_count(data, "samples", sample->count);
    data_count(data, "weight", weight);
    writer->names.count = 0;
    for (uint32_t i = 0; i < stack->depth; i++) {
        uint32_t level = writer->result->options->reverse ? i : stack->depth - 1 - i;
        ARRAY_PUSH(writer->names, function_name(view, stack_function(view, stack, level)));
    }
    data_texts(data, "stack", writer->names.items, writer->names.count);
    data_end_row(data);
}

void sample_writer_add(struct sample_writer *writer, const struct sample *sample,
                       const struct stack *stack, uint64_t weight)
{
    if (!writer->rows_left)
        return;
    writer->rows_left--;
    (writer->syntax == SYNTAX_TEXT ? write_line : write_row)(writer, sample, stack, weight);
}

void sample_writer_finish(struct sample_writer *writer)
{
    if (writer->syntax == SYNTAX_TEXT)
        return;
    data_end_list(begun_data(writer));
    data_totals(writer->data);
    data_end(writer->data);
    writer->data = NULL;
}
