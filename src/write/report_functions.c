/* The flat reports: `functions`, with each one's hot lines below it, and `lines`. */
#include "write/text/cost_table.h"
#include "write/writers.h"

#define HOT_LINES 3
#define HOT_LINE_PERCENT 0.5
#define NO_LINE SIZE_MAX

const char *const functions_columns[] = {
    "name",          "self",         "total",         "self_percent",
    "total_percent", "self_seconds", "total_seconds", NULL};
const char *const lines_columns[] = {
    "name",          "file",         "line",          "self",   "total", "self_percent",
    "total_percent", "self_seconds", "total_seconds", "source", NULL};

/* Each function's lines, heaviest first, as linked lists. */
struct function_lines {
    cost_list lines;
    size_t *first, *next; /* by function; by index in `lines` */
    struct source_files sources;
};

static struct function_lines function_lines_find(const struct result *result)
{
    const struct view *view = result->view;
    struct function_lines found = {.sources = {result->options->source_dir}};
    if (view_has_lines(view))
        found.lines = costs_of_lines(view, result->options->order);
    found.first = NEW(size_t, view->functions.count);
    found.next = NEW(size_t, found.lines.count);
    for (size_t i = 0; i < view->functions.count; i++)
        found.first[i] = NO_LINE;
    for (size_t i = found.lines.count; i-- > 0;) {
        if (found.lines.items[i].file) {
            found.next[i] = found.first[found.lines.items[i].function];
            found.first[found.lines.items[i].function] = i;
        }
    }
    return found;
}

static void function_lines_release(struct function_lines *found)
{
    source_files_release(&found->sources);
    free(found->lines.items);
    free(found->first);
    free(found->next);
}

static void write_hot_lines(struct text *text, const struct result *result,
                            struct function_lines *found, function_id function)
{
    const struct view *view = result->view;
    size_t i = found->first[function];
    for (size_t shown = 0; i != NO_LINE && shown < HOT_LINES; i = found->next[i], shown++) {
        const struct cost *line = &found->lines.items[i];
        uint64_t weight = result->options->order == BY_SELF ? line->self : line->total;
        if (percent_of(weight, view->shown.weight) < HOT_LINE_PERCENT)
            break;
        text_cost(text, view, line, view->shown.weight);
        text_printf(text, STYLE_PLAIN, "  ");
        text_site(text, &found->sources, line->file, line->line);
        text_newline(text);
    }
}

void functions_text(FILE *out, const struct result *result)
{
    const struct view *view = result->view;
    cost_list functions = costs_of_functions(view, result->options->order);
    struct function_lines found = function_lines_find(result);
    struct text text = text_on(out, result);
    size_t rows = text_row_count(result, functions.count);
    text_symbol_heading(&text, view);
    text_cost_heading(&text, view, "function");
    for (size_t i = 0; i < rows; i++) {
        const struct cost *cost = &functions.items[i];
        text_cost(&text, view, cost, view->shown.weight);
        text_name(&text, style_of_function(view, cost->function), cost->name, 0);
        text_newline(&text);
        write_hot_lines(&text, result, &found, cost->function);
    }
    text_rows_left(&text, result, rows, functions.count);
    text_end(&text);
    function_lines_release(&found);
    free(functions.items);
}

void functions_data(struct data *data, const struct result *result)
{
    const struct view *view = result->view;
    cost_list functions = costs_of_functions(view, result->options->order);
    struct function_lines found = function_lines_find(result);
    data_begin_list(data, "functions");
    for (size_t i = 0; i < rows_to_write(result, functions.count, SIZE_MAX); i++) {
        data_begin_row(data);
        data_cost(data, NULL, &functions.items[i], view->shown.weight);
        size_t line = found.first[functions.items[i].function];
        if (line != NO_LINE && data_nests(data)) {
            data_begin_list(data, "lines");
            for (; line != NO_LINE; line = found.next[line]) {
                data_begin_row(data);
                data_cost(data, &found.sources, &found.lines.items[line], view->shown.weight);
                data_end_row(data);
            }
            data_end_list(data);
        }
        data_end_row(data);
    }
    data_end_list(data);
    function_lines_release(&found);
    free(functions.items);
}

void lines_text(FILE *out, const struct result *result)
{
    const struct view *view = result->view;
    cost_list lines = costs_of_lines(view, result->options->order);
    struct source_files sources = {result->options->source_dir};
    struct text text = text_on(out, result);
    size_t rows = text_row_count(result, lines.count);
    text_symbol_heading(&text, view);
    text_cost_heading(&text, view, "function and line");
    for (size_t i = 0; i < rows; i++)
        text_line_row(&text, view, &sources, &lines.items[i], view->shown.weight);
    text_rows_left(&text, result, rows, lines.count);
    text_end(&text);
    source_files_release(&sources);
    free(lines.items);
}

void lines_data(struct data *data, const struct result *result)
{
    cost_list lines = costs_of_lines(result->view, result->options->order);
    data_lines(data, result, &lines, result->view->shown.weight);
    free(lines.items);
}
