/* The `summary` report: the share of the samples that each symbol is in. */
#include <inttypes.h>

#include "write/data/data.h"
#include "write/text/text.h"
#include "write/writers.h"

const char *const summary_columns[] = {"symbol",         "samples",        "weight",
                                       "weight_percent", "weight_seconds", NULL};

static void write_row(struct text *text, const struct view *view, const char *label,
                      struct amount amount)
{
    text_printf(text, STYLE_PLAIN, "%8" PRIu64 " %5.1f ", amount.samples,
                percent_of(amount.weight, view->all.weight));
    text_name(text, STYLE_BOLD, label, 0);
    text_newline(text);
}

void summary_text(FILE *out, const struct result *result)
{
    const struct view *view = result->view;
    struct text text = text_on(out, result);
    write_row(&text, view, "all", view->all);
    for (size_t i = 0; i < rows_to_write(result, view->symbols.count, SIZE_MAX); i++)
        write_row(&text, view, view->symbols.items[i].symbol, view->symbols.items[i].amount);
    text_end(&text);
}

void summary_data(struct data *data, const struct result *result)
{
    const struct view *view = result->view;
    data_begin_list(data, "symbols");
    for (size_t i = 0; i < rows_to_write(result, view->symbols.count, SIZE_MAX); i++) {
        const struct symbol_count *count = &view->symbols.items[i];
        data_begin_row(data);
        data_text(data, "symbol", count->symbol);
        data_count(data, "samples", count->amount.samples);
        data_weight(data, "weight", count->amount.weight, view->all.weight);
        data_end_row(data);
    }
    data_end_list(data);
}
