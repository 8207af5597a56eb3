#include "analyze/overview.h"

struct gathering {
    struct interner index;
    share_list shares;
};

static void gather(struct gathering *gathering, struct share share)
{
    bool added;
    uint32_t row =
        interner_put(&gathering->index, &share, offsetof(struct share, amount), &added)->value;
    if (added)
        ARRAY_PUSH(gathering->shares,
                   (struct share){span_of(share.name).data, share.pid, share.tid});
    amount_add(&gathering->shares.items[row].amount, share.amount);
}

static int compare_shares(const void *left, const void *right)
{
    const struct share *a = left, *b = right;
    int order = COMPARE(b->amount.weight, a->amount.weight);
    order = order ? order : strcmp(a->name, b->name);
    return order ? order : a->pid != b->pid ? COMPARE(a->pid, b->pid) : COMPARE(a->tid, b->tid);
}

static share_list sorted(struct gathering *gathering)
{
    interner_release(&gathering->index);
    ARRAY_SORT(gathering->shares, compare_shares);
    return gathering->shares;
}

static bool is_of_column(const struct view *view, const struct column *column, const char *event)
{
    for (size_t i = 0; i < view->profile->inputs.count; i++)
        if (column->metrics[i] && column->metrics[i]->event == event)
            return true;
    return false;
}

bool overview_shows_event(const struct view *view, const char *event)
{
    for (size_t i = 0; i < view->event_count; i++)
        if (is_of_column(view, &view->columns.items[i], event))
            return true;
    return false;
}

share_list overview_events(const struct profile *profile)
{
    struct gathering events = {0};
    for (size_t i = 0; i < profile->commands.count; i++) {
        const struct command_count *count = &profile->commands.items[i];
        if (count->event && count->samples)
            gather(&events,
                   (struct share){
                       count->event, NO_NUMBER, NO_NUMBER, {count->samples, count->samples}});
    }
    return sorted(&events);
}

share_list overview_commands_seen(const struct view *view, bool are_wanted)
{
    struct gathering commands = {0};
    for (size_t i = 0; i < view->profile->commands.count; i++) {
        const struct command_count *count = &view->profile->commands.items[i];
        if (count->is_wanted == are_wanted && is_of_column(view, first_column(view), count->event))
            gather(&commands,
                   (struct share){
                       count->comm, NO_NUMBER, NO_NUMBER, {count->samples, count->samples}});
    }
    return sorted(&commands);
}

static share_list by_context(const struct view *view, bool by_thread)
{
    const struct profile *profile = view->profile;
    struct amount *amounts = NEW(struct amount, profile->contexts.count);
    for (const struct row *row = view->rows; row < view->rows + view->row_count; row++)
        amount_add(&amounts[row->context], (struct amount){row->samples, row->weight});
    struct gathering gathering = {0};
    for (size_t i = 0; i < profile->contexts.count; i++) {
        const struct context *context = &profile->contexts.items[i];
        if (amounts[i].samples && !view->column_of[i] &&
            (by_thread ? context->tid != NO_NUMBER : context->comm != NULL))
            gather(&gathering, (struct share){context->comm, by_thread ? context->pid : NO_NUMBER,
                                              by_thread ? context->tid : NO_NUMBER, amounts[i]});
    }
    free(amounts);
    return sorted(&gathering);
}

share_list overview_commands(const struct view *view)
{
    return by_context(view, false);
}

share_list overview_threads(const struct view *view)
{
    return by_context(view, true);
}

uint64_t overview_duration_ns(const struct view *view)
{
    uint64_t duration_ns = 0;
    for (size_t i = 0; i < view->profile->inputs.count; i++) {
        const struct metric *metric = first_column(view)->metrics[i];
        bool has_times =
            metric && metric->counts.kept && metric->counts.first_time_ns < UNTIMED_FROM_NS;
        duration_ns += has_times ? MAX(metric->counts.last_time_ns, metric->counts.end_ns) -
                                       metric->counts.first_time_ns
                                 : view->profile->inputs.items[i].duration_ns;
    }
    return duration_ns;
}

uint64_t overview_lost_events(const struct profile *profile)
{
    uint64_t lost = 0;
    for (size_t i = 0; i < profile->inputs.count; i++)
        lost += profile->inputs.items[i].lost_events.count;
    return lost;
}

struct stack_limits overview_limits(const struct view *view, const struct column *column)
{
    struct stack_limits limits = {0};
    for (size_t i = 0; i < view->profile->inputs.count; i++) {
        const struct metric *metric = column->metrics[i];
        if (!metric || !metric->counts.kept || !(metric_fields(metric) & FIELD_CALLCHAIN))
            continue;
        limits.max_stack = MAX(limits.max_stack, metric->max_stack);
        limits.dump_bytes = MAX(limits.dump_bytes, metric->dump_bytes);
        limits.dumps_too_small += metric->counts.dumps_too_small;
        limits.dumps_with_gaps += metric->counts.dumps_with_gaps;
    }
    return limits;
}

struct time_span overview_span(const struct profile *profile)
{
    struct time_span all = {NO_TIME, 0};
    for (size_t i = 0; i < profile->inputs.count; i++) {
        struct time_span span = input_span(&profile->inputs.items[i]);
        all = (struct time_span){MIN(all.first_ns, span.first_ns), MAX(all.last_ns, span.last_ns)};
    }
    return all;
}
