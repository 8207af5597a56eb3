/* The `svg` format: a flame graph as a plain picture, which scripts replace with a live one where
 * they may run. The root is at the top, and the heaviest child on the left. */
#include <inttypes.h>

#include "base/escape.h"
#include "base/utf8.h"
#include "write/layouts.h"
#include "write/page/colors.h"
#include "write/page/label.h"

/* In pixels. */
#define WIDTH 1200
#define MARGIN 12
#define TITLE_BASELINE 24
#define SUMMARY_BASELINE 43
#define GRAPH_TOP 54
#define SWATCH 10

#define DEFINE_MEASURE(name, value) static const double name = value;
FLAME_MEASURES(DEFINE_MEASURE)

#define NAME_BYTES 512

/* Whatever lies beyond these is drawn as merged. */
#define MOST_FRAMES 10000
#define MOST_ROWS 512

static const unsigned char svg_main_js[] = {
#include "write/page/assets/svg_main.js.inc"
};

#define MERGED SIZE_MAX

struct box {
    size_t node; /* or MERGED, for the children that are too narrow */
    struct cost costs[PAGE_COLUMNS];
    double x, width;
    size_t row;
};

struct picture {
    const struct page *page;
    struct buffer *svg;
    ARRAY(struct box) boxes; /* row by row */
    struct buffer text, scratch;
};

static struct box box_of(const struct page *page, size_t node, double width, size_t row)
{
    struct box box = {node, .x = MARGIN, .width = width, .row = row};
    memcpy(box.costs, flame_costs(page->report, node),
           page->view->columns.count * sizeof *box.costs);
    return box;
}

static int compare_widest_first(const void *left, const void *right)
{
    const struct box *a = left, *b = right;
    return a->width != b->width ? COMPARE(b->width, a->width) : COMPARE(a->node, b->node);
}

static void add_children(struct picture *picture, struct box parent, double pixels_per_size)
{
    const struct page *page = picture->page;
    size_t first = picture->boxes.count, row = parent.row + 1, end = node_end(page, parent.node);
    bool has_room = first < MOST_FRAMES && row < MOST_ROWS;
    struct box merged = {MERGED, .row = row};
    start_rest(page, parent.node, merged.costs);
    for (size_t child = parent.node + 1; has_room && child < end; child = node_end(page, child)) {
        double width = flame_width(page->view, flame_costs(page->report, child)) * pixels_per_size;
        if (width >= LEAST_FRAME_WIDTH) {
            ARRAY_PUSH(picture->boxes, box_of(page, child, width, row));
            take_from_rest(page, child, merged.costs);
        }
    }
    qsort(picture->boxes.items + first, picture->boxes.count - first, sizeof(struct box),
          compare_widest_first);
    merged.width = flame_width(page->view, merged.costs) * pixels_per_size;
    if (merged.width >= LEAST_FRAME_WIDTH)
        ARRAY_PUSH(picture->boxes, merged);
    for (size_t i = first; i < picture->boxes.count; i++) {
        picture->boxes.items[i].x = parent.x;
        parent.x += picture->boxes.items[i].width;
    }
}

static void lay_out(struct picture *picture)
{
    struct box root = box_of(picture->page, 0, WIDTH - 2 * MARGIN, 0);
    double size = flame_width(picture->page->view, root.costs);
    ARRAY_PUSH(picture->boxes, root);
    for (size_t i = 0; size > 0 && i < picture->boxes.count; i++)
        if (picture->boxes.items[i].node != MERGED)
            add_children(picture, picture->boxes.items[i], root.width / size);
}

/* NULL for the root, and for merged children. */
static const struct function *function_in(const struct page *page, const struct box *box)
{
    return box->node && box->node != MERGED
               ? &page->view->functions.items[node_function(page, box->node)]
               : NULL;
}

static void append_color(struct picture *picture, const struct box *box)
{
    const struct view *view = picture->page->view;
    if (first_column(view)->baseline)
        append_change_color(picture->svg, cost_change(view, box->costs, BY_TOTAL));
    else if (function_in(picture->page, box))
        append_function_color(picture->svg, function_in(picture->page, box));
    else
        buffer_add(picture->svg, box->node ? "merged" : "group");
}

static void append_figures(struct picture *picture, const struct cost *costs)
{
    const struct view *view = picture->page->view;
    const struct flame *flame = picture->page->flame;
    if (first_column(view)->baseline) {
        struct change_percents percents = cost_change(view, costs, BY_TOTAL);
        buffer_printf(&picture->text, " (%.2f%% before, %.2f%% after, %+.2f%%)", percents.before,
                      percents.after, percents.change);
    } else {
        uint64_t count = costs->total / flame->quantum;
        bool is_one_sample = count == 1 && strcmp(flame->unit, UNIT_SAMPLES) == 0;
        buffer_printf(&picture->text, " (%" PRIu64 " ", count);
        append_readable(&picture->text, is_one_sample ? "sample" : flame->unit, NAME_BYTES);
        buffer_printf(&picture->text, ", %.2f%%)",
                      column_percent(first_column(view), costs->total));
    }
}

static double top_of(size_t row)
{
    return GRAPH_TOP + (double)row * ROW_HEIGHT;
}

