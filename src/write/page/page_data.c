/* The profile as JSON, within a fixed size. profile.js describes the keys. */
#include "write/escape.h"
#include "write/page/colors.h"
#include "write/page/label.h"
#include "write/page/packed_tree.h"

/* With the scripts, these keep a page under 5 MB. */
#define MOST_FUNCTION_BYTES 2000000
#define MOST_DATA_BYTES 4800000

/* Names are cut shorter, by halves, before any function is left out. */
#define LONGEST_NAME_BYTES 16384
#define SHORTEST_NAME_BYTES 256

#define TEXT_OF(...) #__VA_ARGS__
#define JSON_LIST(...) "[" TEXT_OF(__VA_ARGS__) "]"

struct function_rows {
    ARRAY(function_id) heaviest_first;
    struct buffer json;
    size_t listed, cut_names;
};

static int compare_functions(const void *left, const void *right, void *context)
{
    const struct page *page = context;
    function_id a = *(const function_id *)left, b = *(const function_id *)right;
    const struct function_cost *costs = page->tree.costs;
    int order = COMPARE(page_size_of(page, costs[b].total), page_size_of(page, costs[a].total));
    return order ? order : strcmp(function_name(page->view, a), function_name(page->view, b));
}

static void append_costs(struct buffer *out, const struct page *page, function_id function)
{
    const struct function_cost *cost = &page->tree.costs[function];
    const uint64_t weights[] = {cost->self.after, cost->total.after, cost->self.before,
                                cost->total.before};
    for (size_t i = 0; i < (page->view->baseline_inputs ? 4 : 2); i++) {
        buffer_append(out, span_of(","));
        append_number(out, weights[i] / page->quantum);
    }
}

static void list_functions(struct function_rows *rows, const struct page *page, size_t name_bytes)
{
    struct buffer name = {0}, scratch = {0}, *out = &rows->json;
    out->size = rows->listed = rows->cut_names = 0;
    while (rows->listed < rows->heaviest_first.count && out->size < MOST_FUNCTION_BYTES) {
        function_id function = rows->heaviest_first.items[rows->listed];
        name.size = 0;
        rows->cut_names += append_readable(&name, function_name(page->view, function), name_bytes);
        buffer_append(out, span_of(rows->listed++ ? ",\n[" : "\n["));
        escape_json(out, buffer_span(&name));
        struct span label = label_of(buffer_span(&name), &scratch);
        buffer_append(out, span_of(","));
        escape_json(out, label.size < name.size ? label : span_of(""));
        buffer_append(out, span_of(",\""));
        append_function_color(out, &page->view->functions.items[function]);
        buffer_append(out, span_of("\""));
        append_costs(out, page, function);
        buffer_append(out, span_of("]"));
    }
    buffer_release(&name);
    buffer_release(&scratch);
}

static struct function_rows fit_functions(const struct page *page)
{
    struct function_rows rows = {0};
    for (function_id function = 0; function < page->view->functions.count; function++)
        if (page->tree.costs[function].is_reached)
            ARRAY_PUSH(rows.heaviest_first, function);
    size_t count = rows.heaviest_first.count;
    if (count)
        qsort_r(rows.heaviest_first.items, count, sizeof(function_id), compare_functions,
                (void *)page);
    for (size_t bytes = LONGEST_NAME_BYTES; bytes >= SHORTEST_NAME_BYTES && rows.listed < count;
         bytes /= 2)
        list_functions(&rows, page, bytes);
    return rows;
}

static void append_tree(struct buffer *out, const struct page *page,
                        const struct function_rows *rows)
{
    uint32_t *row_of = NEW(uint32_t, page->view->functions.count);
    for (size_t i = 0; i < rows->heaviest_first.count; i++)
        row_of[rows->heaviest_first.items[i]] =
            i < rows->listed ? FIRST_FUNCTION_ROW + (uint32_t)i : ROW_MERGED;
    struct packed_tree tree = pack_tree(page, row_of, FIRST_FUNCTION_ROW + rows->listed,
                                        MOST_DATA_BYTES - rows->json.size);
    buffer_printf(out, "\"nodeCount\":%zu,\"steps\":\"", tree.node_count);
    buffer_append(out, buffer_span(&tree.steps));
    buffer_printf(out, "\"");
    buffer_release(&tree.steps);
    free(row_of);
}

static void append_text(struct buffer *out, const char *key, struct span text)
{
    buffer_printf(out, "\"%s\":", key);
    escape_json(out, text);
    buffer_printf(out, ",\n");
}

static void append_units(struct buffer *out, const struct page *page)
{
    const struct view *view = page->view;
    double quantum = (double)page->quantum;
    struct buffer unit = {0};
    append_readable(&unit, page->unit, SHORTEST_NAME_BYTES);
    append_text(out, "unit", buffer_span(&unit));
    buffer_release(&unit);
    buffer_printf(out,
                  "\"seconds\":%.17g,\"percents\":{\"after\":%.17g,\"before\":%.17g},"
                  "\"runs\":{\"after\":%zu,\"before\":%zu},\n",
                  view->weighing.seconds_per_weight * quantum, page->percent_after * quantum,
                  page->percent_before * quantum,
                  view->baseline_inputs ? view->profile->inputs.count - view->baseline_inputs : 1,
                  view->baseline_inputs);
}

static void append_legend(struct buffer *out, const struct page *page)
{
    legend entries = legend_of(page);
    buffer_printf(out, "\"changeSteps\":" JSON_LIST(CHANGE_STEPS) ",\"legend\":[");
    for (size_t i = 0; i < entries.count; i++)
        buffer_printf(out, "%s[\"%s\",\"%s\"]", i ? "," : "", entries.items[i].color,
                      entries.items[i].label);
    buffer_printf(out, "],\n");
    free(entries.items);
}

void page_append_data(struct buffer *out, const struct page *page)
{
    struct function_rows rows = fit_functions(page);
    buffer_printf(out, "<script id=\"profile\" type=\"application/json\">{\n");
    append_text(out, "title", buffer_span(&page->title));
    append_text(out, "summary", buffer_span(&page->summary));
    append_units(out, page);
    append_legend(out, page);
    buffer_printf(out,
                  "\"isReversed\":%s,\"order\":\"%s\",\"unlisted\":%zu,\"cutNames\":%zu,"
                  "\"functions\":[",
                  page->options->reverse ? "true" : "false",
                  page->options->order == BY_TOTAL ? "total" : "self",
                  rows.heaviest_first.count - rows.listed, rows.cut_names);
    buffer_append(out, buffer_span(&rows.json));
    buffer_printf(out, "],\n");
    append_tree(out, page, &rows);
    buffer_printf(out, "}</script>\n");
    buffer_release(&rows.json);
    free(rows.heaviest_first.items);
}
