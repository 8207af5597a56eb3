/* The text of `tree` and `summary`, whose layout scripts may rely on. */
#include <inttypes.h>

#include "write/amounts.h"
#include "write/layouts.h"
#include "write/text/figures.h"

void tree_text(const struct document *document)
{
    const struct section *section = document->report->sections.items;
    struct text text = text_on(document);
    struct buffer dashes = {0};
    bool has_columns = text.view->columns.count > 1;
    text_symbol_heading(&text);
    if (has_columns)
        text_figures_heading(&text, SHOWS_TOTAL, NULL);
    for (size_t i = 0; i < rows_to_show(document->report, section->entries.count, SIZE_MAX); i++) {
        const struct entry *entry = &section->entries.items[i];
        double percent = section_percent(section, first_column(text.view), entry->costs->total);
        while (dashes.size < 2 * (size_t)entry->depth)
            buffer_add(&dashes, "- ");
        if (has_columns)
            text_figures(&text, section, SHOWS_TOTAL, entry->costs);
        text_printf(&text, STYLE_DIM, "%.*s", 2 * (int)entry->depth, buffer_text(&dashes));
        if (!has_columns)
            text_printf(&text, style_of_percent(percent), "%.1f%% ", percent);
        text_name(&text, style_of_entry(entry), entry->name, 0);
        text_newline(&text);
    }
    buffer_release(&dashes);
    text_end(&text);
}

/* With no entry, all samples. */
static void write_symbol(struct text *text, const struct section *section,
                         const struct entry *entry)
{
    for (size_t i = 0; i < text->view->event_count; i++) {
        const struct column *column = &text->view->columns.items[i];
        struct amount amount = entry ? entry->amounts[i] : column->all;
        text_printf(text, STYLE_PLAIN, "%8" PRIu64 " %5.1f ", amount.samples,
                    section_percent(section, column, amount.weight));
        if (document_names_event(text->document) && amount_heading(column) &&
            column_needs_naming(column)) {
            text_amount(text, column, amount.weight);
            text_printf(text, STYLE_PLAIN, "  ");
        }
    }
    text_name(text, STYLE_BOLD, entry ? entry->name : "all", 0);
    text_newline(text);
}

void summary_text(const struct document *document)
{
    const struct section *section = document->report->sections.items;
    struct text text = text_on(document);
    write_symbol(&text, section, NULL);
    for (size_t i = 0; i < rows_to_show(document->report, section->entries.count, SIZE_MAX); i++)
        write_symbol(&text, section, &section->entries.items[i]);
    text_end(&text);
}
