/* The report `compare`, as text and as data. */
#include "write/data/data.h"
#include "write/text/compare_words.h"
#include "write/text/text.h"
#include "write/writers.h"

#define ROW_FORMAT "%11s %11s %8s %6s  %-9s  "
#define PATH_INDENT 6

const char *const compare_columns[] = {
    "section",        "verdict", "name", "kind",  "before",        "after",
    "growth_percent", "z",       "path", "chain", "share_percent", "limit_percent",
    "samples_needed", NULL};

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

static void write_changes(struct text *text, const struct result *result, const char *title,
                          const change_list *changes, enum style style)
{
    if (!changes->count)
        return;
    struct buffer words = {0};
    size_t rows = rows_to_write(result, changes->count, LISTED_CHANGES);
    text_newline(text);
    text_printf(text, STYLE_BOLD, ROW_FORMAT "%s", "before", "after", "growth", "z", "cost", title);
    text_newline(text);
    for (const struct change *change = changes->items; change < changes->items + rows; change++) {
        text_printf(text, STYLE_PLAIN, "%11s ", say_weight(&words, result->view, change->before));
        text_printf(text, STYLE_PLAIN, "%11s ", say_weight(&words, result->view, change->after));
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

static void write_totals(struct text *text, const struct result *result, struct buffer *words)
{
    const struct comparison *comparison = result->comparison;
    text_newline(text);
    text_printf(text, STYLE_PLAIN, "Before: %s", say_runs(words, result->view, comparison, BEFORE));
    text_newline(text);
    text_printf(text, STYLE_PLAIN, "After:  %s, %+.1f%% by the median",
                say_runs(words, result->view, comparison, AFTER), comparison->total.growth_percent);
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

void compare_text(FILE *out, const struct result *result)
{
    static const enum style styles[] = {STYLE_GREEN, STYLE_RED, STYLE_YELLOW};
    const struct comparison *comparison = result->comparison;
    enum verdict verdict = comparison_verdict(comparison);
    struct text text = text_on(out, result);
    struct buffer words = {0};
    text_printf(&text, styles[verdict], "%s", verdict_word(verdict));
    text_printf(&text, STYLE_PLAIN, ": %s", say_reason(&words, comparison));
    if (result->view->symbol) {
        text_printf(&text, STYLE_PLAIN, ", in the samples that match ");
        text_name(&text, STYLE_BOLD, result->view->symbol, 0);
    }
    text_newline(&text);

    write_changes(&text, result, "slower", &comparison->regressions, STYLE_RED);
    write_budgets(&text, comparison);
    write_changes(&text, result, "faster", &comparison->improvements, STYLE_GREEN);
    write_totals(&text, result, &words);
    const char *advice;
    for (size_t i = 0; (advice = say_advice(&words, comparison, i)); i++)
        write_line(&text, STYLE_YELLOW, advice);
    buffer_release(&words);
    text_end(&text);
}

static void data_growth(struct data *data, const struct change *change)
{
    data_real(data, "before", change->before, 0);
    data_real(data, "after", change->after, 0);
    data_real(data, "growth_percent", change->growth_percent, 4);
}

static void data_changes(struct data *data, const struct result *result, const char *key,
                         const change_list *changes)
{
    data_begin_list(data, key);
    for (size_t i = 0; i < rows_to_write(result, changes->count, SIZE_MAX); i++) {
        const struct change *change = &changes->items[i];
        data_begin_row(data);
        data_text(data, "name", change->name);
        data_text(data, "kind", change_kind_word(change->kind));
        data_growth(data, change);
        data_real(data, "z", change->z, 2);
        data_texts(data, "path", change->path.items, change->path.count);
        data_texts(data, "chain", change->chain.items, change->chain.count);
        data_end_row(data);
    }
    data_end_list(data);
}

static void data_budgets(struct data *data, const struct comparison *comparison)
{
    data_begin_list(data, "budgets");
    for (size_t i = 0; i < comparison->budgets.count; i++) {
        const struct budget_use *budget = &comparison->budgets.items[i];
        data_begin_row(data);
        data_text(data, "name", budget->symbol);
        data_text(data, "verdict", budget->is_exceeded ? "exceeded" : "ok");
        data_real(data, "share_percent", budget->percent, 4);
        data_real(data, "limit_percent", budget->limit_percent, 4);
        data_end_row(data);
    }
    data_end_list(data);
}

static void data_sensitivities(struct data *data, const struct comparison *comparison)
{
    data_begin_list(data, "detectable");
    for (size_t i = 0; comparison->is_judged && i < SENSITIVITIES; i++) {
        const struct sensitivity *sensitivity = &comparison->sensitivities[i];
        data_begin_row(data);
        data_text(data, "name", sensitivity->name);
        data_real(data, "share_percent", sensitivity->share_percent, 4);
        data_real(data, "growth_percent", sensitivity->growth_percent, 4);
        data_end_row(data);
    }
    data_end_list(data);
}

void compare_data(struct data *data, const struct result *result)
{
    const struct comparison *comparison = result->comparison;
    data_begin_facts(data, "verdict");
    data_text(data, "verdict", verdict_word(comparison_verdict(comparison)));
    data_growth(data, &comparison->total);
    data_count(data, "runs_before", comparison->runs[BEFORE]);
    data_count(data, "runs_after", comparison->runs[AFTER]);
    data_count(data, "interrupt_samples", comparison->interrupt_samples);
    if (comparison->samples_needed)
        data_count(data, "samples_needed", comparison->samples_needed);
    data_end_facts(data);

    data_changes(data, result, "regressions", &comparison->regressions);
    data_changes(data, result, "improvements", &comparison->improvements);
    data_budgets(data, comparison);
    data_sensitivities(data, comparison);
}
