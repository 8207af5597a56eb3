/* report/report.h: an answer, computed once from a view, as typed rows that formats only lay out.
 * Most reports are sections of entries. The others have a part of their own. */
#ifndef REPORT_REPORT_H
#define REPORT_REPORT_H

#include "analyze/costs.h"
#include "report/source_text.h"

#define NOT_GIVEN (-1) /* for a choice or a percentage */
#define LIMIT_OFF (-2) /* for a percentage */

/* Each percentage may be NOT_GIVEN, and each count 0, for the report to choose. */
struct report_options {
    double min_percent, max_percent;
    size_t max_depth, top;
    enum cost_order order;
    const char *source_dir;
    bool fetches_source;                 /* with --debuginfod */
    double min_growth, max_total_growth; /* in percent; the second may be LIMIT_OFF */
    ARRAY(double) budget_percents;       /* for query.budgets */
};

enum entry_flag { ENTRY_BODY = 1 << 8, ENTRY_SHOWN = 1 << 9, ENTRY_FORK = 1 << 10 };

struct entry {
    const char *name;
    uint32_t flags;           /* its function's, and enum entry_flag */
    uint32_t depth;           /* it belongs to the nearest entry above that has less */
    const struct cost *costs; /* by column */
    const char *file;
    uint32_t line;
    function_id function;
    const struct amount *amounts; /* by column, where samples are counted */
    int32_t pid, tid;             /* with SHOWS_THREAD; each may be NO_NUMBER */
    const char *kind;             /* of an input */
};

/* What the entries of a section have. */
enum shows {
    SHOWS_SELF = 1 << 0,
    SHOWS_TOTAL = 1 << 1,
    SHOWS_SAMPLES = 1 << 2,
    SHOWS_WEIGHT = 1 << 3, /* that of the amount */
    SHOWS_SITE = 1 << 4,   /* also where the file is not known */
    SHOWS_TREE = 1 << 5,   /* any entry may have others below it, and not only its lines */
    SHOWS_FACTS = 1 << 6,  /* its one entry is about the report as a whole */
    SHOWS_OF_ALL = 1 << 7, /* shares are of all samples, and not only of those shown */
    SHOWS_THREAD = 1 << 8,
    SHOWS_SYMBOL = 1 << 9, /* and not a function, as its name */
};

struct section {
    const char *key, *title; /* for scripts, and for people */
    unsigned shows;
    uint64_t whole; /* what its shares are of, where that is no column's weight */
    ARRAY(struct entry) entries;
};

struct report {
    const struct view *view;
    const struct report_options *options;
    struct notes *notes; /* for standard error */
    ARRAY(struct section) sections;

    /* At most one of these. */
    struct recording_facts *facts;
    struct comparison *comparison;
    struct history *history;
    struct timeline *timeline;
    struct stack_listing *stacks;
    struct call_listing *calls;
    struct trace *trace;
    struct flame *flame;
    void (*release_part)(struct report *report);

    struct source_files *sources;
    struct arena arena;
};

/* Fills a report that has its view, options and notes. */
typedef bool report_maker(struct report *report, struct error *err);

report_maker make_tree, make_hotpath, make_summary, make_functions, make_lines, make_about,
    make_info, make_samples, make_timeline, make_comparison, make_history;

/* Those that only formats of their own show. */
report_maker make_folded_stacks, make_saved_stacks, make_line_calls, make_call_graph, make_trace,
    make_flame;

/* The arguments must outlive it. */
struct report *report_new(report_maker *make, const struct view *view,
                          const struct report_options *options, struct notes *notes,
                          struct error *err);
void report_free(struct report *report);

/* For the makers. The section lasts until the next is added. */
struct section *report_add_section(struct report *report, const char *key, const char *title,
                                   unsigned shows);
struct entry entry_of_site(const struct view *view, const struct site *site);

/* The figures that follow from an entry, which every format takes from here. */

double section_percent(const struct section *section, const struct column *column, uint64_t weight);

/* The second event over the first; not finite where the first has nothing. */
double cost_ratio(const struct cost *costs, enum cost_order which);

/* The text of its line, until the next call; NULL if that cannot be vouched for. */
const char *entry_source(const struct report *report, const struct entry *entry);

/* Whether a reader must be told what the weights are of: they are not a clock's time. */
bool column_needs_naming(const struct column *column);

static inline double percent_or(double chosen, double usual)
{
    return chosen >= 0 ? chosen : usual;
}

/* How many of `count` rows to show; `usual` is SIZE_MAX for all. */
static inline size_t rows_to_show(const struct report *report, size_t count, size_t usual)
{
    return MIN(count, report->options->top ? report->options->top : usual);
}

#endif
