/* The report `compare`, as a comment for a pull request. */
#include "base/escape.h"
#include "write/layouts.h"
#include "write/text/compare_words.h"

#define MOST_NAME_BYTES 200 /* a forge limits the size of a comment */

/* Users' text goes in a code span, where no markup, mention or link is read. Its fence is longer
 * than any run of backticks within. Findings are list items rather than rows of a table, since
 * renderers disagree on how a cell holds a `|`. */
static void write_name(struct buffer *out, const char *name)
{
    struct span whole = span_of(name), kept = {name, MIN(whole.size, MOST_NAME_BYTES)};
    while (kept.size && (name[kept.size] & 0xc0) == 0x80 && kept.size < whole.size)
        kept.size--; /* to the start of a character */
    struct buffer text = {0}, fence = {0};
    escape_controls(&text, kept, true);
    buffer_append(&text, span_of(kept.size < whole.size ? "..." : text.size ? "" : " "));
    for (const char *at = buffer_text(&text); *at; at++)
        for (size_t run = strspn(at, "`"); fence.size <= run;)
            buffer_append(&fence, span_of("`"));
    const char *pad = fence.size > 1 ? " " : "";
    buffer_printf(out, "%s%s%s%s%s", buffer_text(&fence), pad, buffer_text(&text), pad,
                  buffer_text(&fence));
    buffer_release(&text);
    buffer_release(&fence);
}

static void write_names(struct buffer *out, const char *label, struct shown_names shown)
{
    if (!shown.count)
        return;
    buffer_printf(out, "  - %s: %s", label, shown.lacks_start ? "... > " : "");
    for (size_t i = 0; i < shown.count; i++) {
        buffer_add(out, i ? " > " : "");
        write_name(out, shown.names[i]);
    }
    buffer_add(out, shown.lacks_end ? " > ...\n" : "\n");
}

static void write_changes(struct buffer *out, const struct report *report, const char *title,
                          const change_list *changes)
{
    if (!changes->count)
        return;
    struct buffer words = {0};
    size_t rows = rows_to_show(report, changes->count, LISTED_CHANGES);
    buffer_printf(out, "\n#### %s\n\n", title);
    for (const struct change *change = changes->items; change < changes->items + rows; change++) {
        buffer_printf(out, "- **%+.1f%%** ", change->growth_percent);
        write_name(out, change->name);
        buffer_printf(out, ": %s cost from %s", change_kind_word(change->kind),
                      say_weight(&words, report->view, change->before));
        buffer_printf(out, " to %s (z = %.1f)\n", say_weight(&words, report->view, change->after),
                      change->z);
        write_names(out, "path", shown_path(change));
        write_names(out, "chain", shown_chain(change));
    }
    if (rows < changes->count)
        buffer_printf(out, "- and %zu more\n", changes->count - rows);
    buffer_release(&words);
}

static void write_budgets(struct buffer *out, const struct comparison *comparison)
{
    buffer_add(out, comparison->budgets.count ? "\n#### Budgets\n\n" : "");
    for (size_t i = 0; i < comparison->budgets.count; i++) {
        const struct budget_use *budget = &comparison->budgets.items[i];
        buffer_add(out, budget->is_exceeded ? "- **Over**: " : "- Within: ");
        write_name(out, budget->symbol);
        buffer_printf(out, " takes %.2f%%, of at most %g%%\n", budget->percent,
                      budget->limit_percent);
    }
}

static void write_totals(struct buffer *out, const struct report *report, struct buffer *words)
{
    const struct comparison *comparison = report->comparison;
    buffer_add(out, "\n#### Runs\n\n");
    if (column_needs_naming(first_column(report->view))) {
        buffer_add(out, "- Event: ");
        write_name(out, first_column(report->view)->event);
        buffer_add(out, "\n");
    }
    buffer_printf(out, "- Before: %s\n", say_runs(words, report->view, comparison, BEFORE));
    buffer_printf(out, "- After: %s, %+.1f%% by the median\n",
                  say_runs(words, report->view, comparison, AFTER),
                  comparison->total.growth_percent);
    if (!comparison->is_judged)
        return;
    buffer_add(out, "- " SENSITIVITY_HEADING "\n");
    for (size_t i = 0; i < SENSITIVITIES; i++) {
        const struct sensitivity *sensitivity = &comparison->sensitivities[i];
        buffer_printf(out, "  - %s", say_sensitivity(words, sensitivity));
        if (sensitivity->name)
            write_name(out, sensitivity->name);
        buffer_add(out, "\n");
    }
}

void compare_markdown(const struct document *document)
{
    const struct report *report = document->report;
    const struct comparison *comparison = report->comparison;
    struct buffer *out = &document->out->text, words = {0};
    buffer_printf(out, "### Performance %s: %s\n", verdict_word(comparison_verdict(comparison)),
                  say_reason(&words, comparison));
    if (report->view->symbol) {
        buffer_add(out, "\nIn the samples that match ");
        write_name(out, report->view->symbol);
        buffer_add(out, ".\n");
    }
    write_changes(out, report, "Slower", &comparison->regressions);
    write_budgets(out, comparison);
    write_changes(out, report, "Faster", &comparison->improvements);
    write_totals(out, report, &words);
    const char *advice;
    for (size_t i = 0; (advice = say_advice(&words, comparison, i)); i++)
        buffer_printf(out, "\n%s\n", advice);
    buffer_release(&words);
}
