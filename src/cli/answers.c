#include "cli/answers.h"

/* These are all that the queries of one plan differ in. Only a cut makes --reverse change a view,
 * but its reports read the direction from it. */
static bool are_alike(const struct query *a, const struct query *b)
{
    return a->events.count == b->events.count && a->use == b->use &&
           a->prefers_wall == b->prefers_wall && a->reverse == b->reverse &&
           a->is_for_saving == b->is_for_saving && a->agrees_on_inlining == b->agrees_on_inlining;
}

const struct view *answers_view(struct answers *answers, const struct query *query,
                                struct error *err)
{
    for (size_t i = 0; i < answers->views.count; i++)
        if (are_alike(answers->views.items[i]->query, query))
            return answers->views.items[i];
    struct view *view = view_new(answers->profile, query, err);
    if (view)
        ARRAY_PUSH(answers->views, view);
    for (size_t i = 0; view && i < view->notes.lines.count; i++)
        notes_add(answers->notes, "%s", view->notes.lines.items[i]);
    return view;
}

const struct report *answers_report(struct answers *answers, report_maker *make,
                                    const struct query *query, struct error *err)
{
    const struct view *view = answers_view(answers, query, err);
    for (size_t i = 0; i < answers->reports.count; i++)
        if (answers->reports.items[i].make == make &&
            answers->reports.items[i].report->view == view)
            return answers->reports.items[i].report;
    struct report *report =
        view ? report_new(make, view, answers->options, answers->notes, err) : NULL;
    if (report)
        ARRAY_PUSH(answers->reports, (struct made_report){make, report});
    return report;
}

void answers_release(struct answers *answers)
{
    for (size_t i = 0; i < answers->reports.count; i++)
        report_free(answers->reports.items[i].report);
    for (size_t i = 0; i < answers->views.count; i++)
        view_free(answers->views.items[i]);
    free(answers->reports.items);
    free((void *)answers->views.items);
}
