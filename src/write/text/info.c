/* The `info` report: what the input holds, and how far it can be trusted. */
#include <inttypes.h>

#include "analyze/overview.h"
#include "write/text/cost_table.h"
#include "write/writers.h"

#define USUAL_ROWS 10

const char *const info_columns[] = {"section",
                                    "name",
                                    "kind",
                                    "pid",
                                    "tid",
                                    "samples",
                                    "weight",
                                    "weight_percent",
                                    "percent",
                                    "cure",
                                    "duration_seconds",
                                    "lost_events",
                                    "unknown_frames_percent",
                                    NULL};

static void write_label(struct text *text, const char *label)
{
    text_printf(text, STYLE_BOLD, "%-13s", label);
}

static void write_facts(struct text *text, const struct result *result)
{
    const struct view *view = result->view;
    const struct profile *profile = view->profile;
    size_t rows = rows_to_write(result, profile->inputs.count, USUAL_ROWS);
    for (size_t i = 0; i < rows; i++) {
        write_label(text, i ? "" : "input");
        text_name(text, STYLE_PLAIN, profile->inputs.items[i].path, strlen(" (perf script)"));
        text_printf(text, STYLE_DIM, " (%s)", profile->inputs.items[i].kind);
        text_newline(text);
    }
    text_rows_left(text, result, rows, profile->inputs.count);

    write_label(text, "samples");
    text_printf(text, STYLE_PLAIN, "%" PRIu64, view->all.samples);
    if (view->weighing.seconds_per_weight > 0) {
        text_printf(text, STYLE_PLAIN, ", standing for %.3f s",
                    (double)view->all.weight * view->weighing.seconds_per_weight);
    } else if (view->weighing.by_period) {
        text_printf(text, STYLE_PLAIN, ", standing for %" PRIu64 " ", view->all.weight);
        text_name(text, STYLE_PLAIN, view->weighing.unit, 0);
    }
    text_newline(text);
    if (overview_duration_ns(profile)) {
        write_label(text, "duration");
        text_printf(text, STYLE_PLAIN, "%.3f s",
                    (double)overview_duration_ns(profile) / NS_PER_SECOND);
        text_newline(text);
    }
    write_label(text, "lost events");
    text_printf(text, STYLE_PLAIN, "%" PRIu64, overview_lost_events(profile));
    text_newline(text);
}

/* Frees the list. */
static void write_shares(struct text *text, const struct result *result, const char *title,
                         share_list list)
{
    size_t rows = rows_to_write(result, list.count, USUAL_ROWS);
    uint64_t whole = 0;
    for (size_t i = 0; i < list.count; i++)
        whole += list.items[i].amount.weight;
    if (rows) {
        text_newline(text);
        text_printf(text, STYLE_BOLD, "%s (%zu)", title, list.count);
        text_newline(text);
    }
    for (size_t i = 0; i < rows; i++) {
        const struct share *share = &list.items[i];
        text_printf(text, STYLE_PLAIN, "%5.1f%% %9" PRIu64 "  ",
                    percent_of(share->amount.weight, whole), share->amount.samples);
        text_name(text, STYLE_PLAIN, share->name, 0);
        if (share->pid != NO_NUMBER)
            text_printf(text, STYLE_DIM, "  pid %d", share->pid);
        if (share->tid != NO_NUMBER)
            text_printf(text, STYLE_DIM, "  tid %d", share->tid);
        if (share->name == result->view->profile->event && list.count > 1)
            text_printf(text, STYLE_DIM, "  (shown)");
        text_newline(text);
    }
    text_rows_left(text, result, rows, list.count);
    free(list.items);
}

static void write_health(struct text *text, const struct health *health)
{
    text_newline(text);
    text_printf(text, STYLE_BOLD, "health");
    text_newline(text);
    text_printf(text, STYLE_PLAIN, "%5.1f%% of frames are unknown", health->unknown_frames_percent);
    text_newline(text);
    for (size_t i = 0; i < FAULT_KINDS; i++) {
        const struct finding *finding = &health->findings[i];
        if (!finding->samples && i != FAULT_BROKEN)
            continue;
        text_printf(text, finding->is_serious ? STYLE_RED : STYLE_PLAIN, "%5.1f%% of samples %s",
                    finding->percent, finding->symptom);
        text_newline(text);
        if (finding->percent >= 1) {
            text_printf(text, STYLE_DIM, "       %s", finding->cure);
            text_newline(text);
        }
    }
}

void info_text(FILE *out, const struct result *result)
{
    struct text text = text_on(out, result);
    text_symbol_heading(&text, result->view);
    write_facts(&text, result);
    write_shares(&text, result, "events", overview_events(result->view->profile));
    write_shares(&text, result, "commands", overview_commands(result->view));
    write_shares(&text, result, "threads", overview_threads(result->view));
    write_health(&text, result->health);
    text_end(&text);
}

/* Frees the list. Without a whole, the rows have no weights. */
static void shares_data(struct data *data, const struct result *result, const char *key,
                        share_list list, uint64_t whole)
{
    data_begin_list(data, key);
    for (size_t i = 0; i < rows_to_write(result, list.count, SIZE_MAX); i++) {
        data_begin_row(data);
        data_text(data, "name", list.items[i].name);
        data_number(data, "pid", list.items[i].pid);
        data_number(data, "tid", list.items[i].tid);
        data_count(data, "samples", list.items[i].amount.samples);
        if (whole)
            data_weight(data, "weight", list.items[i].amount.weight, whole);
        data_end_row(data);
    }
    data_end_list(data);
    free(list.items);
}

void info_data(struct data *data, const struct result *result)
{
    const struct view *view = result->view;
    const struct profile *profile = view->profile;
    data_begin_facts(data, "profile");
    if (!data_nests(data))
        data_totals(data);
    data_real(data, "duration_seconds", (double)overview_duration_ns(profile) / NS_PER_SECOND, 6);
    data_count(data, "lost_events", overview_lost_events(profile));
    data_real(data, "unknown_frames_percent", result->health->unknown_frames_percent, 4);
    data_end_facts(data);

    data_begin_list(data, "inputs");
    for (size_t i = 0; i < profile->inputs.count; i++) {
        data_begin_row(data);
        data_text(data, "name", profile->inputs.items[i].path);
        data_text(data, "kind", profile->inputs.items[i].kind);
        data_count(data, "samples", profile->inputs.items[i].samples_kept);
        data_end_row(data);
    }
    data_end_list(data);
    shares_data(data, result, "events", overview_events(profile), 0);
    shares_data(data, result, "commands", overview_commands(view), view->shown.weight);
    shares_data(data, result, "threads", overview_threads(view), view->shown.weight);

    data_begin_list(data, "health");
    for (size_t i = 0; i < FAULT_KINDS; i++) {
        const struct finding *finding = &result->health->findings[i];
        data_begin_row(data);
        data_text(data, "name", finding->key);
        data_count(data, "samples", finding->samples);
        data_real(data, "percent", finding->percent, 4);
        data_text(data, "cure", finding->samples ? finding->cure : NULL);
        data_end_row(data);
    }
    data_end_list(data);
}
