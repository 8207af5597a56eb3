/* cli/options.h: the command line. One table gives parsing, --help and the shells' completions. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "read/reader.h"
#include "record/record.h"
#include "write/write.h"

#define PROGRAM "perf-call-graph"

enum exit_status {
    EXIT_DONE,
    EXIT_REGRESSED,
    EXIT_TROUBLE,
    EXIT_INCONCLUSIVE,
    EXIT_UNTESTABLE = 125
};
enum color_choice { COLOR_AUTO, COLOR_ALWAYS, COLOR_NEVER };

/* As given. A plan completes them. */
struct options {
    string_list inputs, baselines, outputs;
    int kind, format; /* rows of those tables, or NOT_GIVEN */
    enum color_choice color;
    bool help, version, bisects;
    int completions; /* a row of shells, or NOT_GIVEN */

    struct record_options record;
    struct read_options read;
    struct query query;
    struct report_options report;
    unsigned uses; /* those of the options that were given */
    struct arena strings;
};

/* The names of a choice, in a table whose rows start with one and whose last row has NULL. */
struct choices {
    const void *rows;
    size_t row_bytes;
};

struct option_row {
    const char *name; /* NULL in a heading, which has only `help` */
    char letter;
    const char *argument, *help;
    bool (*parse)(const struct option_row *row, const char *text, struct options *options,
                  struct error *err);
    size_t offset; /* of its destination in struct options */
    struct choices choices;
    size_t use; /* an enum uses: it does nothing unless a report or a format has that */
};

/* Ends with a row that has no help. */
extern const struct option_row option_rows[];

static inline const char *choice_name(struct choices choices, size_t index)
{
    return choices.rows
               ? *(const char *const *)((const char *)choices.rows + index * choices.row_bytes)
               : NULL;
}

/* Appends the choices' names with `separator` between them. */
void choices_join(struct choices choices, const char *separator, struct buffer *out);

/* Whether it makes one recording. */
static inline bool options_record_one(const struct options *options)
{
    return options->record.command || options->record.process;
}

/* Whether it makes its own inputs. */
static inline bool options_record(const struct options *options)
{
    return options_record_one(options) || options->record.before || options->record.after;
}

static inline bool options_have_baseline(const struct options *options)
{
    return options->baselines.count || options->record.before;
}

/* The options borrow from `argv`. Release them whether or not this succeeds. */
bool options_parse(struct options *options, int argc, char **argv, struct error *err);
void options_release(struct options *options);

#endif
