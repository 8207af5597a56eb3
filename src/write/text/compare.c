/* The text of `compare`. */
#include "write/layouts.h"
#include "write/text/change_text.h"

static void write_changes(struct text *text, const char *title, const change_list *changes,
                          enum style style)
{
    if (!changes->count)
        return;
    size_t rows = rows_to_show(text->document->report, changes->count, LISTED_CHANGES);
    text_newline(text);
    text_printf(text, STYLE_BOLD, CHANGE_HEADINGS "      z  cost       %s", title);
    text_newline(text);
    for (const struct change *change = changes->items; change < changes->items + rows; change++) {
        text_change_figures(text, change, style);
        text_printf(text, STYLE_PLAIN, "%6.1f  %-9s  ", change->z, change_kind_word(change->kind));
        text_name(text, STYLE_BOLD, change->name, 0);
        text_newline(text);
        text_change_details(text, change);
    }
    if (rows < changes->count) {
        text_printf(text, STYLE_DIM, "%*sand %zu more", DETAIL_INDENT, "", changes->count - rows);
        text_newline(text);
    }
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
    text_printf(text, STYLE_PLAIN, "After:  %s", say_runs(words, text->view, comparison, AFTER));
    text_newline(text);
    text_printf(text, STYLE_PLAIN, "Total:  %s", say_total(words, comparison));
    text_newline(text);
    text_sensitivities(text, comparison);
}

void compare_text(const struct document *document)
{
    const struct comparison *comparison = document->report->comparison;
    struct text text = text_on(document);
    struct buffer words = {0};
    text_verdict(&text, say_reason(&words, comparison));
    write_changes(&text, "slower", &comparison->regressions, STYLE_RED);
    write_changes(&text, "undecided", &comparison->undecided, STYLE_YELLOW);
    write_budgets(&text, comparison);
    write_changes(&text, "faster", &comparison->improvements, STYLE_GREEN);
    write_totals(&text, &words);
    const char *advice;
    for (size_t i = 0; (advice = say_advice(&words, comparison, i)); i++)
        text_line(&text, STYLE_YELLOW, advice);
    buffer_release(&words);
    text_end(&text);
}
