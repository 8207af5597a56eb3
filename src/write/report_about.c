/* The `about` report: one symbol's own cost, callers, callees and hot lines.
 * Its shares are of all samples, not only of those that the symbol is in. */
#include "analyze/neighbors.h"
#include "write/text/cost_table.h"
#include "write/writers.h"

#define USUAL_ROWS 10

const char *const about_columns[] = {
    "section",       "name",         "total", "self", "total_percent", "self_percent",
    "total_seconds", "self_seconds", "file",  "line", "source",        NULL};

/* The lines of the matching frames. */
static cost_list own_lines(const struct result *result)
{
    const struct view *view = result->view;
    cost_list lines = {0};
    if (!view_has_lines(view))
        return lines;
    struct interner matching = {0};
    for (size_t id = 0; id < view->is_match.count; id++) {
        const uintptr_t key[] = {view->function_of.items[id],
                                 (uintptr_t)view->profile->frames.items[id].file};
        if (view->is_match.items[id] && key[1])
            interner_put(&matching, key, sizeof key, NULL);
    }
    lines = costs_of_lines(view, result->options->order);
    size_t kept = 0;
    for (size_t i = 0; i < lines.count; i++) {
        const uintptr_t key[] = {lines.items[i].function, (uintptr_t)lines.items[i].file};
        if (interner_find(&matching, key, sizeof key))
            lines.items[kept++] = lines.items[i];
    }
    lines.count = kept;
    interner_release(&matching);
    return lines;
}

static void write_neighbors(struct text *text, const struct result *result, const char *title,
                            const neighbor_list *list)
{
    size_t rows = rows_to_write(result, list->count, USUAL_ROWS);
    if (!rows)
        return;
    text_newline(text);
    text_printf(text, STYLE_BOLD, "%s", title);
    text_newline(text);
    for (size_t i = 0; i < rows; i++) {
        text_weight(text, result->view, STYLE_PLAIN, list->items[i].total,
                    result->view->all.weight);
        text_name(text, STYLE_PLAIN, list->items[i].name, 0);
        text_newline(text);
    }
    text_rows_left(text, result, rows, list->count);
}

static void write_lines(struct text *text, const struct result *result)
{
    cost_list lines = own_lines(result);
    struct source_files sources = {result->options->source_dir};
    size_t rows = rows_to_write(result, lines.count, USUAL_ROWS);
    if (rows) {
        text_newline(text);
        text_cost_heading(text, result->view, "hot lines");
    }
    for (size_t i = 0; i < rows; i++)
        text_line_row(text, result->view, &sources, &lines.items[i], result->view->all.weight);
    text_rows_left(text, result, rows, lines.count);
    source_files_release(&sources);
    free(lines.items);
}

void about_text(FILE *out, const struct result *result)
{
    const struct view *view = result->view;
    struct neighbors neighbors = neighbors_find(view);
    struct text text = text_on(out, result);
    const struct symbol_count *count = &view->symbols.items[0];
    text_symbol_heading(&text, view);
    if (view->shown.samples) {
        text_cost_heading(&text, view, "function");
        text_cost(&text, view, &(struct cost){.self = neighbors.self, .total = view->shown.weight},
                  view->all.weight);
        text_name(&text, STYLE_BOLD,
                  count->functions.count == 1
                      ? function_name(view, count->functions.items[0].function)
                      : view->symbol,
                  0);
        text_newline(&text);
    }
    write_neighbors(&text, result, "called by", &neighbors.callers);
    write_neighbors(&text, result, "calls", &neighbors.callees);
    write_lines(&text, result);
    text_end(&text);
    neighbors_release(&neighbors);
}

static void neighbors_data(struct data *data, const struct result *result, const char *key,
                           const neighbor_list *list)
{
    data_begin_list(data, key);
    for (size_t i = 0; i < rows_to_write(result, list->count, SIZE_MAX); i++) {
        data_begin_row(data);
        data_text(data, "name", list->items[i].name);
        data_weight(data, "total", list->items[i].total, result->view->all.weight);
        data_end_row(data);
    }
    data_end_list(data);
}

void about_data(struct data *data, const struct result *result)
{
    const struct view *view = result->view;
    struct neighbors neighbors = neighbors_find(view);
    cost_list lines = own_lines(result);
    data_begin_facts(data, "symbol");
    data_cost(
        data, NULL,
        &(struct cost){.name = view->symbol, .self = neighbors.self, .total = view->shown.weight},
        view->all.weight);
    data_end_facts(data);
    neighbors_data(data, result, "callers", &neighbors.callers);
    neighbors_data(data, result, "callees", &neighbors.callees);
    data_lines(data, result, &lines, view->all.weight);
    free(lines.items);
    neighbors_release(&neighbors);
}
