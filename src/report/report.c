#include "report/report.h"

#include "profile/event.h"

struct report *report_new(report_maker *make, const struct view *view,
                          const struct report_options *options, struct notes *notes,
                          struct error *err)
{
    struct report *report = NEW(struct report, 1);
    *report = (struct report){
        view, options, notes,
        .sources = source_files_new(view, options->source_dir, options->fetches_source, notes)};
    if (make(report, err))
        return report;
    report_free(report);
    return NULL;
}

void report_free(struct report *report)
{
    if (!report)
        return;
    if (report->release_part)
        report->release_part(report);
    for (size_t i = 0; i < report->sections.count; i++)
        free(report->sections.items[i].entries.items);
    free(report->sections.items);
    source_files_free(report->sources);
    arena_release(&report->arena);
    free(report);
}

struct section *report_add_section(struct report *report, const char *key, const char *title,
                                   unsigned shows)
{
    ARRAY_PUSH(report->sections, (struct section){key, title, shows});
    return &report->sections.items[report->sections.count - 1];
}

struct entry entry_of_site(const struct view *view, const struct site *site)
{
    struct function function = site->function == NO_FUNCTION
                                   ? (struct function){"<no caller>"}
                                   : view->functions.items[site->function];
    return (struct entry){function.name, function.flags, 0, site->costs, site->file,
                          site->line,    site->function};
}

double section_percent(const struct section *section, const struct column *column, uint64_t weight)
{
    return percent_of(weight,
                      section->whole
                          ? section->whole
                          : (section->shows & SHOWS_OF_ALL ? column->all : column->shown).weight);
}

double cost_ratio(const struct cost *costs, enum cost_order which)
{
    return (double)cost_part(costs[1], which) / (double)cost_part(costs[0], which);
}

const char *entry_source(const struct report *report, const struct entry *entry)
{
    bool is_gone = first_column(report->view)->baseline && !entry->costs->total;
    return is_gone ? NULL : source_line(report->sources, entry->file, entry->line);
}

bool column_needs_naming(const struct column *column)
{
    bool is_cpu_time = event_is_timelike(column->event) && !event_has_waits(column->event) &&
                       column->weighing.seconds_per_weight > 0;
    return column->event && !event_is_clock(column->event) && !is_cpu_time;
}
