#include "cli/gate.h"

#include "cli/advice.h"

static bool judge_budget(const struct result *result, const struct symbol_count *count,
                         double budget, enum exit_status *status, struct error *err)
{
    if (!count->amount.samples) {
        struct buffer near = {0};
        append_near_names(&near, result->view, count->symbol);
        error_set(err, "--budget: no function matches '%s', so the budget would guard nothing%s",
                  count->symbol, buffer_text(&near));
        buffer_release(&near);
        return false;
    }
    /* In products, so that rounding cannot put a share that is exactly at its budget above it. */
    if ((double)count->amount.weight * 100 > budget * (double)result->view->all.weight) {
        notes_add(result->notes, "over budget: '%s' takes %.2f%%, and may take %g%%", count->symbol,
                  percent_of(count->amount.weight, result->view->all.weight), budget);
        *status = EXIT_REGRESSED;
    }
    return true;
}

bool gate_judge(const struct gate_options *options, struct result *result, enum exit_status *status,
                struct error *err)
{
    *status = EXIT_DONE;
    for (size_t i = 0; i < result->view->budgets.count; i++)
        if (!judge_budget(result, &result->view->budgets.items[i],
                          options->budget_percents.items[i], status, err))
            return false;
    return true;
}

void gate_release(struct result *result)
{
    result->comparison = NULL;
}
