/* The report `compare`, as a comment for a pull request. Findings are list items rather than rows
 * of a table, since renderers disagree on how a cell holds a `|`. */
#include "write/layouts.h"
#include "write/text/compare_words.h"
#include "write/text/markdown.h"

static void write_names(struct buffer *out, const char *label, struct shown_names shown)
{
    if (!shown.count)
        return;
    buffer_printf(out, "  - %s: %s", label, shown.lacks_start ? "... > " : "");
    for (size_t i = 0; i < shown.count; i++) {
        buffer_add(out, i ? " > " : "");
        markdown_name(out, shown.names[i]);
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
        markdown_name(out, change->name);
        buffer_printf(out, ": %s cost from %s", change_kind_word(change->kind),
                      say_weight(&words, report->view, change->before));
        buffer_printf(out, " to %s (z = %.1f)\n", say_weight(&words, report->view, change->after),
                      change->z);
        if (change->place.file) {
            buffer_add(out, "  - at: ");
            markdown_name(out, change->place.file);
            buffer_printf(out, ", line %u\n", change->place.line);
        }
        write_names(out, "path", shown_path(change));
        write_names(out, "chain", shown_chain(change));
        if (say_moved(&words, change))
            buffer_printf(out, "  - %s\n", buffer_text(&words));
    }
    if (rows < changes->count)
        buffer_printf(out, "- and %zu more\n", changes->count - rows);
    buffer_release(&words);
}

static void write_totals(struct buffer *out, const struct report *report, struct buffer *words)
{
    const struct comparison *comparison = report->comparison;
    buffer_add(out, "\n#### Runs\n\n");
    if (column_needs_naming(first_column(report->view))) {
        buffer_add(out, "- Event: ");
        markdown_name(out, first_column(report->view)->event);
        buffer_add(out, "\n");
    }
    buffer_printf(out, "- Before: %s\n", say_runs(words, report->view, comparison, BEFORE));
    buffer_printf(out, "- After: %s\n", say_runs(words, report->view, comparison, AFTER));
    buffer_printf(out, "- Total: %s\n", say_total(words, comparison));
    if (comparison->sensitivities.count)
        buffer_printf(out, "- %s\n", sensitivity_heading(comparison));
    for (size_t i = 0; i < comparison->sensitivities.count; i++) {
        const struct sensitivity *sensitivity = &comparison->sensitivities.items[i];
        buffer_printf(out, "  - %s", say_sensitivity(words, comparison, sensitivity));
        if (sensitivity->name)
            markdown_name(out, sensitivity->name);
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
        markdown_name(out, report->view->symbol);
        buffer_add(out, ".\n");
    }
    write_changes(out, report, "Slower", &comparison->regressions);
    write_changes(out, report, "Undecided", &comparison->undecided);
    markdown_budgets(out, &comparison->budgets);
    write_changes(out, report, "Faster", &comparison->improvements);
    write_totals(out, report, &words);
    const char *advice;
    for (size_t i = 0; (advice = say_advice(&words, comparison, i)); i++)
        buffer_printf(out, "\n%s\n", advice);
    markdown_warnings(out, report->notes);
    buffer_release(&words);
}
