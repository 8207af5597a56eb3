/* The `svg` format: a flame graph as a plain picture, which scripts replace with a live one where
 * they may run. The root is at the top, and the heaviest child on the left. */
#include <inttypes.h>

#include "base/utf8.h"
#include "write/escape.h"
#include "write/page/colors.h"
#include "write/page/label.h"
#include "write/writers.h"

/* In pixels. */
#define WIDTH 1200
#define MARGIN 12
#define TITLE_BASELINE 24
#define SUMMARY_BASELINE 43
#define GRAPH_TOP 54
#define ROW_HEIGHT 18
#define LABEL_BASELINE 13
#define LABEL_PADDING 3
#define CHARACTER_WIDTH 6.7
#define GAP 0.5
#define LEAST_FRAME_WIDTH 1.5
#define SWATCH 10

#define LEAST_LABEL_CHARACTERS 3
#define NAME_BYTES 512

/* Whatever lies beyond these is drawn as merged. */
#define MOST_FRAMES 10000
#define MOST_ROWS 512

static const unsigned char svg_main_js[] = {
#include "write/page/assets/svg_main.js.inc"
};

struct box {
    const struct full_node *node; /* NULL for the children that are merged */
    struct sides total;
    double x, width;
    size_t row;
};

struct picture {
    const struct page *page;
    ARRAY(struct box) boxes; /* row by row */
    struct buffer svg, text, scratch;
};

static int compare_widest_first(const void *left, const void *right)
{
    const struct box *a = left, *b = right;
    return a->width != b->width ? COMPARE(b->width, a->width) : COMPARE(a->node, b->node);
}

static void add_children(struct picture *picture, struct box parent, double pixels_per_size)
{
    const struct page *page = picture->page;
    size_t first = picture->boxes.count, row = parent.row + 1;
    bool has_room = first < MOST_FRAMES && row < MOST_ROWS;
    struct box merged = {.row = row};
    for (const struct full_node *child = parent.node + 1; child < node_end(parent.node);
         child = node_end(child)) {
        double width = page_size_of(page, child->total) * pixels_per_size;
        if (has_room && width >= LEAST_FRAME_WIDTH &&
            page_keeps(page, child->total, row, page->options->min_percent))
            ARRAY_PUSH(picture->boxes, (struct box){child, child->total, 0, width, row});
        else
            sides_add(&merged.total, child->total);
    }
    qsort(picture->boxes.items + first, picture->boxes.count - first, sizeof(struct box),
          compare_widest_first);
    merged.width = page_size_of(page, merged.total) * pixels_per_size;
    if (merged.width >= LEAST_FRAME_WIDTH)
        ARRAY_PUSH(picture->boxes, merged);
    for (size_t i = first; i < picture->boxes.count; i++) {
        picture->boxes.items[i].x = parent.x;
        parent.x += picture->boxes.items[i].width;
    }
}

static void lay_out(struct picture *picture)
{
    const struct full_node *root = picture->page->tree.nodes.items;
    double width = WIDTH - 2 * MARGIN, size = page_size_of(picture->page, root->total);
    ARRAY_PUSH(picture->boxes, (struct box){root, root->total, MARGIN, width});
    for (size_t i = 0; size > 0 && i < picture->boxes.count; i++)
        if (picture->boxes.items[i].node)
            add_children(picture, picture->boxes.items[i], width / size);
}

static void append_color(struct picture *picture, const struct box *box)
{
    const struct view *view = picture->page->view;
    if (view->baseline_inputs)
        append_change_color(&picture->svg, view_baseline_percent(view, box->total.before),
                            view_percent(view, box->total.after));
    else if (box->node && box->row)
        append_function_color(&picture->svg, &view->functions.items[box->node->function]);
    else
        buffer_append(&picture->svg, span_of(box->node ? "group" : "merged"));
}

static void append_figures(struct picture *picture, struct sides total)
{
    const struct page *page = picture->page;
    double after = view_percent(page->view, total.after);
    double before = view_baseline_percent(page->view, total.before);
    if (page->view->baseline_inputs) {
        buffer_printf(&picture->text, " (%.2f%% before, %.2f%% after, %+.2f%%)", before, after,
                      after - before);
    } else {
        uint64_t count = total.after / page->quantum;
        bool is_one_sample = count == 1 && strcmp(page->unit, UNIT_SAMPLES) == 0;
        buffer_printf(&picture->text, " (%" PRIu64 " ", count);
        append_readable(&picture->text, is_one_sample ? "sample" : page->unit, NAME_BYTES);
        buffer_printf(&picture->text, ", %.2f%%)", after);
    }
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
    buffer_printf(&picture->svg, "<text x=\"%.1f\" y=\"%zu\">", box->x + LABEL_PADDING,
                  GRAPH_TOP + box->row * ROW_HEIGHT + LABEL_BASELINE);
    escape_markup(&picture->svg, fitting_start(name, (size_t)room - !fits));
    buffer_printf(&picture->svg, "%s</text>", fits ? "" : "…");
}

static void append_box(struct picture *picture, const struct box *box)
{
    struct buffer *svg = &picture->svg, *text = &picture->text;
    text->size = 0;
    append_readable(text,
                    !box->node  ? "[merged]"
                    : !box->row ? "all"
                                : function_name(picture->page->view, box->node->function),
                    NAME_BYTES);
    size_t name_size = text->size;
    append_figures(picture, box->total);

    buffer_printf(svg, "<g class=\"");
    append_color(picture, box);
    buffer_printf(svg, "\"><title>");
    escape_markup(svg, buffer_span(text));
    buffer_printf(svg, "</title><rect x=\"%.1f\" y=\"%zu\" width=\"%.1f\" height=\"%d\"/>", box->x,
                  GRAPH_TOP + box->row * ROW_HEIGHT, box->width - GAP, ROW_HEIGHT - 1);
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
    if (page->view->baseline_inputs)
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
    struct buffer *svg = &picture->svg;
    size_t rows = picture->boxes.items[picture->boxes.count - 1].row + 1;
    size_t height = GRAPH_TOP + rows * ROW_HEIGHT + MARGIN;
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

void write_svg(FILE *out, const struct result *result)
{
    struct page page;
    page_init(&page, result, "Flame graph");
    struct picture picture = {&page};
    struct buffer *svg = &picture.svg;
    lay_out(&picture);
    append_picture(&picture);
    page_append_data(svg, &page);
    buffer_printf(svg, "<script><![CDATA[\n\"use strict\";\n");
    append_assets(svg, flame_scripts);
    buffer_printf(svg, "%s]]></script>\n</svg>\n", (const char *)svg_main_js);
    fwrite(svg->data, 1, svg->size, out);
    buffer_release(svg);
    buffer_release(&picture.text);
    buffer_release(&picture.scratch);
    free(picture.boxes.items);
    page_release(&page);
}
