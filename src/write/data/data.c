#include "write/data/data.h"

#include <math.h>

#include "base/escape.h"

struct data {
    struct writer *out;
    bool is_json, needs_comma;
    const char *report_name;

    struct interner column_index;
    ARRAY(struct buffer) cells; /* by column */
    struct buffer path, scratch;
    ARRAY(size_t) path_sizes;  /* before each open object */
    ARRAY(const char *) lists; /* the keys of those that are open */
    bool is_heading;
    bool has_row;             /* whose line is yet to be written */
    const char *event, *unit; /* for each line, where they must be named */
};

static void append(struct data *data, const char *text)
{
    buffer_add(&data->out->text, data->is_json ? text : "");
}

/* While the heading is made, a cell holds its column's name. */
static struct buffer *find_cell(struct data *data, struct span key)
{
    size_t path_size = data->path.size;
    buffer_append(&data->path, key);
    const struct interned *column =
        interner_find(&data->column_index, data->path.data, data->path.size);
    if (data->is_heading && !column) {
        interner_put(&data->column_index, data->path.data, data->path.size, NULL);
        ARRAY_PUSH(data->cells, (struct buffer){0});
        escape_csv(&data->cells.items[data->cells.count - 1], buffer_span(&data->path));
    }
    data->path.size = path_size;
    data->scratch.size = 0;
    return column && data->has_row ? &data->cells.items[column->value] : &data->scratch;
}

/* Where the value for `key` goes; for a CSV that has no such column, nowhere that matters. */
static struct buffer *begin_value(struct data *data, const char *key)
{
    if (!data->is_json)
        return find_cell(data, span_of(key));
    append(data, data->needs_comma ? "," : "");
    escape_json(&data->out->text, span_of(key));
    append(data, ":");
    data->needs_comma = true;
    return &data->out->text;
}

static void write_csv_row(struct data *data)
{
    for (size_t i = 0; data->has_row && i < data->cells.count; i++) {
        buffer_append(&data->out->text, buffer_span(&data->cells.items[i]));
        buffer_add(&data->out->text, i + 1 < data->cells.count ? "," : "\n");
        data->cells.items[i].size = 0;
    }
    data->has_row = false;
}

struct data *data_new(const struct document *document)
{
    struct data *data = NEW(struct data, 1);
    *data = (struct data){document->out, document->format->syntax == SYNTAX_JSON,
                          .report_name = document->kind->name, .is_heading = true};
    for (struct span names = span_of(document->kind->csv_columns); names.size;)
        find_cell(data, span_split(&names, ','));
    return data;
}

void data_begin(struct data *data, const struct view *view)
{
    if (data->is_json) {
        append(data, "{");
        data_text(data, "report", data->report_name);
        return;
    }
    if (column_needs_naming(first_column(view))) {
        data_text(data, "event", data->event = first_column(view)->event);
        data_text(data, "unit", data->unit = first_column(view)->weighing.unit);
    }
    data->is_heading = false;
    data->has_row = true;
    write_csv_row(data);
}

void data_end(struct data *data)
{
    append(data, "}\n");
}

void data_free(struct data *data)
{
    if (!data)
        return;
    for (size_t i = 0; i < data->cells.count; i++)
        buffer_release(&data->cells.items[i]);
    interner_release(&data->column_index);
    buffer_release(&data->path);
    buffer_release(&data->scratch);
    free(data->cells.items);
    free(data->path_sizes.items);
    free(data->lists.items);
    free(data);
}

static void write_column(struct data *data, const struct view *view, const struct column *column)
{
    data_count(data, "samples", column->all.samples);
    data_count(data, "weight", column->all.weight);
    if (data->is_json) {
        data_text(data, "unit", column->weighing.unit);
        data_text(data, "event", column->event);
    }
    if (view->symbol) {
        data_text(data, "symbol", view->symbol);
        data_count(data, "matched_samples", column->shown.samples);
        data_count(data, "matched_weight", column->shown.weight);
    }
}

void data_totals(struct data *data, const struct view *view, const struct column *columns)
{
    write_column(data, view, columns);
    if (view->event_count == 1)
        return;
    data_begin_object(data, "totals");
    for (size_t i = 0; i < view->event_count; i++) {
        data_begin_object(data, columns[i].title);
        write_column(data, view, &columns[i]);
        data_end_object(data);
    }
    data_end_object(data);
}

