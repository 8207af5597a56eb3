/* The text of `history`. */
#include <math.h>

#include "write/layouts.h"
#include "write/text/change_text.h"

#define SPARK_COLUMNS 24

/* A bar for each run, or for the mean of several, from the lowest to the highest. */
static void write_sparkline(struct text *text, const uint64_t *weights, size_t runs,
                            enum style style)
{
    size_t columns = MIN(runs, SPARK_COLUMNS);
    double means[SPARK_COLUMNS] = {0}, least = INFINITY, most = 0;
    for (size_t i = 0; i < columns; i++) {
        size_t from = i * runs / columns, to = (i + 1) * runs / columns;
        for (size_t run = from; run < to; run++)
            means[i] += (double)weights[run] / (double)(to - from);
        least = fmin(least, means[i]);
        most = fmax(most, means[i]);
    }
    struct buffer line = {0};
    for (size_t i = 0; i < columns; i++)
        buffer_add(&line, text_bar(most > least ? (means[i] - least) / (most - least) : 0));
    text_printf(text, style, " %s%*s", buffer_text(&line), (int)(SPARK_COLUMNS - columns), "");
    buffer_release(&line);
}

static void write_when(struct text *text, const struct history *history, const struct turn *turn)
{
    static const char *const endings[] = {[OUTCOME_STANDS] = ", and still stands",
                                          [OUTCOME_FIXED] = ", and was fixed again",
                                          [OUTCOME_FALL] = "",
                                          [OUTCOME_UNDECIDED] = ", but too few runs show that"};
    text_printf(text, STYLE_DIM, "%*s%s ", DETAIL_INDENT, "",
                turn->first < turn->last        ? "crept from"
                : turn->outcome == OUTCOME_FALL ? "fell in"
                                                : "rose in");
    text_name(text, STYLE_BOLD, history->runs.items[turn->first].input->path, 0);
    if (turn->first < turn->last) {
        text_printf(text, STYLE_DIM, " to ");
        text_name(text, STYLE_PLAIN, history->runs.items[turn->last].input->path, 0);
    }
    text_line(text, STYLE_DIM, endings[turn->outcome]);
}

static const char *say_history(struct buffer *out, const struct history *history)
{
    size_t standing = history_count(history, OUTCOME_STANDS);
    if (standing)
        buffer_printf(out, "%zu rise%s", standing,
                      standing == 1 ? " still stands" : "s still stand");
    else
        buffer_add(out, history->ends->samples_needed               ? "too few samples to judge"
                        : history_count(history, OUTCOME_UNDECIDED) ? "a cost may have risen"
                        : history->turns.count                      ? "no rise still stands"
                                                                    : "nothing changed");
    buffer_printf(out, ", in %zu runs", history->runs.count);
    return buffer_text(out);
}

void history_text(const struct document *document)
{
    static const enum style styles[] = {[OUTCOME_STANDS] = STYLE_RED,
                                        [OUTCOME_FIXED] = STYLE_PLAIN,
                                        [OUTCOME_FALL] = STYLE_GREEN,
                                        [OUTCOME_UNDECIDED] = STYLE_YELLOW};
    const struct history *history = document->report->history;
    struct text text = text_on(document);
    struct buffer words = {0};
    text_verdict(&text, say_history(&words, history));
    if (history->turns.count) {
        text_newline(&text);
        text_printf(&text, STYLE_BOLD, CHANGE_HEADINGS "  %-*s  cost       function", SPARK_COLUMNS,
                    "runs");
        text_newline(&text);
    }
    for (size_t i = 0; i < history->turns.count; i++) {
        const struct turn *turn = &history->turns.items[i];
        text_change_figures(&text, &turn->change, styles[turn->outcome]);
        write_sparkline(&text, turn->weights, history->runs.count, styles[turn->outcome]);
        text_printf(&text, STYLE_PLAIN, "  %-9s  ", change_kind_word(turn->change.kind));
        text_name(&text, STYLE_BOLD, turn->change.name, 0);
        text_newline(&text);
        write_when(&text, history, turn);
        text_change_details(&text, &turn->change);
    }
    if (history_verdict(history) == VERDICT_OK) {
        text_newline(&text);
        text_sensitivities(&text, history->ends);
    }
    if (history->ends->samples_needed)
        text_line(&text, STYLE_YELLOW, say_samples_needed(&words, history->ends->samples_needed));
    buffer_release(&words);
    text_end(&text);
}
