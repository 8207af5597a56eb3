/* report/verdict.h: what a script is told: budgets, and the reports `compare` and `history`. */
#ifndef REPORT_VERDICT_H
#define REPORT_VERDICT_H

#include "analyze/runs/history.h"
#include "report/report.h"

/* Fails on a budget that would guard nothing. Free `items` either way. */
bool budgets_measure(const struct view *view, const struct report_options *options,
                     budget_list *budgets, struct error *err);

/* Fails where the runs' totals would not compare, also if no verdict is asked for. */
bool runs_check_rates(const struct view *view, const struct report_options *options,
                      struct error *err);

/* Of one of those two. */
enum verdict report_verdict(const struct report *report);

#endif