/* The start of readable text that fills `columns`; characters from U+3000 on take two. */
static struct span fitting_start(struct span text, size_t columns)
{
    size_t size = 0;
    for (size_t used = 0; size < text.size; size += utf8_size(span_after(text, size)))
        if ((used += (unsigned char)text.data[size] >= 0xe3 ? 2 : 1) > columns)
            break;
    return (struct span){text.data, size};
}

static void append_label(struct picture *picture, const struct box *box, struct span name)
{
    double room = (box->width - 2 * LABEL_PADDING) / CHARACTER_WIDTH;
    if (room < LEAST_LABEL_CHARACTERS)
        return;
    if (fitting_start(name, (size_t)room).size < name.size)
        name = label_of(name, &picture->scratch);
    bool fits = fitting_start(name, (size_t)room).size == name.size;
    buffer_printf(picture->svg, "<text x=\"%.1f\" y=\"%g\">", box->x + LABEL_PADDING,
                  top_of(box->row) + LABEL_BASELINE);
    escape_markup(picture->svg, fitting_start(name, (size_t)room - !fits));
    buffer_printf(picture->svg, "%s</text>", fits ? "" : "…");
}

static void append_box(struct picture *picture, const struct box *box)
{
    struct buffer *svg = picture->svg, *text = &picture->text;
    text->size = 0;
    const struct function *function = function_in(picture->page, box);
    append_readable(text, function ? function->name : box->node ? "[merged]" : "all", NAME_BYTES);
    size_t name_size = text->size;
    append_figures(picture, box->costs);

    buffer_printf(svg, "<g class=\"");
    append_color(picture, box);
    buffer_printf(svg, "\"><title>");
    escape_markup(svg, buffer_span(text));
    buffer_printf(svg, "</title><rect x=\"%.1f\" y=\"%g\" width=\"%.1f\" height=\"%g\"/>", box->x,
                  top_of(box->row), box->width - FRAME_GAP, ROW_HEIGHT - 1);
    append_label(picture, box, (struct span){text->data, name_size});
    buffer_printf(svg, "</g>\n");
}

static void append_line(struct buffer *svg, const char *class, int y, const struct buffer *text)
{
    buffer_printf(svg, "<text class=\"%s\" x=\"%d\" y=\"%d\">", class, MARGIN, y);
    escape_markup(svg, buffer_span(text));
    buffer_printf(svg, "</text>\n");
}

static void append_heading(struct buffer *svg, const struct page *page)
{
    append_line(svg, "title", TITLE_BASELINE, &page->title);
    append_line(svg, "summary", SUMMARY_BASELINE, &page->summary);
    if (first_column(page->view)->baseline)
        buffer_printf(svg,
                      "<text class=\"summary\" text-anchor=\"end\" x=\"%d\" y=\"%d\">Widths add "
                      "both sides</text>\n",
                      WIDTH - MARGIN, SUMMARY_BASELINE);
    legend entries = legend_of(page);
    double x = WIDTH;
    for (size_t i = entries.count; i-- > 0;) {
        const struct legend_entry *entry = &entries.items[i];
        x -= MARGIN + SWATCH + LABEL_PADDING + CHARACTER_WIDTH * (double)strlen(entry->label);
        buffer_printf(svg,
                      "<g class=\"%s\"><rect x=\"%.1f\" y=\"%d\" width=\"%d\" height=\"%d\"/>"
                      "<text x=\"%.1f\" y=\"%d\">%s</text></g>\n",
                      entry->color, x, TITLE_BASELINE - SWATCH + 1, SWATCH, SWATCH,
                      x + SWATCH + LABEL_PADDING, TITLE_BASELINE, entry->label);
    }
    free(entries.items);
}

static void append_picture(struct picture *picture)
{
    struct buffer *svg = picture->svg;
    size_t rows = picture->boxes.items[picture->boxes.count - 1].row + 1;
    size_t height = (size_t)top_of(rows) + MARGIN;
    buffer_printf(svg,
                  "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                  "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%zu\" "
                  "viewBox=\"0 0 %d %zu\">\n<title>",
                  WIDTH, height, WIDTH, height);
    escape_markup(svg, buffer_span(&picture->page->title));
    buffer_printf(svg, "</title>\n<style><![CDATA[\n");
    append_assets(svg, flame_styles);
    buffer_printf(svg, "]]></style>\n<g id=\"picture\" class=\"frames\">\n"
                       "<rect class=\"paper\" width=\"100%%\" height=\"100%%\"/>\n");
    append_heading(svg, picture->page);
    for (size_t i = 0; i < picture->boxes.count; i++)
        append_box(picture, &picture->boxes.items[i]);
    buffer_printf(svg, "</g>\n");
}

void write_svg(const struct document *document)
{
    struct page page;
    page_init(&page, document->report, "Flame graph");
    struct buffer *svg = &document->out->text;
    struct picture picture = {&page, svg};
    lay_out(&picture);
    append_picture(&picture);
    page_append_data(svg, &page);
    buffer_printf(svg, "<script><![CDATA[\n\"use strict\";\n");
    append_assets(svg, flame_scripts);
    buffer_printf(svg, "%s]]></script>\n</svg>\n", (const char *)svg_main_js);
    buffer_release(&picture.text);
    buffer_release(&picture.scratch);
    free(picture.boxes.items);
    page_release(&page);
}
