/* JSON and CSV for `timeline`. */
#include "report/timeline.h"

#include "write/data/data.h"
#include "write/layouts.h"

static void data_times(struct data *data, const struct timeline *timeline, size_t first, size_t end)
{
    data_real(data, "start", timeline_seconds(timeline, timeline->buckets.items[first].start_ns),
              NS_DIGITS);
    data_real(data, "end", timeline_seconds(timeline, timeline->buckets.items[end - 1].end_ns),
              NS_DIGITS);
}

static void data_strips(struct data *data, const char *key, const struct timeline *timeline,
                        const strip_list *strips)
{
    data_begin_list(data, key);
    for (const struct strip *strip = strips->items; strip < strips->items + strips->count;
         strip++) {
        data_begin_row(data);
        data_text(data, "name", strip->name);
        data_number(data, "tid", strip->tid);
        data_count(data, "weight", strip->weight);
        if (data_nests(data))
            data_counts(data, "weights", strip->weights, timeline->buckets.count);
        data_end_row(data);
    }
    data_end_list(data);
}

static void data_bursts(struct data *data, const struct report *report)
{
    const struct timeline *timeline = report->timeline;
    struct buffer selection = {0};
    data_begin_list(data, "bursts");
    for (size_t i = 0; i < timeline->bursts.count; i++) {
        const struct burst *burst = &timeline->bursts.items[i];
        data_begin_row(data);
        data_text(data, "name", function_name(report->view, burst->function));
        data_times(data, timeline, burst->first, burst->end);
        data_real(data, "percent", burst->percent, PERCENT_DECIMALS);
        data_real(data, "usual_percent", burst->usual_percent, PERCENT_DECIMALS);
        data_text(data, "time", burst_selection(report, burst, &selection));
        data_end_row(data);
    }
    data_end_list(data);
    buffer_release(&selection);
}

void timeline_data(const struct document *document)
{
    const struct report *report = document->report;
    const struct timeline *timeline = report->timeline;
    struct data *data = data_new(document);
    data_begin(data, report->view);
    data_totals(data, report->view, first_column(report->view));
    data_bursts(data, report);
    data_strips(data, "threads", timeline, &timeline->threads);
    data_strips(data, report->view->symbols.count ? "symbols" : "functions", timeline,
                &timeline->functions);
    data_begin_list(data, "buckets");
    for (size_t i = 0; i < timeline->buckets.count; i++) {
        data_begin_row(data);
        data_times(data, timeline, i, i + 1);
        data_count(data, "weight", timeline->buckets.items[i].amount.weight);
        data_end_row(data);
    }
    data_end_list(data);
    data_end(data);
    data_free(data);
}
