#include "report/timeline.h"

#include "analyze/overview.h"
#include "base/escape.h"

#define USUAL_THREADS 4
#define USUAL_FUNCTIONS 8
#define USUAL_BURSTS 10
#define NO_STRIP UINT32_MAX

static void add_strip(struct report *report, strip_list *strips, const char *name, int32_t tid)
{
    size_t bytes = report->timeline->buckets.count * sizeof(uint64_t);
    ARRAY_PUSH(*strips, (struct strip){name, tid, 0, arena_zeroed(&report->arena, bytes)});
}

/* `strip_of` is by row. */
static void fill_strips(const struct timeline *timeline, strip_list *strips,
                        const uint32_t *strip_of)
{
    for (size_t i = 0; i < timeline->buckets.count; i++) {
        const struct bucket *bucket = &timeline->buckets.items[i];
        for (const struct bucket_part *part = bucket->parts.items;
             part < bucket->parts.items + bucket->parts.count; part++) {
            if (strip_of[part->row] == NO_STRIP)
                continue;
            strips->items[strip_of[part->row]].weights[i] += part->weight;
            strips->items[strip_of[part->row]].weight += part->weight;
        }
    }
}

static void add_threads(struct report *report, uint32_t *strip_of)
{
    const struct view *view = report->view;
    share_list threads = overview_threads(view);
    size_t count = 0, most = rows_to_show(report, threads.count, USUAL_THREADS);
    for (size_t i = 0; i < threads.count && count < MAX(most, 2); i++) {
        bool is_listed = false; /* under another name */
        for (size_t k = 0; k < count; k++)
            is_listed |= threads.items[k].tid == threads.items[i].tid &&
                         threads.items[k].pid == threads.items[i].pid;
        if (!is_listed)
            threads.items[count++] = threads.items[i];
    }
    count = count > 1 ? MIN(count, most) : 0;
    for (size_t i = 0; i < count; i++)
        add_strip(report, &report->timeline->threads, threads.items[i].name, threads.items[i].tid);
    uint32_t *of_context = NEW(uint32_t, view->profile->contexts.count);
    for (size_t id = 0; id < view->profile->contexts.count; id++) {
        const struct context *context = &view->profile->contexts.items[id];
        of_context[id] = NO_STRIP;
        for (uint32_t i = 0; i < count; i++)
            if (context->tid == threads.items[i].tid && context->pid == threads.items[i].pid)
                of_context[id] = i;
    }
    for (size_t row = 0; row < view->row_count; row++)
        strip_of[row] = of_context[view->rows[row].context];
    fill_strips(report->timeline, &report->timeline->threads, strip_of);
    free(of_context);
    free(threads.items);
}

/* The innermost function; for a wait, the one that called into the kernel. */
static function_id doer_of(const struct view *view, const struct stack *stack)
{
    bool is_wait = frame_is_wait(view_frame(view, stack->frames[0]));
    for (uint32_t level = 1; is_wait && level < stack->depth; level++)
        if (!(view_frame(view, stack->frames[level])->flags & FRAME_KERNEL))
            return stack_function(view, stack, level);
    return stack_function(view, stack, 0);
}

static void add_functions(struct report *report, uint32_t *strip_of)
{
    const struct view *view = report->view;
    struct function_share *shares = NEW(struct function_share, view->functions.count);
    uint32_t *of_function = NEW(uint32_t, view->functions.count);
    for (size_t row = 0; row < view->row_count; row++) {
        strip_of[row] = doer_of(view, row_stack(view, &view->rows[row]));
        shares[strip_of[row]].weight += view->rows[row].weight;
    }
    size_t count = 0;
    for (function_id function = 0; function < view->functions.count; function++) {
        of_function[function] = NO_STRIP;
        if (shares[function].weight)
            shares[count++] = (struct function_share){function, shares[function].weight};
    }
    function_shares_sort(view, shares, count);
    for (uint32_t i = 0; i < rows_to_show(report, count, USUAL_FUNCTIONS); i++) {
        add_strip(report, &report->timeline->functions, function_name(view, shares[i].function),
                  NO_NUMBER);
        of_function[shares[i].function] = i;
    }
    for (size_t row = 0; row < view->row_count; row++)
        strip_of[row] = of_function[strip_of[row]];
    fill_strips(report->timeline, &report->timeline->functions, strip_of);
    free(of_function);
    free(shares);
}

