#include "report/info.h"

#include "analyze/overview.h"

static const struct amount *kept_amount(struct report *report, struct amount amount)
{
    return memcpy(arena_alloc(&report->arena, sizeof amount), &amount, sizeof amount);
}

/* Frees the list. */
static struct section *add_shares(struct report *report, const char *key, unsigned shows,
                                  share_list list)
{
    struct section *section = report_add_section(report, key, key, shows | SHOWS_SAMPLES);
    for (const struct share *share = list.items; share < list.items + list.count; share++)
        ARRAY_PUSH(section->entries,
                   (struct entry){share->name, .amounts = kept_amount(report, share->amount),
                                  .pid = share->pid, .tid = share->tid});
    free(list.items);
    return section;
}

bool make_info(struct report *report, struct error *err)
{
    (void)err;
    const struct view *view = report->view;
    const struct profile *profile = view->profile;
    report->facts = arena_alloc(&report->arena, sizeof *report->facts);
    *report->facts =
        (struct recording_facts){overview_duration_ns(view), overview_lost_events(profile),
                                 health_measure(view, true), overview_span(profile)};

    struct section *inputs = add_shares(report, "inputs", 0, (share_list){0});
    for (size_t i = 0; i < profile->inputs.count; i++) {
        const struct metric *metric = first_column(view)->metrics[i];
        struct amount kept = {metric ? metric->counts.kept : 0, metric ? metric->counts.weight : 0};
        amount_settle(view, &kept);
        ARRAY_PUSH(inputs->entries, (struct entry){profile->inputs.items[i].path,
                                                   .amounts = kept_amount(report, kept),
                                                   .kind = profile->inputs.items[i].kind});
    }
    struct section *events = add_shares(report, "events", 0, overview_events(profile));
    for (size_t i = 0; i < events->entries.count; i++) {
        struct entry *event = &events->entries.items[i];
        events->whole += event->amounts->weight;
        if (events->entries.count > 1 && overview_shows_event(view, event->name))
            event->flags |= ENTRY_SHOWN;
    }
    add_shares(report, "commands", SHOWS_WEIGHT, overview_commands(view));
    add_shares(report, "threads", SHOWS_WEIGHT | SHOWS_THREAD, overview_threads(view));
    return true;
}
