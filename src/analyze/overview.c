#include "analyze/overview.h"

#include "profile/sample.h"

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
    gathering->shares.items[row].amount.samples += share.amount.samples;
    gathering->shares.items[row].amount.weight += share.amount.weight;
}

static int compare_shares(const void *left, const void *right)
{
    const struct share *a = left, *b = right;
    int order = compare_by_weight(a->amount.weight, a->name, b->amount.weight, b->name);
    return order ? order : a->pid != b->pid ? COMPARE(a->pid, b->pid) : COMPARE(a->tid, b->tid);
}

static share_list sorted(struct gathering *gathering)
{
    interner_release(&gathering->index);
    ARRAY_SORT(gathering->shares, compare_shares);
    return gathering->shares;
}

share_list overview_events(const struct profile *profile)
{
    struct gathering events = {0};
    for (size_t i = 0; i < profile->census.count; i++) {
        const struct census_row *row = &profile->census.items[i];
        if (row->event)
            gather(&events,
                   (struct share){row->event, NO_NUMBER, NO_NUMBER, {row->samples, row->samples}});
    }
    return sorted(&events);
}

share_list overview_commands_seen(const struct profile *profile, bool only_left_out)
{
    struct gathering commands = {0};
    for (size_t i = 0; i < profile->census.count; i++) {
        const struct census_row *row = &profile->census.items[i];
        if (row->of_event && !(only_left_out && row->of_command))
            gather(&commands,
                   (struct share){row->comm, NO_NUMBER, NO_NUMBER, {row->samples, row->samples}});
    }
    return sorted(&commands);
}

static share_list by_owner(const struct view *view, bool by_thread)
{
    const struct profile *profile = view->profile;
    struct amount *amounts = NEW(struct amount, profile->owners.count);
    for (size_t i = 0; i < profile->stacks.count; i++) {
        const struct stack *stack = &profile->stacks.items[i];
        amounts[stack->owner].samples += stack->samples;
        amounts[stack->owner].weight += stack_weight(view, stack);
    }
    struct gathering gathering = {0};
    for (size_t i = 0; i < profile->owners.count; i++) {
        const struct owner *owner = &profile->owners.items[i];
        if (amounts[i].samples && (by_thread ? owner->tid != NO_NUMBER : owner->comm != NULL))
            gather(&gathering, (struct share){owner->comm, by_thread ? owner->pid : NO_NUMBER,
                                              by_thread ? owner->tid : NO_NUMBER, amounts[i]});
    }
    free(amounts);
    return sorted(&gathering);
}

share_list overview_commands(const struct view *view)
{
    return by_owner(view, false);
}

share_list overview_threads(const struct view *view)
{
    return by_owner(view, true);
}

uint64_t overview_duration_ns(const struct profile *profile)
{
    uint64_t duration_ns = 0;
    for (size_t i = 0; i < profile->inputs.count; i++) {
        const struct input *input = &profile->inputs.items[i];
        bool has_times = input->samples_kept && input->first_time_ns != NO_TIME;
        duration_ns += has_times ? input->last_time_ns - input->first_time_ns : input->duration_ns;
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

struct recording_limits overview_limits(const struct profile *profile)
{
    struct recording_limits limits = {0};
    for (size_t i = 0; i < profile->inputs.count; i++) {
        const struct input *input = &profile->inputs.items[i];
        if (!input->samples_kept || !(input->fields & FIELD_CALLCHAIN))
            continue;
        limits.max_stack = MAX(limits.max_stack, input->max_stack);
        limits.dump_bytes = MAX(limits.dump_bytes, input->dump_bytes);
        limits.dumps_too_small += input->dumps_too_small;
    }
    return limits;
}
