/* JSON and CSV for the reports that are sections of entries. */
#include "report/info.h"
#include "write/data/data.h"
#include "write/layouts.h"

struct weight_keys {
    const char *weight, *percent, *seconds;
};

struct change_keys {
    const char *before, *after, *before_percent, *after_percent, *change_percent;
};

#define WEIGHT_KEYS(name) (&(const struct weight_keys){name, name "_percent", name "_seconds"})
#define CHANGE_KEYS(prefix)                                                                        \
    (&(const struct change_keys){prefix "before", prefix "after", prefix "before_percent",         \
                                 prefix "after_percent", prefix "change_percent"})

struct listing {
    struct data *data;
    const struct report *report;
    const struct section *section;
};

static void write_weight(const struct listing *listing, const struct weight_keys *keys,
                         const struct column *column, uint64_t weight)
{
    double seconds_per_weight = column->weighing.seconds_per_weight;
    data_count(listing->data, keys->weight, weight);
    data_real(listing->data, keys->percent, section_percent(listing->section, column, weight),
              PERCENT_DECIMALS);
    if (seconds_per_weight > 0)
        data_real(listing->data, keys->seconds, (double)weight * seconds_per_weight, US_DIGITS);
}

static void write_event(const struct listing *listing, const struct entry *entry, size_t event)
{
    const struct column *column = &listing->report->view->columns.items[event];
    unsigned shows = listing->section->shows;
    if (shows & SHOWS_SELF)
        write_weight(listing, WEIGHT_KEYS("self"), column, entry->costs[event].self);
    if (shows & SHOWS_TOTAL)
        write_weight(listing, WEIGHT_KEYS("total"), column, entry->costs[event].total);
    if (shows & SHOWS_SAMPLES)
        data_count(listing->data, "samples", entry->amounts[event].samples);
    if (shows & SHOWS_WEIGHT)
        write_weight(listing, WEIGHT_KEYS("weight"), column, entry->amounts[event].weight);
}

static void write_change(const struct listing *listing, const struct change_keys *keys,
                         const struct cost *costs, enum cost_order which)
{
    const struct view *view = listing->report->view;
    struct change_percents percents = cost_change(view, costs, which);
    data_count(listing->data, keys->before, cost_part(costs[view->event_count], which));
    data_count(listing->data, keys->after, cost_part(costs[0], which));
    data_real(listing->data, keys->before_percent, percents.before, PERCENT_DECIMALS);
    data_real(listing->data, keys->after_percent, percents.after, PERCENT_DECIMALS);
    data_real(listing->data, keys->change_percent, percents.change, PERCENT_DECIMALS);
}

/* The figures that come with more than one column. */
static void write_columns(const struct listing *listing, const struct entry *entry)
{
    const struct view *view = listing->report->view;
    unsigned shows = listing->section->shows;
    if (first_column(view)->baseline)
        write_change(listing, CHANGE_KEYS(""), entry->costs, BY_TOTAL);
    if (first_column(view)->baseline && !(shows & SHOWS_TREE))
        write_change(listing, CHANGE_KEYS("self_"), entry->costs, BY_SELF);
    if (view->event_count == 2 && (shows & SHOWS_SELF))
        data_ratio(listing->data, "ratio", cost_ratio(entry->costs, BY_SELF));
    if (view->event_count == 2 && (shows & SHOWS_TOTAL))
        data_ratio(listing->data, "total_ratio", cost_ratio(entry->costs, BY_TOTAL));
    if (view->event_count == 1)
        return;
    data_begin_object(listing->data, "events");
    for (size_t i = 0; i < view->event_count; i++) {
        data_begin_object(listing->data, view->columns.items[i].title);
        write_event(listing, entry, i);
        data_end_object(listing->data);
    }
    data_end_object(listing->data);
}

