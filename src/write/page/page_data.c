/* The profile as JSON, within a fixed size. profile.js describes the keys. */
#include "base/escape.h"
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
#define JSON_MEMBER(name, value) "\"" #name "\":" #value ","
#define JSON_LIST(...) "[" TEXT_OF(__VA_ARGS__) "]"

struct function_rows {
    struct buffer json;
    size_t listed, cut_names;
};

static void list_functions(struct function_rows *rows, const struct page *page, size_t name_bytes)
{
    struct buffer name = {0}, scratch = {0}, *out = &rows->json;
    out->size = rows->listed = rows->cut_names = 0;
    while (rows->listed < page->flame->functions.count && out->size < MOST_FUNCTION_BYTES) {
        const struct site *site = &page->flame->functions.items[rows->listed];
        const struct function *function = &page->view->functions.items[site->function];
        name.size = 0;
        rows->cut_names += append_readable(&name, function->name, name_bytes);
        buffer_add(out, rows->listed++ ? ",\n[" : "\n[");
        escape_json(out, buffer_span(&name));
        struct span label = label_of(buffer_span(&name), &scratch);
        buffer_add(out, ",");
        escape_json(out, label.size < name.size ? label : span_of(""));
        buffer_add(out, ",\"");
        append_function_color(out, function);
        buffer_add(out, "\"");
        for (size_t i = 0; i < 2 * page->view->columns.count; i++) {
            buffer_add(out, ",");
            append_number(out, cost_part(site->costs[i / 2], i % 2 ? BY_TOTAL : BY_SELF) /
                                   page->flame->quantum);
        }
        buffer_add(out, "]");
    }
    buffer_release(&name);
    buffer_release(&scratch);
}

static struct function_rows fit_functions(const struct page *page)
{
    struct function_rows rows = {0};
    for (size_t bytes = LONGEST_NAME_BYTES;
         bytes >= SHORTEST_NAME_BYTES && rows.listed < page->flame->functions.count; bytes /= 2)
        list_functions(&rows, page, bytes);
    return rows;
}

static void append_tree(struct buffer *out, const struct page *page,
                        const struct function_rows *rows)
{
    uint32_t *row_of = NEW(uint32_t, page->view->functions.count);
    for (size_t i = 0; i < page->flame->functions.count; i++)
        row_of[page->flame->functions.items[i].function] =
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
    const struct column *after = first_column(page->view), *before = after->baseline;
    double quantum = (double)page->flame->quantum;
    struct buffer unit = {0};
    append_readable(&unit, page->flame->unit, SHORTEST_NAME_BYTES);
    append_text(out, "unit", buffer_span(&unit));
    buffer_release(&unit);
    buffer_printf(out,
                  "\"seconds\":%.17g,\"percents\":{\"after\":%.17g,\"before\":%.17g},"
                  "\"runs\":{\"after\":%zu,\"before\":%zu},\n",
                  after->weighing.seconds_per_weight * quantum, column_percent(after, 1) * quantum,
                  before ? column_percent(before, 1) * quantum : 0, before ? after->run_count : 1,
                  before ? before->run_count : 0);
}

static void append_legend(struct buffer *out, const struct page *page)
{
    legend entries = legend_of(page);
    buffer_printf(out, FLAME_MEASURES(JSON_MEMBER) "\n\"changeSteps\":" JSON_LIST(
                           CHANGE_STEPS) ",\"legend\":[");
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
                  page->view->query->reverse ? "true" : "false",
                  page->report->options->order == BY_TOTAL ? "total" : "self",
                  page->flame->functions.count - rows.listed, rows.cut_names);
    buffer_append(out, buffer_span(&rows.json));
    buffer_printf(out, "],\n");
    append_tree(out, page, &rows);
    buffer_printf(out, "}</script>\n");
    buffer_release(&rows.json);
}
