/* The text of `compare`. */
#include "write/layouts.h"
#include "write/text/compare_words.h"
#include "write/text/text.h"

#define ROW_FORMAT "%11s %11s %8s %6s  %-9s  "
#define PATH_INDENT 6

static void write_line(struct text *text, enum style style, const char *line)
{
    text_printf(text, style, "%s", line);
    text_newline(text);
}

static void write_names(struct text *text, const char *label, struct shown_names shown)
{
    if (!shown.count)
        return;
    text_printf(text, STYLE_DIM, "%*s%s: %s", PATH_INDENT, "", label,
                shown.lacks_start ? "... > " : "");
    for (size_t i = 0; i < shown.count; i++) {
        text_printf(text, STYLE_DIM, "%s", i ? " > " : "");
        text_name(text, STYLE_PLAIN, shown.names[i], 0);
    }
    write_line(text, STYLE_DIM, shown.lacks_end ? " > ..." : "");
}

static void write_changes(struct text *text, const char *title, const change_list *changes,
                          enum style style)
{
    if (!changes->count)
        return;
    struct buffer words = {0};
    size_t rows = rows_to_show(text->document->report, changes->count, LISTED_CHANGES);
    text_newline(text);
    text_printf(text, STYLE_BOLD, ROW_FORMAT "%s", "before", "after", "growth", "z", "cost", title);
    text_newline(text);
    for (const struct change *change = changes->items; change < changes->items + rows; change++) {
        text_printf(text, STYLE_PLAIN, "%11s ", say_weight(&words, text->view, change->before));
        text_printf(text, STYLE_PLAIN, "%11s ", say_weight(&words, text->view, change->after));
        text_printf(text, style, "%+7.1f%% ", change->growth_percent);
        text_printf(text, STYLE_PLAIN, "%6.1f  %-9s  ", change->z, change_kind_word(change->kind));
        text_name(text, STYLE_BOLD, change->name, 0);
        text_newline(text);
        write_names(text, "path", shown_path(change));
        write_names(text, "chain", shown_chain(change));
    }
    if (rows < changes->count) {
        text_printf(text, STYLE_DIM, "%*sand %zu more", PATH_INDENT, "", changes->count - rows);
        text_newline(text);
    }
    buffer_release(&words);
}

static void write_budgets(struct text *text, const struct comparison *comparison)
{
    for (size_t i = 0; i < comparison->budgets.count; i++) {
        const struct budget_use *budget = &comparison->budgets.items[i];
        if (!i)
            text_newline(text);
        text_printf(text, budget->is_exceeded ? STYLE_RED : STYLE_PLAIN,
                    "%s budget: %.2f%%, of at most %g%%, in ",
                    budget->is_exceeded ? "Over" : "Within", budget->percent,
                    budget->limit_percent);
        text_name(text, STYLE_BOLD, budget->symbol, 0);
        text_newline(text);
    }
}

static void write_totals(struct text *text, struct buffer *words)
{
    const struct comparison *comparison = text->document->report->comparison;
    text_newline(text);
    if (column_needs_naming(first_column(text->view))) {
        text_printf(text, STYLE_PLAIN, "Event:  ");
        text_name(text, STYLE_PLAIN, first_column(text->view)->event, 0);
        text_newline(text);
    }
    text_printf(text, STYLE_PLAIN, "Before: %s", say_runs(words, text->view, comparison, BEFORE));
    text_newline(text);
    text_printf(text, STYLE_PLAIN, "After:  %s, %+.1f%% by the median",
                say_runs(words, text->view, comparison, AFTER), comparison->total.growth_percent);
    text_newline(text);
    if (!comparison->is_judged)
        return;
    write_line(text, STYLE_PLAIN, SENSITIVITY_HEADING);
    for (size_t i = 0; i < SENSITIVITIES; i++) {
        const struct sensitivity *sensitivity = &comparison->sensitivities[i];
        text_printf(text, STYLE_PLAIN, "  %s", say_sensitivity(words, sensitivity));
        text_name(text, STYLE_PLAIN, span_of(sensitivity->name).data, 0);
        text_newline(text);
    }
}

void compare_text(const struct document *document)
{
    static const enum style styles[] = {STYLE_GREEN, STYLE_RED, STYLE_YELLOW};
    const struct comparison *comparison = document->report->comparison;
    enum verdict verdict = comparison_verdict(comparison);
    struct text text = text_on(document);
    struct buffer words = {0};
    text_printf(&text, styles[verdict], "%s", verdict_word(verdict));
    text_printf(&text, STYLE_PLAIN, ": %s", say_reason(&words, comparison));
    if (text.view->symbol) {
        text_printf(&text, STYLE_PLAIN, ", in the samples that match ");
        text_name(&text, STYLE_BOLD, text.view->symbol, 0);
    }
    text_newline(&text);

    write_changes(&text, "slower", &comparison->regressions, STYLE_RED);
    write_budgets(&text, comparison);
    write_changes(&text, "faster", &comparison->improvements, STYLE_GREEN);
    write_totals(&text, &words);
    const char *advice;
    for (size_t i = 0; (advice = say_advice(&words, comparison, i)); i++)
        write_line(&text, STYLE_YELLOW, advice);
    buffer_release(&words);
    text_end(&text);
}
