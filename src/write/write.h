/* write/write.h: the write stage: the tables of reports and formats, and what their writers get.
 * A writer sends a whole document to a stream. It cannot fail: the caller asks the stream. */
#ifndef WRITE_WRITE_H
#define WRITE_WRITE_H

#include <stdio.h>

#include "analyze/costs.h"
#include "analyze/health.h"
#include "query/derive.h"

struct terminal {
    bool is_terminal, has_color;
    size_t columns; /* 0 for no limit */
};

/* Negative percentages and zero counts are for the writer to choose. */
struct write_options {
    struct terminal terminal;
    bool reverse;
    double min_percent, max_percent;
    size_t max_depth, top;
    enum cost_order order;
    enum weight_choice weight;
    const char *source_dir;
};

struct result {
    const struct view *view;
    const struct write_options *options;
    const struct report *report;
    const struct health *health;
    const struct comparison *comparison; /* NULL unless the report is `compare` */
    struct notes *notes;                 /* for standard error */
};

struct data;

enum symbol_rule { SYMBOLS_ANY, SYMBOLS_AT_MOST_ONE, SYMBOLS_ONE };
enum baseline_rule { BASELINE_REFUSED, BASELINE_ALLOWED, BASELINE_REQUIRED };

struct report {
    const char *name, *help;
    void (*text)(FILE *out, const struct result *result);
    void (*data)(struct data *data, const struct result *result); /* for JSON and CSV */
    const char *const *csv_columns;                               /* ends with NULL */
    void (*markdown)(FILE *out, const struct result *result);     /* may be NULL */
    unsigned needs;                                               /* a set of enum need */
    unsigned required_fields;                                     /* a set of enum field */
    enum symbol_rule symbols;
    enum baseline_rule baseline;
    bool counts_frames; /* for struct health */
    bool streams;       /* through write/report_samples.h, in place of `text` and `data` */
};

enum syntax { SYNTAX_OWN, SYNTAX_TEXT, SYNTAX_JSON, SYNTAX_CSV, SYNTAX_MARKDOWN };

struct format {
    const char *name, *help;
    const char *file_patterns[4]; /* of the -o names that choose it */
    enum syntax syntax;           /* a report's, or SYNTAX_OWN for an export, which has `write` */
    void (*write)(FILE *out, const struct result *result);
    unsigned needs;
    bool is_binary, takes_baseline, shows_percentages;
};

/* Each ends with a row whose name is NULL. */
extern const struct report reports[];
extern const struct format formats[];

void write_result(FILE *out, const struct format *format, const struct result *result);

static inline double percent_or(double chosen, double usual)
{
    return chosen >= 0 ? chosen : usual;
}

/* How many of `count` rows to write; `usual` is SIZE_MAX for all. */
static inline size_t rows_to_write(const struct result *result, size_t count, size_t usual)
{
    return MIN(count, result->options->top ? result->options->top : usual);
}

#endif
