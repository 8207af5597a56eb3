/* The text of `info`. */
#include "report/info.h"

#include <inttypes.h>

#include "write/layouts.h"
#include "write/text/text.h"

#define USUAL_ROWS 10

static void write_label(struct text *text, const char *label)
{
    text_printf(text, STYLE_BOLD, "%-13s", label);
}

static void write_inputs(struct text *text, const struct section *inputs)
{
    size_t rows = rows_to_show(text->document->report, inputs->entries.count, USUAL_ROWS);
    for (size_t i = 0; i < rows; i++) {
        write_label(text, i ? "" : "input");
        text_name(text, STYLE_PLAIN, inputs->entries.items[i].name, strlen(" (perf script)"));
        text_printf(text, STYLE_DIM, " (%s)", inputs->entries.items[i].kind);
        text_newline(text);
    }
    text_rows_left(text, rows, inputs->entries.count);
}

static void write_facts(struct text *text, const struct recording_facts *facts)
{
    const struct column *column = first_column(text->view);
    write_label(text, "samples");
    text_printf(text, STYLE_PLAIN, "%" PRIu64, column->all.samples);
    if (column->weighing.seconds_per_weight > 0) {
        text_printf(text, STYLE_PLAIN, ", standing for %.3f s",
                    (double)column->all.weight * column->weighing.seconds_per_weight);
    } else if (column->weighing.by_period) {
        text_printf(text, STYLE_PLAIN, ", standing for %" PRIu64 " ", column->all.weight);
        text_name(text, STYLE_PLAIN, column->weighing.unit, 0);
    }
    text_newline(text);
    if (facts->duration_ns) {
        write_label(text, "duration");
        text_printf(text, STYLE_PLAIN, "%.3f s", (double)facts->duration_ns / NS_PER_SECOND);
        text_newline(text);
    }
    if (facts->span.first_ns != NO_TIME) {
        write_label(text, "times");
        text_printf(text, STYLE_PLAIN, "%.6f to %.6f", (double)facts->span.first_ns / NS_PER_SECOND,
                    (double)facts->span.last_ns / NS_PER_SECOND);
        text_newline(text);
    }
    write_label(text, "lost events");
    text_printf(text, STYLE_PLAIN, "%" PRIu64, facts->lost_events);
    text_newline(text);
}

static void write_shares(struct text *text, const struct section *section)
{
    size_t count = section->entries.count,
           rows = rows_to_show(text->document->report, count, USUAL_ROWS);
    if (rows) {
        text_newline(text);
        text_printf(text, STYLE_BOLD, "%s (%zu)", section->title, count);
        text_newline(text);
    }
    for (size_t i = 0; i < rows; i++) {
        const struct entry *entry = &section->entries.items[i];
        text_printf(text, STYLE_PLAIN, "%5.1f%% %9" PRIu64 "  ",
                    section_percent(section, first_column(text->view), entry->amounts->weight),
                    entry->amounts->samples);
        text_name(text, STYLE_PLAIN, entry->name, 0);
        if (entry->pid != NO_NUMBER)
            text_printf(text, STYLE_DIM, "  pid %d", entry->pid);
        if (entry->tid != NO_NUMBER)
            text_printf(text, STYLE_DIM, "  tid %d", entry->tid);
        text_printf(text, STYLE_DIM, "%s", entry->flags & ENTRY_SHOWN ? "  (shown)" : "");
        text_newline(text);
    }
    text_rows_left(text, rows, count);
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

void info_text(const struct document *document)
{
    const struct report *report = document->report;
    struct text text = text_on(document);
    text_symbol_heading(&text);
    write_inputs(&text, report->sections.items);
    write_facts(&text, report->facts);
    for (size_t i = 1; i < report->sections.count; i++)
        write_shares(&text, &report->sections.items[i]);
    write_health(&text, &report->facts->health);
    text_end(&text);
}
