/* The report `compare`, as a comment for a pull request. */
#include "write/escape.h"
#include "write/text/compare_words.h"
#include "write/writers.h"

#define MOST_NAME_BYTES 200 /* a forge limits the size of a comment */

/* Users' text goes in a code span, where no markup, mention or link is read. Its fence is longer
 * than any run of backticks within. Findings are list items rather than rows of a table, since
 * renderers disagree on how a cell holds a `|`. */
static void write_name(FILE *out, const char *name)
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
    fprintf(out, "%s%s%s%s%s", buffer_text(&fence), pad, buffer_text(&text), pad,
            buffer_text(&fence));
    buffer_release(&text);
    buffer_release(&fence);
}

static void write_names(FILE *out, const char *label, struct shown_names shown)
{
    if (!shown.count)
        return;
    fprintf(out, "  - %s: %s", label, shown.lacks_start ? "... > " : "");
    for (size_t i = 0; i < shown.count; i++) {
        fputs(i ? " > " : "", out);
        write_name(out, shown.names[i]);
    }
    fputs(shown.lacks_end ? " > ...\n" : "\n", out);
}

static void write_changes(FILE *out, const struct result *result, const char *title,
                          const change_list *changes)
{
    if (!changes->count)
        return;
    struct buffer words = {0};
    size_t rows = rows_to_write(result, changes->count, LISTED_CHANGES);
    fprintf(out, "\n#### %s\n\n", title);
    for (const struct change *change = changes->items; change < changes->items + rows; change++) {
        fprintf(out, "- **%+.1f%%** ", change->growth_percent);
        write_name(out, change->name);
        fprintf(out, ": %s cost from %s", change_kind_word(change->kind),
                say_weight(&words, result->view, change->before));
        fprintf(out, " to %s (z = %.1f)\n", say_weight(&words, result->view, change->after),
                change->z);
        write_names(out, "path", shown_path(change));
        write_names(out, "chain", shown_chain(change));
    }
    if (rows < changes->count)
        fprintf(out, "- and %zu more\n", changes->count - rows);
    buffer_release(&words);
}

static void write_budgets(FILE *out, const struct comparison *comparison)
{
    fputs(comparison->budgets.count ? "\n#### Budgets\n\n" : "", out);
    for (size_t i = 0; i < comparison->budgets.count; i++) {
        const struct budget_use *budget = &comparison->budgets.items[i];
        fputs(budget->is_exceeded ? "- **Over**: " : "- Within: ", out);
        write_name(out, budget->symbol);
        fprintf(out, " takes %.2f%%, of at most %g%%\n", budget->percent, budget->limit_percent);
    }
}

static void write_totals(FILE *out, const struct result *result, struct buffer *words)
{
    const struct comparison *comparison = result->comparison;
    fprintf(out, "\n#### Runs\n\n- Before: %s\n",
            say_runs(words, result->view, comparison, BEFORE));
    fprintf(out, "- After: %s, %+.1f%% by the median\n",
            say_runs(words, result->view, comparison, AFTER), comparison->total.growth_percent);
    if (!comparison->is_judged)
        return;
    fputs("- " SENSITIVITY_HEADING "\n", out);
    for (size_t i = 0; i < SENSITIVITIES; i++) {
        const struct sensitivity *sensitivity = &comparison->sensitivities[i];
        fprintf(out, "  - %s", say_sensitivity(words, sensitivity));
        if (sensitivity->name)
            write_name(out, sensitivity->name);
        fputc('\n', out);
    }
}

void compare_markdown(FILE *out, const struct result *result)
{
    const struct comparison *comparison = result->comparison;
    struct buffer words = {0};
    fprintf(out, "### Performance %s: %s\n", verdict_word(comparison_verdict(comparison)),
            say_reason(&words, comparison));
    if (result->view->symbol) {
        fputs("\nIn the samples that match ", out);
        write_name(out, result->view->symbol);
        fputs(".\n", out);
    }
    write_changes(out, result, "Slower", &comparison->regressions);
    write_budgets(out, comparison);
    write_changes(out, result, "Faster", &comparison->improvements);
    write_totals(out, result, &words);
    const char *advice;
    for (size_t i = 0; (advice = say_advice(&words, comparison, i)); i++)
        fprintf(out, "\n%s\n", advice);
    buffer_release(&words);
}
