/* write/write.h: the write stage: the tables of reports and formats, and what a layout gets.
 * A layout takes every figure from the report. It cannot fail: the caller asks the writer. */
#ifndef WRITE_WRITE_H
#define WRITE_WRITE_H

#include "base/writer.h"
#include "report/verdict.h"

struct terminal {
    bool is_terminal, has_color;
    size_t columns; /* 0 for no limit */
};

/* One report on its way to one place. */
struct document {
    struct writer *out;
    struct terminal terminal;
    const struct report_kind *kind;
    const struct format *format;
    const struct report *report;
    const budget_list *budgets; /* for Markdown to show */
};

typedef void layout(const struct document *document);

/* What a report or a format has a use for. */
enum uses {
    USES_MIN_PERCENT = 1 << 0,
    USES_MAX_PERCENT = 1 << 1,
    USES_MAX_DEPTH = 1 << 2,
    USES_TOP = 1 << 3,
    USES_ORDER = 1 << 4,
    USES_SOURCE = 1 << 5,
    USES_REVERSE = 1 << 6, /* also without a symbol */
    USES_EVENTS = 1 << 7,  /* more than one */
    USES_BASELINE = 1 << 8,
    USES_VERDICT = 1 << 9, /* it judges runs, and so sets the exit status */
    USES_PRUNING = USES_MIN_PERCENT | USES_MAX_DEPTH,
};

enum symbol_rule { SYMBOLS_AT_MOST_ONE, SYMBOLS_ONE, SYMBOLS_ANY };

struct report_kind {
    const char *name, *help;
    report_maker *make;
    layout *text, *data;     /* the second is for JSON and CSV */
    const char *csv_columns; /* those that it always has */
    unsigned uses;           /* a set of enum uses */
    unsigned needs;          /* a set of enum need */
    enum symbol_rule symbols;
    layout *markdown; /* NULL if it shows the text */
};

enum syntax { SYNTAX_OWN, SYNTAX_TEXT, SYNTAX_JSON, SYNTAX_CSV, SYNTAX_MARKDOWN };

/* An export, with SYNTAX_OWN, shows a report of its own; only it has the members after `syntax`. */
struct format {
    const char *name, *help;
    const char *file_patterns; /* of the -o names that choose it, with blanks between */
    enum syntax syntax;
    report_maker *make;
    layout *write;
    unsigned uses, needs;
};

/* Each ends with a row whose name is NULL. */
extern const struct report_kind report_kinds[];
extern const struct format formats[];

/* Writes all of it, and flushes the writer. */
void document_write(const struct document *document);

/* Whether it says what its weights are of, where column_needs_naming asks for that. */
bool document_names_event(const struct document *document);

#endif
