#include "write/page/page.h"

#include <inttypes.h>

#include "base/escape.h"
#include "base/utf8.h"
#include "write/amounts.h"

#define HEADING_NAME_BYTES 200
#define SEPARATOR " · "

void escape_markup(struct buffer *out, struct span text)
{
    static const char *const replacements[][2] = {
        {"&", "&amp;"},
        {"<", "&lt;"},
        {">", "&gt;"},
        {"\xef\xbf\xbe", UTF8_REPLACEMENT}, /* XML has no U+FFFE or U+FFFF */
        {"\xef\xbf\xbf", UTF8_REPLACEMENT},
    };
    while (text.size) {
        size_t i = 0;
        while (i < COUNT_OF(replacements) && !span_drop_prefix(&text, replacements[i][0]))
            i++;
        if (i < COUNT_OF(replacements)) {
            buffer_append(out, span_of(replacements[i][1]));
            continue;
        }
        size_t plain = 1;
        while (plain < text.size && !strchr("&<>\xef", text.data[plain]))
            plain++;
        buffer_append(out, (struct span){text.data, plain});
        text = span_after(text, plain);
    }
}

static void append_grouped(struct buffer *out, uint64_t number)
{
    uint64_t group = 1;
    while (number / group >= 1000)
        group *= 1000;
    append_number(out, number / group);
    while (group /= 1000)
        buffer_printf(out, ",%03" PRIu64, number / group % 1000);
}

static void compose_title(struct page *page, const char *plain_title)
{
    const struct view *view = page->view;
    if (view->symbol) {
        buffer_printf(&page->title, "%s of *", view->query->reverse ? "Callers" : "Callees");
        append_readable(&page->title, view->symbol, HEADING_NAME_BYTES);
        buffer_printf(&page->title, "*");
    } else {
        buffer_printf(&page->title, "%s%s", plain_title, view->query->reverse ? ", reversed" : "");
    }
    if (first_column(view)->baseline)
        buffer_printf(&page->title, ", before and after");
}

static void append_samples(struct buffer *out, const struct view *view, const struct column *column)
{
    if (view->symbol) {
        append_grouped(out, column->shown.samples);
        buffer_printf(out, " of ");
    }
    append_grouped(out, column->all.samples);
    buffer_printf(out, column->all.samples == 1 ? " sample" : " samples");
    if (view->symbol)
        buffer_printf(out, " (%.2f%%)", percent_of(column->shown.weight, column->all.weight));
}

static void append_side(struct buffer *out, const struct view *view, const struct column *column)
{
    append_samples(out, view, column);
    buffer_printf(out, " in %zu %s %s" SEPARATOR, column->run_count,
                  column->run_count == 1 ? "run" : "runs", column->baseline ? "after" : "before");
}

/* It names no input, so that a file and a pipe give the same bytes. */
static void compose_summary(struct page *page)
{
    const struct view *view = page->view;
    const struct column *column = first_column(view);
    struct buffer *out = &page->summary;
    if (column->event) {
        append_readable(out, column->event, HEADING_NAME_BYTES);
        buffer_printf(out, SEPARATOR);
    }
    if (!column->baseline) {
        append_samples(out, view, column);
        if (column->weighing.seconds_per_weight > 0) {
            buffer_printf(out, SEPARATOR "%.3f s",
                          (double)column->shown.weight * column->weighing.seconds_per_weight);
        } else if (amount_heading(column) && column->weighing.by_period) {
            buffer_add(out, SEPARATOR);
            append_amount(out, column, (double)column->shown.weight);
        }
        return;
    }
    append_side(out, view, column->baseline);
    append_side(out, view, column);
    if (column->baseline->shown.weight)
        buffer_printf(out, "%+.1f%% a run", column_percent(column, column->shown.weight) - 100);
    else
        buffer_printf(out, "all new");
}

void page_init(struct page *page, const struct report *report, const char *plain_title)
{
    *page = (struct page){report, report->view, report->flame};
    compose_title(page, plain_title);
    compose_summary(page);
}

void page_release(struct page *page)
{
    buffer_release(&page->title);
    buffer_release(&page->summary);
}
