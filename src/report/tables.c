/* The flat reports: `functions`, with each one's lines below it, `lines`, `about` and `summary`. */
#include "report/report.h"

#define NO_SITE SIZE_MAX

/* Frees the list. */
static void add_sites(struct report *report, const char *key, const char *title, unsigned shows,
                      site_list sites)
{
    struct section *section = report_add_section(report, key, title, shows);
    for (size_t i = 0; i < sites.count; i++)
        ARRAY_PUSH(section->entries, entry_of_site(report->view, &sites.items[i]));
    free(sites.items);
}

static site_list lines_if_any(struct report *report)
{
    return view_has_lines(report->view)
               ? costs_of_lines(report->view, report->options->order, &report->arena)
               : (site_list){0};
}

bool make_functions(struct report *report, struct error *err)
{
    (void)err;
    const struct view *view = report->view;
    site_list functions = costs_of_functions(view, report->options->order, &report->arena);
    site_list lines = lines_if_any(report);

    /* Each function's lines, in their order, as linked lists. */
    size_t *first = NEW(size_t, view->functions.count), *next = NEW(size_t, lines.count);
    for (size_t i = 0; i < view->functions.count; i++)
        first[i] = NO_SITE;
    for (size_t i = lines.count; i-- > 0;) {
        if (lines.items[i].file) {
            next[i] = first[lines.items[i].function];
            first[lines.items[i].function] = i;
        }
    }

    struct section *section =
        report_add_section(report, "functions", "function", SHOWS_SELF | SHOWS_TOTAL);
    for (size_t i = 0; i < functions.count; i++) {
        ARRAY_PUSH(section->entries, entry_of_site(view, &functions.items[i]));
        for (size_t line = first[functions.items[i].function]; line != NO_SITE; line = next[line]) {
            struct entry entry = entry_of_site(view, &lines.items[line]);
            entry.depth = 1;
            ARRAY_PUSH(section->entries, entry);
        }
    }
    free(first);
    free(next);
    free(lines.items);
    free(functions.items);
    return true;
}

bool make_lines(struct report *report, struct error *err)
{
    (void)err;
    add_sites(report, "lines", "function and line", SHOWS_SELF | SHOWS_TOTAL | SHOWS_SITE,
              costs_of_lines(report->view, report->options->order, &report->arena));
    return true;
}

/* The lines of the matching frames' functions, in their files. */
static site_list own_lines(struct report *report)
{
    const struct view *view = report->view;
    struct interner matching = {0};
    for (frame_id id = 0; id < view->marks.count; id++) {
        const uintptr_t key[] = {view->function_of.items[id],
                                 (uintptr_t)view_frame(view, id)->file};
        if ((view->marks.items[id] & MARK_PICKS) && key[1])
            interner_put(&matching, key, sizeof key, NULL);
    }
    site_list lines = lines_if_any(report);
    size_t kept = 0;
    for (size_t i = 0; i < lines.count; i++) {
        const uintptr_t key[] = {lines.items[i].function, (uintptr_t)lines.items[i].file};
        if (interner_find(&matching, key, sizeof key))
            lines.items[kept++] = lines.items[i];
    }
    lines.count = kept;
    interner_release(&matching);
    return lines;
}

bool make_about(struct report *report, struct error *err)
{
    (void)err;
    const unsigned both = SHOWS_SELF | SHOWS_TOTAL | SHOWS_OF_ALL;
    struct neighbors neighbors = costs_of_neighbors(report->view, &report->arena);
    struct section *own = report_add_section(report, "symbol", "function", both | SHOWS_FACTS);
    ARRAY_PUSH(own->entries,
               (struct entry){report->view->symbol, FRAME_GROUP, .costs = neighbors.own});
    add_sites(report, "callers", "called by", SHOWS_TOTAL | SHOWS_OF_ALL, neighbors.callers);
    add_sites(report, "callees", "calls", SHOWS_TOTAL | SHOWS_OF_ALL, neighbors.callees);
    add_sites(report, "lines", "hot lines", both | SHOWS_SITE, own_lines(report));
    return true;
}

bool make_summary(struct report *report, struct error *err)
{
    (void)err;
    struct section *section = report_add_section(
        report, "symbols", NULL, SHOWS_SYMBOL | SHOWS_SAMPLES | SHOWS_WEIGHT | SHOWS_OF_ALL);
    for (size_t i = 0; i < report->view->symbols.count; i++) {
        const struct symbol_count *count = &report->view->symbols.items[i];
        ARRAY_PUSH(section->entries, (struct entry){count->symbol, .amounts = count->amounts});
    }
    return true;
}
