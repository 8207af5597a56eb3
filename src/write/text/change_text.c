#include "write/text/change_text.h"

void text_line(struct text *text, enum style style, const char *line)
{
    text_printf(text, style, "%s", line);
    text_newline(text);
}

static void write_names(struct text *text, const char *label, struct shown_names shown)
{
    if (!shown.count)
        return;
    text_printf(text, STYLE_DIM, "%*s%s: %s", DETAIL_INDENT, "", label,
                shown.lacks_start ? "... > " : "");
    for (size_t i = 0; i < shown.count; i++) {
        text_printf(text, STYLE_DIM, "%s", i ? " > " : "");
        text_name(text, STYLE_PLAIN, shown.names[i], 0);
    }
    text_line(text, STYLE_DIM, shown.lacks_end ? " > ..." : "");
}

void text_verdict(struct text *text, const char *reason)
{
    static const enum style styles[] = {STYLE_GREEN, STYLE_RED, STYLE_YELLOW};
    enum verdict verdict = report_verdict(text->document->report);
    text_printf(text, styles[verdict], "%s", verdict_word(verdict));
    text_printf(text, STYLE_PLAIN, ": %s", reason);
    if (text->view->symbol) {
        text_printf(text, STYLE_PLAIN, ", in the samples that match ");
        text_name(text, STYLE_BOLD, text->view->symbol, 0);
    }
    text_newline(text);
}

void text_change_figures(struct text *text, const struct change *change, enum style style)
{
    struct buffer words = {0};
    text_printf(text, STYLE_PLAIN, "%11s ", say_weight(&words, text->view, change->before));
    text_printf(text, STYLE_PLAIN, "%11s ", say_weight(&words, text->view, change->after));
    text_printf(text, style, "%+7.1f%% ", change->growth_percent);
    buffer_release(&words);
}

void text_change_details(struct text *text, const struct change *change)
{
    struct buffer words = {0};
    if (change->place.file) {
        buffer_printf(&words, "%s:%u", change->place.file, change->place.line);
        text_printf(text, STYLE_DIM, "%*sat: ", DETAIL_INDENT, "");
        text_name(text, STYLE_PLAIN, buffer_text(&words), 0);
        text_newline(text);
    }
    write_names(text, "path", shown_path(change));
    write_names(text, "chain", shown_chain(change));
    if (say_moved(&words, change)) {
        text_printf(text, STYLE_DIM, "%*s%s", DETAIL_INDENT, "", buffer_text(&words));
        text_newline(text);
    }
    buffer_release(&words);
}

void text_sensitivities(struct text *text, const struct comparison *comparison)
{
    struct buffer words = {0};
    if (comparison->sensitivities.count)
        text_line(text, STYLE_PLAIN, sensitivity_heading(comparison));
    for (size_t i = 0; i < comparison->sensitivities.count; i++) {
        const struct sensitivity *sensitivity = &comparison->sensitivities.items[i];
        text_printf(text, STYLE_PLAIN, "  %s", say_sensitivity(&words, comparison, sensitivity));
        text_name(text, STYLE_PLAIN, span_of(sensitivity->name).data, 0);
        text_newline(text);
    }
    buffer_release(&words);
}
