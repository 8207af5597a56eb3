#include "write/data/data.h"

#include <math.h>

#include "write/escape.h"

#define FLUSH_BYTES ((size_t)64 << 10)
#define MOST_COLUMNS 16
#define MOST_KEY_BYTES 48

struct data {
    FILE *out;
    const struct result *result;
    bool is_json;
    struct buffer text, scratch;
    bool needs_comma;

    const char *const *columns;
    struct buffer cells[MOST_COLUMNS];
    ARRAY(const char *) lists; /* the keys of those that are open */
    bool has_row;              /* whose line is yet to be written */
};

static void append(struct data *data, const char *text)
{
    buffer_append(&data->text, span_of(text));
}

static void flush(struct data *data)
{
    fwrite(buffer_span(&data->text).data, 1, data->text.size, data->out);
    data->text.size = 0;
}

/* Where the value for `key` goes; for a CSV that has no such column, nowhere that matters. */
static struct buffer *begin_value(struct data *data, const char *key)
{
    if (data->is_json) {
        append(data, data->needs_comma ? ",\"" : "\"");
        append(data, key);
        append(data, "\":");
        data->needs_comma = true;
        return &data->text;
    }
    for (size_t i = 0; data->has_row && data->columns[i]; i++)
        if (strcmp(data->columns[i], key) == 0)
            return &data->cells[i];
    data->scratch.size = 0;
    return &data->scratch;
}

static void write_csv_row(struct data *data)
{
    for (size_t i = 0; data->has_row && data->columns[i]; i++) {
        buffer_append(&data->text, buffer_span(&data->cells[i]));
        append(data, data->columns[i + 1] ? "," : "\n");
        data->cells[i].size = 0;
    }
    data->has_row = false;
}

struct data *data_begin(FILE *out, enum syntax syntax, const char *const *csv_columns,
                        const struct result *result)
{
    struct data *data = NEW(struct data, 1);
    *data = (struct data){out, result, syntax == SYNTAX_JSON, .columns = csv_columns};
    if (data->is_json) {
        append(data, "{");
        data_text(data, "report", result->report->name);
        return data;
    }
    data->has_row = true;
    for (size_t i = 0; csv_columns[i]; i++)
        data_text(data, csv_columns[i], csv_columns[i]);
    write_csv_row(data);
    return data;
}

void data_end(struct data *data)
{
    append(data, data->is_json ? "}\n" : "");
    flush(data);
    data_abandon(data);
}

void data_abandon(struct data *data)
{
    for (size_t i = 0; i < MOST_COLUMNS; i++)
        buffer_release(&data->cells[i]);
    buffer_release(&data->text);
    buffer_release(&data->scratch);
    free(data->lists.items);
    free(data);
}

void data_totals(struct data *data)
{
    const struct view *view = data->result->view;
    data_count(data, "samples", view->all.samples);
    data_count(data, "weight", view->all.weight);
    data_text(data, "unit", view->weighing.unit);
    data_text(data, "event", view->profile->event);
    if (view->symbol) {
        data_text(data, "symbol", view->symbol);
        data_count(data, "matched_samples", view->shown.samples);
        data_count(data, "matched_weight", view->shown.weight);
    }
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
    append(data, data->is_json ? "]" : "");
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
}

void data_end_row(struct data *data)
{
    write_csv_row(data);
    append(data, data->is_json ? "}" : "");
    data->needs_comma = true;
    if (data->text.size >= FLUSH_BYTES)
        flush(data);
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

void data_real(struct data *data, const char *key, double value, int decimals)
{
    struct buffer *out = begin_value(data, key);
    if (isfinite(value))
        buffer_printf(out, "%.*f", decimals, value);
    else if (data->is_json)
        buffer_append(out, span_of("null"));
}

void data_texts(struct data *data, const char *key, const char *const *texts, size_t count)
{
    struct buffer joined = {0}, *out = begin_value(data, key);
    append(data, data->is_json ? "[" : "");
    for (size_t i = 0; i < count; i++) {
        if (data->is_json) {
            append(data, i ? "," : "");
            escape_json(out, span_of(texts[i]));
        } else {
            buffer_append(&joined, span_of(i ? ";" : ""));
            append_folded_name(&joined, span_of(texts[i]), true);
        }
    }
    if (data->is_json)
        append(data, "]");
    else
        escape_csv(out, buffer_span(&joined));
    buffer_release(&joined);
}

void data_weight(struct data *data, const char *key, uint64_t weight, uint64_t whole)
{
    double seconds_per_weight = data->result->view->weighing.seconds_per_weight;
    char derived[MOST_KEY_BYTES];
    data_count(data, key, weight);
    snprintf(derived, sizeof derived, "%s_percent", key);
    data_real(data, derived, percent_of(weight, whole), 4);
    if (seconds_per_weight > 0) {
        snprintf(derived, sizeof derived, "%s_seconds", key);
        data_real(data, derived, (double)weight * seconds_per_weight, 6);
    }
}

bool data_nests(const struct data *data)
{
    return data->is_json;
}
