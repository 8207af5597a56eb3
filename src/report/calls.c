#include "report/calls.h"

#include "analyze/distinct_rows.h"

#define GRAPH_MIN_PERCENT 0.5
#define CALL_SHARE 0.2 /* of the least that a function must have */

static void release_calls(struct report *report)
{
    free(report->calls->calls.items);
}

static struct call_listing *add_listing(struct report *report)
{
    report->release_part = release_calls;
    return report->calls = arena_zeroed(&report->arena, sizeof *report->calls);
}

static uint32_t rank_of(const uint32_t *ranks, function_id function)
{
    return function < CUT_CALLEES ? ranks[function] : function;
}

static int compare_calls(const void *left, const void *right, void *context)
{
    const struct listed_call *a = left, *b = right;
    const uint32_t *ranks = context;
    int order = COMPARE(rank_of(ranks, a->caller), rank_of(ranks, b->caller));
    order = order ? order : compare_strings(a->file, b->file);
    order = order ? order : COMPARE(a->line, b->line);
    return order ? order
                 : COMPARE(a->callee == NO_FUNCTION ? 0 : rank_of(ranks, a->callee) + 1,
                           b->callee == NO_FUNCTION ? 0 : rank_of(ranks, b->callee) + 1);
}

/* Also adds up those that come twice. */
static void sort_calls(const struct view *view, struct call_listing *listing)
{
    uint32_t *ranks = rank_functions(view);
    struct listed_call *calls = listing->calls.items;
    size_t kept = 0;
    if (calls)
        qsort_r(calls, listing->calls.count, sizeof *calls, compare_calls, ranks);
    for (size_t i = 0; calls && i < listing->calls.count; i++) {
        if (kept && compare_calls(&calls[kept - 1], &calls[i], ranks) == 0) {
            calls[kept - 1].samples += calls[i].samples;
            calls[kept - 1].weight += calls[i].weight;
        } else {
            calls[kept++] = calls[i];
        }
    }
    listing->calls.count = kept;
    free(ranks);
}

static const char *earlier(const char *a, const char *b)
{
    return !a || (b && strcmp(b, a) < 0) ? b : a;
}

static void find_homes(const struct view *view, struct function_home *homes)
{
    bool *is_used = NEW(bool, view->function_of.count);
    for (const struct row *row = view->rows; row < view->rows + view->row_count; row++)
        for (uint32_t level = 0, end = row_stack(view, row)->depth; level < end; level++)
            is_used[row_stack(view, row)->frames[level]] = true;
    for (frame_id id = 0; id < view->function_of.count; id++) {
        struct function_home *home = &homes[view->function_of.items[id]];
        if (is_used[id])
            *home = (struct function_home){earlier(home->file, view_frame(view, id)->file),
                                           earlier(home->dso, frame_dso(view_frame(view, id)))};
    }
    free(is_used);
}

bool make_line_calls(struct report *report, struct error *err)
{
    (void)err;
    const struct view *view = report->view;
    struct call_listing *listing = add_listing(report);
    listing->homes = arena_zeroed(&report->arena, view->functions.count * sizeof *listing->homes);
    find_homes(view, listing->homes);
    call_list calls = call_graph_build(view, true);
    bool *is_called = NEW(bool, view->functions.count);
    for (const struct call *call = calls.items; call < calls.items + calls.count; call++)
        if (call->caller != NO_FRAME && call->callee < CUT_CALLEES)
            is_called[call->callee] = true;

    /* Viewers take a called function's total from the calls into it. So where it is also the
     * outermost frame of some stacks, those need a caller too. */
    for (const struct call *call = calls.items; call < calls.items + calls.count; call++) {
        struct listed_call listed = {NO_FUNCTION, call->callee, .samples = call->samples.total,
                                     .weight = call->outermost_weight};
        if (call->caller != NO_FRAME) {
            const struct frame *frame = view_frame(view, call->caller);
            listed.caller = view->function_of.items[call->caller];
            listed.file = frame->file ? frame->file : listing->homes[listed.caller].file;
            listed.line = frame->line;
        }
        if (call->caller != NO_FRAME || is_called[call->callee])
            ARRAY_PUSH(listing->calls, listed);
        if (call->callee == CUT_CALLEES)
            ARRAY_PUSH(listing->calls,
                       (struct listed_call){CUT_CALLEES, NO_FUNCTION, .weight = listed.weight});
    }
    sort_calls(view, listing);
    free(is_called);
    free(calls.items);
    return true;
}

bool make_call_graph(struct report *report, struct error *err)
{
    (void)err;
    const struct view *view = report->view;
    double min_percent = percent_or(report->options->min_percent, GRAPH_MIN_PERCENT);
    struct section *section =
        report_add_section(report, "functions", NULL, SHOWS_SELF | SHOWS_TOTAL);
    site_list functions = costs_of_functions(view, BY_TOTAL, &report->arena);
    bool *is_kept = NEW(bool, view->functions.count);
    for (size_t i = 0;
         i < rows_to_show(report, functions.count, SIZE_MAX) &&
         column_percent(first_column(view), functions.items[i].costs->total) >= min_percent;
         i++) {
        is_kept[functions.items[i].function] = true;
        ARRAY_PUSH(section->entries, entry_of_site(view, &functions.items[i]));
    }

    struct call_listing *listing = add_listing(report);
    call_list calls = call_graph_build(view, false);
    for (const struct call *call = calls.items; call < calls.items + calls.count; call++)
        if (call->caller != NO_FRAME && call->callee != NO_FUNCTION && is_kept[call->callee] &&
            is_kept[view->function_of.items[call->caller]])
            ARRAY_PUSH(listing->calls,
                       (struct listed_call){view->function_of.items[call->caller], call->callee,
                                            .samples = call->samples.total,
                                            .weight = call->weight.total});
    sort_calls(view, listing);
    size_t kept = 0;
    for (size_t i = 0; i < listing->calls.count; i++)
        if (column_percent(first_column(view), listing->calls.items[i].weight) >=
            CALL_SHARE * min_percent)
            listing->calls.items[kept++] = listing->calls.items[i];
    listing->calls.count = kept;
    free(calls.items);
    free(is_kept);
    free(functions.items);
    return true;
}
