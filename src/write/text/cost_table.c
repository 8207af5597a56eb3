#include "write/text/cost_table.h"

#define TERMINAL_ROWS 30
#define SITE_COLUMNS 40 /* kept free after a function's name, for its line */

size_t text_row_count(const struct result *result, size_t count)
{
    return rows_to_write(result, count,
                         result->options->terminal.is_terminal ? TERMINAL_ROWS : SIZE_MAX);
}

void text_cost_heading(struct text *text, const struct view *view, const char *last)
{
    const char *seconds = view->weighing.seconds_per_weight > 0 ? "   seconds" : "";
    text_printf(text, STYLE_BOLD, "  self%s   total%s  %s", seconds, seconds, last);
    text_newline(text);
}

void text_weight(struct text *text, const struct view *view, enum style style, uint64_t weight,
                 uint64_t whole)
{
    text_printf(text, weight ? style : STYLE_DIM, "%5.1f%%", percent_of(weight, whole));
    if (view->weighing.seconds_per_weight > 0)
        text_printf(text, STYLE_DIM, " %8.3fs", (double)weight * view->weighing.seconds_per_weight);
    text_printf(text, STYLE_PLAIN, "  ");
}

void text_cost(struct text *text, const struct view *view, const struct cost *cost, uint64_t whole)
{
    text_weight(text, view, style_of_percent(percent_of(cost->self, whole)), cost->self, whole);
    text_weight(text, view, STYLE_PLAIN, cost->total, whole);
}

void text_site(struct text *text, struct source_files *sources, const char *file, uint32_t line)
{
    text_name(text, STYLE_GREEN, span_basename(span_of(file)).data, 0);
    text_printf(text, STYLE_GREEN, ":%u", line);
    const char *source = source_line(sources, file, line);
    if (source) {
        text_printf(text, STYLE_PLAIN, "  ");
        text_source(text, source);
    }
}

void text_line_row(struct text *text, const struct view *view, struct source_files *sources,
                   const struct cost *line, uint64_t whole)
{
    text_cost(text, view, line, whole);
    text_name(text, style_of_function(view, line->function), line->name,
              line->file ? SITE_COLUMNS : 0);
    if (line->file) {
        text_printf(text, STYLE_PLAIN, "  ");
        text_site(text, sources, line->file, line->line);
    }
    text_newline(text);
}

void text_rows_left(struct text *text, const struct result *result, size_t shown, size_t count)
{
    if (shown == count || result->options->top)
        return;
    text_printf(text, STYLE_DIM, "(%zu more; --top %zu shows all)", count - shown, count);
    text_newline(text);
}

void data_cost(struct data *data, struct source_files *sources, const struct cost *cost,
               uint64_t whole)
{
    data_text(data, "name", cost->name);
    if (sources) {
        data_text(data, "file", span_of(cost->file).data);
        data_count(data, "line", cost->line);
    }
    data_weight(data, "self", cost->self, whole);
    data_weight(data, "total", cost->total, whole);
    if (sources)
        data_text(data, "source", source_line(sources, cost->file, cost->line));
}

void data_lines(struct data *data, const struct result *result, const cost_list *lines,
                uint64_t whole)
{
    struct source_files sources = {result->options->source_dir};
    data_begin_list(data, "lines");
    for (size_t i = 0; i < rows_to_write(result, lines->count, SIZE_MAX); i++) {
        data_begin_row(data);
        data_cost(data, &sources, &lines->items[i], whole);
        data_end_row(data);
    }
    data_end_list(data);
    source_files_release(&sources);
}
