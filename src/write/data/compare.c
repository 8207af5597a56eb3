/* JSON and CSV for `compare`. */
#include "write/data/data.h"
#include "write/layouts.h"
#include "write/text/compare_words.h"

static void data_growth(struct data *data, const struct change *change)
{
    data_real(data, "before", change->before, 0);
    data_real(data, "after", change->after, 0);
    data_real(data, "growth_percent", change->growth_percent, PERCENT_DECIMALS);
}

static void data_changes(struct data *data, const struct report *report, const char *key,
                         const change_list *changes)
{
    data_begin_list(data, key);
    for (size_t i = 0; i < rows_to_show(report, changes->count, SIZE_MAX); i++) {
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
        data_real(data, "share_percent", budget->percent, PERCENT_DECIMALS);
        data_real(data, "limit_percent", budget->limit_percent, PERCENT_DECIMALS);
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
        data_real(data, "share_percent", sensitivity->share_percent, PERCENT_DECIMALS);
        data_real(data, "growth_percent", sensitivity->growth_percent, PERCENT_DECIMALS);
        data_end_row(data);
    }
    data_end_list(data);
}

void compare_data(const struct document *document)
{
    const struct report *report = document->report;
    const struct comparison *comparison = report->comparison;
    struct data *data = data_new(document);
    data_begin(data, report->view);
    data_totals(data, report->view, first_column(report->view));
    data_begin_facts(data, "verdict");
    data_text(data, "verdict", verdict_word(comparison_verdict(comparison)));
    data_growth(data, &comparison->total);
    data_count(data, "runs_before", comparison->runs[BEFORE]);
    data_count(data, "runs_after", comparison->runs[AFTER]);
    data_count(data, "interrupt_samples", comparison->interrupt_samples);
    if (comparison->samples_needed)
        data_count(data, "samples_needed", comparison->samples_needed);
    data_end_facts(data);

    data_changes(data, report, "regressions", &comparison->regressions);
    data_changes(data, report, "improvements", &comparison->improvements);
    data_budgets(data, comparison);
    data_sensitivities(data, comparison);
    data_end(data);
    data_free(data);
}