/* With all that they call. */
static void add_symbol(struct report *report, const struct symbol_count *symbol, uint32_t *strip_of)
{
    const struct view *view = report->view;
    strip_list *strips = &report->timeline->functions;
    bool *matches = NEW(bool, view->functions.count);
    for (size_t i = 0; i < symbol->functions.count; i++)
        matches[symbol->functions.items[i].function] = true;
    for (size_t row = 0; row < view->row_count; row++) {
        const struct stack *stack = row_stack(view, &view->rows[row]);
        strip_of[row] = NO_STRIP;
        for (uint32_t level = 0; level < stack->depth && strip_of[row] == NO_STRIP; level++)
            strip_of[row] =
                matches[stack_function(view, stack, level)] ? (uint32_t)strips->count : NO_STRIP;
    }
    add_strip(report, strips, symbol->symbol, NO_NUMBER);
    fill_strips(report->timeline, strips, strip_of);
    free(matches);
}

static int compare_earliest_first(const void *left, const void *right)
{
    return COMPARE(((const struct burst *)left)->first, ((const struct burst *)right)->first);
}

static void release_timeline(struct report *report)
{
    buckets_release(&report->timeline->buckets);
    free(report->timeline->threads.items);
    free(report->timeline->functions.items);
    free(report->timeline->bursts.items);
}

bool make_timeline(struct report *report, struct error *err)
{
    const struct view *view = report->view;
    struct timeline *timeline = report->timeline = arena_zeroed(&report->arena, sizeof *timeline);
    report->release_part = release_timeline;
    timeline->origin_ns = overview_span(view->profile).first_ns;
    timeline->buckets = buckets_of(view);
    uint64_t timed = 0;
    for (size_t i = 0; i < timeline->buckets.count; i++)
        timed += timeline->buckets.items[i].amount.weight;
    if (!timeline->buckets.count)
        return fail(err, "no sample has a time, so there is no timeline");
    if (timed < first_column(view)->shown.weight)
        notes_add(report->notes, "warning: %.0f%% of the weight has no time, and is left out",
                  100 - percent_of(timed, first_column(view)->shown.weight));

    uint32_t *strip_of = NEW(uint32_t, view->row_count);
    add_threads(report, strip_of);
    for (size_t i = 0; i < view->symbols.count; i++)
        add_symbol(report, &view->symbols.items[i], strip_of);
    if (!view->symbols.count)
        add_functions(report, strip_of);
    free(strip_of);

    timeline->bursts = bursts_find(view, &timeline->buckets);
    timeline->bursts.count = rows_to_show(report, timeline->bursts.count, USUAL_BURSTS);
    ARRAY_SORT(timeline->bursts, compare_earliest_first);
    return true;
}

double timeline_seconds(const struct timeline *timeline, uint64_t time_ns)
{
    return (double)(time_ns - MIN(time_ns, timeline->origin_ns)) / NS_PER_SECOND;
}

/* Each of several inputs has a start of its own, so then the times are the clock's. */
const char *burst_selection(const struct report *report, const struct burst *burst,
                            struct buffer *out)
{
    const struct timeline *timeline = report->timeline;
    bool is_relative = report->view->profile->inputs.count == 1;
    uint64_t from_ns = timeline->buckets.items[burst->first].start_ns,
             to_ns = timeline->buckets.items[burst->end - 1].end_ns;
    uint64_t origin_ns = is_relative ? MIN(timeline->origin_ns, from_ns) : 0;
    size_t decimals = to_ns - from_ns >= NS_PER_SECOND / 100 ? NS_DIGITS - US_DIGITS : US_DIGITS;
    uint64_t unit_ns = power_of_ten((unsigned)(NS_DIGITS - decimals));
    out->size = 0;
    buffer_add(out, is_relative ? "+" : "");
    append_decimal(out, (from_ns - origin_ns) / unit_ns, decimals);
    buffer_add(out, is_relative ? ",+" : ",");
    append_decimal(out, (to_ns - origin_ns + unit_ns - 1) / unit_ns, decimals);
    return buffer_text(out);
}
