#include "write/page/page.h"

#include <inttypes.h>

#include "base/hash.h"
#include "base/utf8.h"
#include "write/escape.h"

#define HEADING_NAME_BYTES 200
#define SEPARATOR " · "

bool append_readable(struct buffer *out, const char *text, size_t most_bytes)
{
    struct span whole = span_of(text);
    size_t kept = whole.size <= most_bytes ? whole.size : 0;
    while (kept < MIN(whole.size, most_bytes))
        kept += MAX(utf8_size(span_after(whole, kept)), 1);
    escape_controls(out, (struct span){whole.data, kept}, true);
    if (kept < whole.size)
        buffer_printf(out, "… #%08" PRIx32, hash_bytes(whole.data, whole.size));
    return kept < whole.size;
}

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
        buffer_printf(&page->title, "%s of *", page->options->reverse ? "Callers" : "Callees");
        append_readable(&page->title, view->symbol, HEADING_NAME_BYTES);
        buffer_printf(&page->title, "*");
    } else {
        buffer_printf(&page->title, "%s%s", plain_title,
                      page->options->reverse ? ", reversed" : "");
    }
    if (view->baseline_inputs)
        buffer_printf(&page->title, ", before and after");
}

static void append_samples(struct buffer *out, const struct view *view, struct amount shown,
                           struct amount all)
{
    if (view->symbol) {
        append_grouped(out, shown.samples);
        buffer_printf(out, " of ");
    }
    append_grouped(out, all.samples);
    buffer_printf(out, all.samples == 1 ? " sample" : " samples");
    if (view->symbol)
        buffer_printf(out, " (%.2f%%)", percent_of(shown.weight, all.weight));
}

static void append_runs(struct buffer *out, size_t runs, const char *side)
{
    buffer_printf(out, " in %zu %s %s" SEPARATOR, runs, runs == 1 ? "run" : "runs", side);
}

/* It names no input, so that a file and a pipe give the same bytes. */
static void compose_summary(struct page *page)
{
    const struct view *view = page->view;
    struct buffer *out = &page->summary;
    if (view->profile->event) {
        append_readable(out, view->profile->event, HEADING_NAME_BYTES);
        buffer_printf(out, SEPARATOR);
    }
    if (!view->baseline_inputs) {
        append_samples(out, view, view->shown, view->all);
        if (view->weighing.seconds_per_weight > 0)
            buffer_printf(out, SEPARATOR "%.3f s",
                          (double)view->shown.weight * view->weighing.seconds_per_weight);
        return;
    }
    append_samples(out, view, view->baseline_shown, view->baseline_all);
    append_runs(out, view->baseline_inputs, "before");
    append_samples(out, view, view->shown, view->all);
    append_runs(out, view->profile->inputs.count - view->baseline_inputs, "after");
    if (view->baseline_shown.weight)
        buffer_printf(out, "%+.1f%% a run", view_percent(view, view->shown.weight) - 100);
    else
        buffer_printf(out, "all new");
}

void page_init(struct page *page, const struct result *result, const char *plain_title)
{
    const struct view *view = result->view;
    const struct weighing *weighing = &view->weighing;
    *page = (struct page){
        view,
        result->options,
        full_tree_build(view, result->options->reverse),
        .quantum = 1,
        .unit = weighing->unit,
        .percent_after = view_percent(view, 1),
        .percent_before = view_baseline_percent(view, 1),
    };
    /* Where all samples weigh the same, their number says more, and is shorter. */
    if (view->all.weight && (!weighing->by_period || !weighing->periods_vary)) {
        page->quantum = view->all.weight / view->all.samples;
        page->unit = UNIT_SAMPLES;
    }
    compose_title(page, plain_title);
    compose_summary(page);
}

void page_release(struct page *page)
{
    full_tree_release(&page->tree);
    buffer_release(&page->title);
    buffer_release(&page->summary);
}