void data_begin_object(struct data *data, const char *key)
{
    ARRAY_PUSH(data->path_sizes, data->path.size);
    buffer_printf(&data->path, "%s.", key);
    if (data->is_json)
        buffer_add(begin_value(data, key), "{");
    data->needs_comma = false;
}

void data_end_object(struct data *data)
{
    data->path.size = data->path_sizes.items[--data->path_sizes.count];
    append(data, "}");
    data->needs_comma = true;
}

void data_begin_list(struct data *data, const char *key)
{
    write_csv_row(data);
    buffer_append(begin_value(data, key), span_of("["));
    data->needs_comma = false;
    ARRAY_PUSH(data->lists, key);
}

void data_end_list(struct data *data)
{
    append(data, "]");
    data->needs_comma = true;
    data->lists.count--;
}

void data_begin_row(struct data *data)
{
    if (data->is_json) {
        append(data, data->needs_comma ? ",\n{" : "\n{");
        data->needs_comma = false;
        return;
    }
    data->has_row = true;
    data_text(data, "section", data->lists.items[data->lists.count - 1]);
    data_count(data, "depth", data->lists.count - 1);
    data_text(data, "event", data->event);
    data_text(data, "unit", data->unit);
}

void data_end_row(struct data *data)
{
    write_csv_row(data);
    append(data, "}");
    data->needs_comma = true;
    writer_pass_on(data->out);
}

void data_begin_facts(struct data *data, const char *section)
{
    if (!data->is_json) {
        data_begin_list(data, section);
        data_begin_row(data);
    }
}

void data_end_facts(struct data *data)
{
    if (!data->is_json) {
        data_end_row(data);
        data_end_list(data);
    }
}

void data_text(struct data *data, const char *key, const char *text)
{
    if (text)
        (data->is_json ? escape_json : escape_csv)(begin_value(data, key), span_of(text));
}

void data_count(struct data *data, const char *key, uint64_t count)
{
    append_number(begin_value(data, key), count);
}

void data_number(struct data *data, const char *key, int32_t number)
{
    if (number == NO_NUMBER)
        return;
    struct buffer *out = begin_value(data, key);
    buffer_append(out, span_of(number < 0 ? "-" : ""));
    append_number(out, (uint64_t)llabs(number));
}

void data_decimal(struct data *data, const char *key, uint64_t scaled, size_t decimals)
{
    append_decimal(begin_value(data, key), scaled, decimals);
}

/* NULL for a value that is not finite. */
static struct buffer *begin_real(struct data *data, const char *key, double value)
{
    struct buffer *out = begin_value(data, key);
    append(data, isfinite(value) ? "" : "null");
    return isfinite(value) ? out : NULL;
}

void data_real(struct data *data, const char *key, double value, int decimals)
{
    struct buffer *out = begin_real(data, key, value);
    if (out)
        buffer_printf(out, "%.*f", decimals, value);
}

void data_ratio(struct data *data, const char *key, double value)
{
    struct buffer *out = begin_real(data, key, value);
    if (out)
        buffer_printf(out, "%.6g", value);
}

void data_texts(struct data *data, const char *key, const char *const *texts, size_t count)
{
    struct buffer joined = {0}, *out = begin_value(data, key);
    append(data, "[");
    for (size_t i = 0; i < count; i++) {
        if (data->is_json) {
            append(data, i ? "," : "");
            escape_json(out, span_of(texts[i]));
        } else {
            buffer_append(&joined, span_of(i ? ";" : ""));
            escape_folded(&joined, span_of(texts[i]), true);
        }
    }
    if (data->is_json)
        append(data, "]");
    else
        escape_csv(out, buffer_span(&joined));
    buffer_release(&joined);
}

void data_counts(struct data *data, const char *key, const uint64_t *numbers, size_t count)
{
    struct buffer *out = begin_value(data, key);
    append(data, "[");
    for (size_t i = 0; i < count; i++) {
        append(data, i ? "," : "");
        append_number(out, numbers[i]);
    }
    append(data, "]");
}

bool data_nests(const struct data *data)
{
    return data->is_json;
}
