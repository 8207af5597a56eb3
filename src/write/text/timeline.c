/* The text of `timeline`. */
#include "report/timeline.h"

#include <math.h>

#include "write/layouts.h"
#include "write/text/text.h"

#define USUAL_COLUMNS 60
#define LEAST_COLUMNS 20
#define NAME_COLUMNS 36 /* with the share, after a strip */
#define MOST_COLUMNS 240

struct chart {
    struct text text;
    const struct timeline *timeline;
    size_t columns;
    uint64_t start_ns, length_ns, whole;
};

/* Each bucket's weight goes to the columns that it overlaps. Returns the largest. */
static double spread(const struct chart *chart, const uint64_t *weights, double *columns)
{
    double most = 0, scale = (double)chart->columns / (double)chart->length_ns;
    memset(columns, 0, chart->columns * sizeof *columns);
    for (size_t i = 0; i < chart->timeline->buckets.count; i++) {
        const struct bucket *bucket = &chart->timeline->buckets.items[i];
        double from = (double)(bucket->start_ns - chart->start_ns) * scale;
        double to = (double)(MAX(bucket->end_ns, bucket->start_ns + 1) - chart->start_ns) * scale;
        for (size_t column = (size_t)from; column < chart->columns && (double)column < to;
             column++) {
            columns[column] += (double)weights[i] *
                               (fmin(to, (double)column + 1) - fmax(from, (double)column)) /
                               (to - from);
            most = fmax(most, columns[column]);
        }
    }
    return most;
}

static void write_strip(struct chart *chart, const struct strip *strip, double most,
                        enum style style)
{
    double columns[MOST_COLUMNS];
    struct buffer line = {0};
    spread(chart, strip->weights, columns);
    for (size_t i = 0; i < chart->columns; i++)
        buffer_add(&line, columns[i] > 0 ? text_bar(columns[i] / most) : " ");
    text_printf(&chart->text, style, "%s", buffer_text(&line));
    text_printf(&chart->text, STYLE_PLAIN, " %5.1f%% ", percent_of(strip->weight, chart->whole));
    if (strip->tid != NO_NUMBER)
        text_printf(&chart->text, STYLE_DIM, "%d ", strip->tid);
    text_name(&chart->text, STYLE_PLAIN, strip->name, 0);
    text_newline(&chart->text);
    buffer_release(&line);
}

/* The strips of a group have one scale. */
static void write_group(struct chart *chart, const char *title, const struct strip *strips,
                        size_t count, enum style style)
{
    double columns[MOST_COLUMNS], most = 0;
    for (size_t i = 0; i < count; i++)
        most = fmax(most, spread(chart, strips[i].weights, columns));
    if (count && title) {
        text_printf(&chart->text, STYLE_BOLD, "%*s%s", (int)chart->columns + 8, "", title);
        text_newline(&chart->text);
    }
    for (size_t i = 0; i < count; i++)
        write_strip(chart, &strips[i], most, style);
}

static void write_axis(struct chart *chart)
{
    int decimals = chart->length_ns >= NS_PER_SECOND / 10 ? 3 : US_DIGITS;
    struct buffer line = {0}, label = {0};
    for (size_t half = 0; half <= 2; half++, label.size = 0) {
        buffer_printf(
            &label, "%s+%.*fs%s", half < 2 ? "|" : "", decimals,
            timeline_seconds(chart->timeline, chart->start_ns + chart->length_ns / 2 * half),
            half < 2 ? "" : "|");
        size_t at =
            half < 2 ? chart->columns / 2 * half : chart->columns - MIN(label.size, chart->columns);
        if (at >= line.size && (half != 1 || chart->columns >= 4 * label.size))
            buffer_printf(&line, "%*s%s", (int)(at - line.size), "", buffer_text(&label));
    }
    text_printf(&chart->text, STYLE_DIM, "%s", buffer_text(&line));
    text_newline(&chart->text);
    buffer_release(&line);
    buffer_release(&label);
}

static void write_bursts(struct chart *chart)
{
    struct text *text = &chart->text;
    const burst_list *bursts = &chart->timeline->bursts;
    struct buffer selection = {0};
    text_newline(text);
    text_printf(text, STYLE_BOLD, "%s",
                bursts->count ? " share   usual  burst" : "No function has a burst.");
    text_newline(text);
    for (const struct burst *burst = bursts->items; burst < bursts->items + bursts->count;
         burst++) {
        text_printf(text, STYLE_RED, "%5.1f%%  ", burst->percent);
        text_printf(text, STYLE_PLAIN, "%5.1f%%  --time %s  ", burst->usual_percent,
                    burst_selection(text->document->report, burst, &selection));
        text_name(text, STYLE_BOLD, function_name(text->view, burst->function), 0);
        text_newline(text);
    }
    buffer_release(&selection);
}

void timeline_text(const struct document *document)
{
    const struct timeline *timeline = document->report->timeline;
    const bucket_list *buckets = &timeline->buckets;
    size_t width = document->terminal.columns;
    struct chart chart = {
        text_on(document),
        timeline,
        width ? MIN(MAX(width, LEAST_COLUMNS + NAME_COLUMNS) - NAME_COLUMNS, MOST_COLUMNS)
              : USUAL_COLUMNS,
        buckets->items->start_ns,
        buckets->items[buckets->count - 1].end_ns - buckets->items->start_ns + 1,
        first_column(document->report->view)->shown.weight};
    struct strip all = {"all", NO_NUMBER, 0, NEW(uint64_t, buckets->count)};
    for (size_t i = 0; i < buckets->count; i++)
        all.weight += all.weights[i] = buckets->items[i].amount.weight;
    write_axis(&chart);
    write_group(&chart, NULL, &all, 1, STYLE_PLAIN);
    write_group(&chart, "threads", timeline->threads.items, timeline->threads.count, STYLE_CYAN);
    write_group(&chart, chart.text.view->symbols.count ? "symbols" : "functions",
                timeline->functions.items, timeline->functions.count, STYLE_YELLOW);
    write_bursts(&chart);
    free(all.weights);
    text_end(&chart.text);
}
