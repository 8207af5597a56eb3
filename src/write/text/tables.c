/* The text of the reports that are tables of cost: `functions`, `lines`, `about` and `hotpath`. */
#include "write/layouts.h"
#include "write/text/figures.h"

#define TERMINAL_ROWS 30
#define SECTION_ROWS 10 /* where there are several */
#define HOT_LINES 3
#define HOT_LINE_PERCENT 0.5
#define HOT_SELF_PERCENT 10
#define SITE_COLUMNS 40 /* kept free after a function's name, for its line; half that in a tree */

static void write_figures(struct text *text, const struct section *section,
                          const struct entry *entry)
{
    text_figures(text, section, section->shows & (SHOWS_SELF | SHOWS_TOTAL), entry->costs);
}

/* Ends the line, after "  weave.c:108  total += reed[i];" where that is known. */
static void write_site(struct text *text, const struct entry *entry)
{
    const char *source = entry_source(text->document->report, entry);
    if (entry->file) {
        text_printf(text, STYLE_PLAIN, "  ");
        text_name(text, STYLE_GREEN, span_basename(span_of(entry->file)).data, 0);
        text_printf(text, STYLE_GREEN, ":%u%s", entry->line, source ? "  " : "");
    }
    if (source)
        text_source(text, source);
    text_newline(text);
}

/* Only a fork indents. */
static void write_paths(struct text *text, const struct section *section)
{
    ARRAY(int) indents = {0}; /* by depth */
    ARRAY_PUSH(indents, 0);
    for (size_t i = 0; i < rows_to_show(text->document->report, section->entries.count, SIZE_MAX);
         i++) {
        const struct entry *entry = &section->entries.items[i];
        int indent = indents.items[entry->depth];
        indents.count = entry->depth + 1;
        ARRAY_PUSH(indents, indent + (entry->flags & ENTRY_FORK ? 2 : 0));
        double self = section_percent(section, first_column(text->view), entry->costs->self);
        write_figures(text, section, entry);
        text_printf(text, STYLE_DIM, "%*s%s ", indent, "", entry->flags & ENTRY_FORK ? "\\" : "|");
        text_name(text,
                  self > HOT_SELF_PERCENT ? STYLE_RED
                  : self > 0              ? STYLE_PLAIN
                                          : STYLE_DIM,
                  entry->name, entry->file ? SITE_COLUMNS / 2 : 0);
        write_site(text, entry);
    }
    free(indents.items);
}

/* Returns the entry after the function's lines. */
static const struct entry *write_hot_lines(struct text *text, const struct section *section,
                                           const struct entry *line)
{
    enum cost_order order = text->document->report->options->order;
    const struct entry *end = section->entries.items + section->entries.count;
    for (size_t shown = 0; line < end && line->depth; line++) {
        if (shown == HOT_LINES || cost_share(text->view, line->costs, order) < HOT_LINE_PERCENT)
            continue;
        shown++;
        write_figures(text, section, line);
        write_site(text, line);
    }
    return line;
}

/* A symbol that matches one function goes by that name. */
static const char *name_of_symbol(const struct view *view)
{
    const struct symbol_count *count = view->symbols.items;
    return count->functions.count == 1 ? function_name(view, count->functions.items->function)
                                       : view->symbol;
}

static void write_rows(struct text *text, const struct section *section, size_t usual)
{
    size_t count = 0;
    for (size_t i = 0; i < section->entries.count; i++)
        count += !section->entries.items[i].depth;
    size_t rows = rows_to_show(text->document->report, count, usual);
    const struct entry *entry = section->entries.items;
    for (size_t i = 0; i < rows; i++, entry = write_hot_lines(text, section, entry + 1)) {
        write_figures(text, section, entry);
        text_name(text, style_of_entry(entry),
                  section->shows & SHOWS_FACTS ? name_of_symbol(text->view) : entry->name,
                  entry->file ? SITE_COLUMNS : 0);
        write_site(text, entry);
    }
    text_rows_left(text, rows, count);
}

void tables_text(const struct document *document)
{
    const struct report *report = document->report;
    struct text text = text_on(document);
    size_t usual = report->sections.count > 1       ? SECTION_ROWS
                   : document->terminal.is_terminal ? TERMINAL_ROWS
                                                    : SIZE_MAX;
    text_symbol_heading(&text);
    for (size_t i = 0; i < report->sections.count; i++) {
        const struct section *section = &report->sections.items[i];
        unsigned parts = section->shows & (SHOWS_SELF | SHOWS_TOTAL);
        if (section->shows & SHOWS_FACTS ? !first_column(text.view)->shown.samples
                                         : i && !section->entries.count)
            continue;
        if (i)
            text_newline(&text);
        if (parts & SHOWS_SELF || text.view->event_count > 1) {
            text_figures_heading(&text, parts, section->title);
        } else {
            text_printf(&text, STYLE_BOLD, "%s", section->title);
            text_newline(&text);
        }
        if (section->shows & SHOWS_TREE)
            write_paths(&text, section);
        else
            write_rows(&text, section, usual);
    }
    text_end(&text);
}