static void write_entry(const struct listing *listing, const struct entry *entry)
{
    struct data *data = listing->data;
    unsigned shows = listing->section->shows;
    data_text(data, shows & SHOWS_SYMBOL ? "symbol" : "name", entry->name);
    data_text(data, "kind", entry->kind);
    if (shows & SHOWS_THREAD) {
        data_number(data, "pid", entry->pid);
        data_number(data, "tid", entry->tid);
    }
    if (entry->file || (shows & SHOWS_SITE)) {
        data_text(data, "file", span_of(entry->file).data);
        data_count(data, "line", entry->line);
    }
    write_event(listing, entry, 0);
    write_columns(listing, entry);
    data_text(data, "source", entry_source(listing->report, entry));
}

static void end_rows(struct data *data, size_t *open_rows, size_t depth)
{
    for (; *open_rows > depth; --*open_rows) {
        data_end_list(data);
        data_end_row(data);
    }
}

static void write_list(const struct listing *listing)
{
    struct data *data = listing->data;
    const struct section *section = listing->section;
    bool is_tree = section->shows & SHOWS_TREE;
    size_t rows = rows_to_show(listing->report, SIZE_MAX, SIZE_MAX), open_rows = 0;
    data_begin_list(data, section->key);
    for (size_t i = 0; i < section->entries.count; i++) {
        const struct entry *entry = &section->entries.items[i];
        bool is_line = entry->depth && !is_tree;
        if ((entry->flags & ENTRY_BODY) || (is_line && !data_nests(data)))
            continue;
        if (!is_line && !rows--)
            break;
        end_rows(data, &open_rows, entry->depth);
        data_begin_row(data);
        write_entry(listing, entry);
        if (is_tree || (i + 1 < section->entries.count && entry[1].depth > entry->depth)) {
            data_begin_list(data, is_tree ? section->key : "lines");
            open_rows++;
        } else {
            data_end_row(data);
        }
    }
    end_rows(data, &open_rows, 0);
    data_end_list(data);
}

static void write_sections(struct data *data, const struct report *report)
{
    for (size_t i = 0; i < report->sections.count; i++) {
        const struct listing listing = {data, report, &report->sections.items[i]};
        if (listing.section->shows & SHOWS_FACTS) {
            data_begin_facts(data, listing.section->key);
            write_entry(&listing, listing.section->entries.items);
            data_end_facts(data);
        } else {
            write_list(&listing);
        }
    }
}

void sections_data(const struct document *document)
{
    const struct report *report = document->report;
    struct data *data = data_new(document);
    if (!data_nests(data)) {
        static const struct cost costs[MOST_EVENTS];
        static const struct amount amounts[MOST_EVENTS];
        write_columns(&(struct listing){data, report, report->sections.items},
                      &(struct entry){.costs = costs, .amounts = amounts});
    }
    data_begin(data, report->view);
    data_totals(data, report->view, first_column(report->view));
    write_sections(data, report);
    data_end(data);
    data_free(data);
}

void info_data(const struct document *document)
{
    const struct report *report = document->report;
    const struct recording_facts *facts = report->facts;
    struct data *data = data_new(document);
    data_begin(data, report->view);
    data_begin_facts(data, "profile");
    data_totals(data, report->view, first_column(report->view));
    data_real(data, "duration_seconds", (double)facts->duration_ns / NS_PER_SECOND, US_DIGITS);
    if (facts->span.first_ns != NO_TIME) {
        data_decimal(data, "first_time", facts->span.first_ns, NS_DIGITS);
        data_decimal(data, "last_time", facts->span.last_ns, NS_DIGITS);
    }
    data_count(data, "lost_events", facts->lost_events);
    data_real(data, "unknown_frames_percent", facts->health.unknown_frames_percent,
              PERCENT_DECIMALS);
    data_end_facts(data);
    write_sections(data, report);

    data_begin_list(data, "health");
    for (size_t i = 0; i < FAULT_KINDS; i++) {
        const struct finding *finding = &facts->health.findings[i];
        data_begin_row(data);
        data_text(data, "name", finding->key);
        data_count(data, "samples", finding->samples);
        data_real(data, "percent", finding->percent, PERCENT_DECIMALS);
        data_text(data, "cure", finding->samples ? finding->cure : NULL);
        data_end_row(data);
    }
    data_end_list(data);
    data_end(data);
    data_free(data);
}
