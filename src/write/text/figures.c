#include "write/text/figures.h"

#include <math.h>

#include "base/escape.h"
#include "write/amounts.h"

#define NOTABLE_CHANGE_PERCENT 0.5
#define PERCENT_COLUMNS 6
#define GAP_COLUMNS 2

static const char *const part_names[] = {[BY_SELF] = "self", [BY_TOTAL] = "total"};

/* Totals are always shown, and self costs before them where `parts` has those. */
static enum cost_order first_part(unsigned parts)
{
    return parts & SHOWS_SELF ? BY_SELF : BY_TOTAL;
}

/* Side by side, there is room for one amount of each event. */
static const char *amount_of(const struct view *view, size_t event, unsigned parts,
                             enum cost_order part)
{
    return view->event_count == 1 || part == first_part(parts)
               ? amount_heading(&view->columns.items[event])
               : NULL;
}

static void write_event_titles(struct text *text, unsigned parts)
{
    struct buffer title = {0};
    for (size_t i = 0; i < text->view->event_count; i++, title.size = 0) {
        int columns = -GAP_COLUMNS;
        for (enum cost_order part = first_part(parts); part <= BY_TOTAL; part++)
            columns += PERCENT_COLUMNS + GAP_COLUMNS +
                       (amount_of(text->view, i, parts, part) ? 1 + AMOUNT_COLUMNS : 0);
        for (const char *c = text->view->columns.items[i].title; c && *c; c++)
            buffer_printf(&title, "%c", *c >= ' ' && *c <= '~' ? *c : '?');
        text_printf(text, STYLE_BOLD, "%s%*.*s", i ? "  " : "", columns, columns,
                    buffer_text(&title));
    }
    text_newline(text);
    buffer_release(&title);
}

static void write_change_heading(struct text *text, unsigned parts, const char *last)
{
    if (parts == (SHOWS_SELF | SHOWS_TOTAL)) {
        text_printf(text, STYLE_BOLD, "%13s%23s%10s(a mean run, in percent of the baseline)",
                    "self", "total", "");
        text_newline(text);
    }
    for (enum cost_order part = first_part(parts); part <= BY_TOTAL; part++)
        text_printf(text, STYLE_BOLD, "before  after  change  ");
    text_printf(text, STYLE_BOLD, "%s", last ? last : "(a mean run, in percent of the baseline)");
    text_newline(text);
}

void text_figures_heading(struct text *text, unsigned parts, const char *last)
{
    const struct view *view = text->view;
    if (first_column(view)->baseline) {
        write_change_heading(text, parts, last);
        return;
    }
    if (view->event_count > 1)
        write_event_titles(text, parts);
    for (size_t i = 0; i < view->event_count; i++) {
        for (enum cost_order part = first_part(parts); part <= BY_TOTAL; part++) {
            const char *amount = amount_of(view, i, parts, part);
            text_printf(text, STYLE_BOLD, "%*s%*s  ", PERCENT_COLUMNS, part_names[part],
                        amount ? 1 + AMOUNT_COLUMNS : 0, amount ? amount : "");
        }
    }
    text_printf(text, STYLE_BOLD, "%s%s", view->event_count == 2 ? "  ratio  " : "",
                last ? last : "function");
    text_newline(text);
}

static void write_change(struct text *text, struct change_percents percents)
{
    text_printf(text, STYLE_PLAIN, "%5.1f%% %5.1f%% ", percents.before, percents.after);
    text_printf(text,
                percents.change >= NOTABLE_CHANGE_PERCENT    ? STYLE_RED
                : percents.change <= -NOTABLE_CHANGE_PERCENT ? STYLE_GREEN
                                                             : STYLE_DIM,
                "%+6.1f%%  ", percents.change);
}

void text_amount(struct text *text, const struct column *column, uint64_t weight)
{
    struct buffer amount = {0};
    append_amount(&amount, column, (double)weight);
    text_printf(text, STYLE_DIM, " %*s", AMOUNT_COLUMNS, buffer_text(&amount));
    buffer_release(&amount);
}

/* It keeps three digits, from misses for each instruction to cycles for each fault. */
static void write_ratio(struct text *text, double ratio)
{
    if (isfinite(ratio))
        text_printf(text, STYLE_PLAIN,
                    ratio >= 100 ? "%7.0f  "
                    : ratio      ? "%#7.3g  "
                                 : "%7.0f  ",
                    ratio);
    else
        text_printf(text, STYLE_DIM, "%7s  ", "-");
}

void text_figures(struct text *text, const struct section *section, unsigned parts,
                  const struct cost *costs)
{
    const struct view *view = text->view;
    if (first_column(view)->baseline) {
        for (enum cost_order part = first_part(parts); part <= BY_TOTAL; part++)
            write_change(text, cost_change(view, costs, part));
        return;
    }
    for (size_t i = 0; i < view->event_count; i++) {
        for (enum cost_order part = first_part(parts); part <= BY_TOTAL; part++) {
            uint64_t weight = cost_part(costs[i], part);
            double percent = section_percent(section, &view->columns.items[i], weight);
            text_printf(text,
                        !weight           ? STYLE_DIM
                        : part == BY_SELF ? style_of_percent(percent)
                                          : STYLE_PLAIN,
                        "%5.1f%%", percent);
            if (amount_of(view, i, parts, part))
                text_amount(text, &view->columns.items[i], weight);
            text_printf(text, STYLE_PLAIN, "  ");
        }
    }
    if (view->event_count == 2)
        write_ratio(text, cost_ratio(costs, first_part(parts)));
}
