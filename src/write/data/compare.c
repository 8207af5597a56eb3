/* JSON and CSV for `compare` and `history`. */
#include "write/data/data.h"
#include "write/layouts.h"
#include "write/text/compare_words.h"

static void data_growth(struct data *data, const struct change *change)
{
    data_real(data, "before", change->before, 0);
    data_real(data, "after", change->after, 0);
    data_real(data, "growth_percent", change->growth_percent, PERCENT_DECIMALS);
}

static void data_change(struct data *data, const struct change *change)
{
    data_text(data, "name", change->name);
    data_text(data, "kind", change_kind_word(change->kind));
    data_growth(data, change);
    if (change->moved_percent != 0)
        data_real(data, "moved_percent", change->moved_percent, PERCENT_DECIMALS);
    data_real(data, "z", change->z, 2);
    data_text(data, "file", change->place.file);
    if (change->place.file)
        data_count(data, "line", change->place.line);
    data_texts(data, "path", change->place.path.items, change->place.path.count);
    data_texts(data, "chain", change->chain.items, change->chain.count);
}

static void data_sentence(struct data *data, const char *text)
{
    data_begin_row(data);
    data_text(data, "text", text);
    data_end_row(data);
}

static void data_warnings(struct data *data, const struct notes *notes)
{
    data_begin_list(data, "warnings");
    const char *warning;
    for (size_t next = 0; (warning = notes_next_warning(notes, &next));)
        data_sentence(data, warning);
    data_end_list(data);
}

static void data_advice(struct data *data, const struct comparison *comparison)
{
    struct buffer words = {0};
    data_begin_list(data, "advice");
    const char *advice;
    for (size_t i = 0; (advice = say_advice(&words, comparison, i)); i++)
        data_sentence(data, advice);
    data_end_list(data);
    buffer_release(&words);
}

static void data_changes(struct data *data, const struct report *report, const char *key,
                         const change_list *changes)
{
    data_begin_list(data, key);
    for (size_t i = 0; i < rows_to_show(report, changes->count, SIZE_MAX); i++) {
        data_begin_row(data);
        data_change(data, &changes->items[i]);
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
    for (size_t i = 0; i < comparison->sensitivities.count; i++) {
        const struct sensitivity *sensitivity = &comparison->sensitivities.items[i];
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
    data_real(data, "least_percent", comparison->least_total_percent, PERCENT_DECIMALS);
    data_real(data, "most_percent", comparison->most_total_percent, PERCENT_DECIMALS);
    data_count(data, "runs_before", comparison->runs[BEFORE]);
    data_count(data, "runs_after", comparison->runs[AFTER]);
    if (comparison->is_paired)
        data_count(data, "executions", comparison->executions);
    data_count(data, "interrupt_samples", comparison->interrupt_samples);
    if (comparison->samples_needed)
        data_count(data, "samples_needed", comparison->samples_needed);
    data_end_facts(data);

    data_changes(data, report, "regressions", &comparison->regressions);
    data_changes(data, report, "undecided", &comparison->undecided);
    data_changes(data, report, "improvements", &comparison->improvements);
    data_budgets(data, comparison);
    data_sensitivities(data, comparison);
    data_advice(data, comparison);
    data_warnings(data, report->notes);
    data_end(data);
    data_free(data);
}

static void data_turn(struct data *data, const struct history *history, const struct turn *turn)
{
    static const char *const outcomes[] = {[OUTCOME_STANDS] = "stands",
                                           [OUTCOME_FIXED] = "fixed",
                                           [OUTCOME_FALL] = "fall",
                                           [OUTCOME_UNDECIDED] = "undecided"};
    data_begin_row(data);
    data_change(data, &turn->change);
    data_text(data, "run", history->runs.items[turn->first].input->path);
    data_text(data, "last_run", history->runs.items[turn->last].input->path);
    data_text(data, "outcome", outcomes[turn->outcome]);
    if (data_nests(data))
        data_counts(data, "weights", turn->weights, history->runs.count);
    data_end_row(data);
}

static void data_turns(struct data *data, const char *key, const struct history *history,
                       bool are_decided)
{
    data_begin_list(data, key);
    for (size_t i = 0; i < history->turns.count; i++)
        if ((history->turns.items[i].outcome != OUTCOME_UNDECIDED) == are_decided)
            data_turn(data, history, &history->turns.items[i]);
    data_end_list(data);
}

void history_data(const struct document *document)
{
    const struct report *report = document->report;
    const struct history *history = report->history;
    struct data *data = data_new(document);
    data_begin(data, report->view);
    data_totals(data, report->view, first_column(report->view));
    data_begin_facts(data, "verdict");
    data_text(data, "verdict", verdict_word(history_verdict(history)));
    if (history->ends->samples_needed)
        data_count(data, "samples_needed", history->ends->samples_needed);
    data_end_facts(data);

    data_turns(data, "changes", history, true);
    data_turns(data, "undecided", history, false);
    data_sensitivities(data, history->ends);
    data_begin_list(data, "runs");
    for (size_t i = 0; i < history->runs.count; i++) {
        const struct measured_run *run = &history->runs.items[i];
        data_begin_row(data);
        data_text(data, "name", run->input->path);
        data_count(data, "samples", run->amount.samples);
        data_count(data, "weight", run->amount.weight);
        data_end_row(data);
    }
    data_end_list(data);
    data_warnings(data, report->notes);
    data_end(data);
    data_free(data);
}
