#include "cli/options.h"

#include <getopt.h>

#include "base/parallel.h"

#define FIRST_LONG_CODE 256 /* getopt's code for a long option is this plus its row */
#define MOST_THREADS 256

void choices_join(struct choices choices, const char *separator, struct buffer *out)
{
    const char *before = "";
    for (size_t i = 0; choice_name(choices, i); i++) {
        if (*choice_name(choices, i)) {
            buffer_printf(out, "%s%s", before, choice_name(choices, i));
            before = separator;
        }
    }
}

struct getopt_tables {
    ARRAY(struct option) longs;
    struct buffer letters;
};

static struct getopt_tables getopt_tables_make(void)
{
    struct getopt_tables tables = {0};
    buffer_printf(&tables.letters, "-:"); /* keep the order; tell a missing argument apart */
    for (int i = 0; option_rows[i].help; i++) {
        const struct option_row *row = &option_rows[i];
        if (row->name)
            ARRAY_PUSH(tables.longs,
                       (struct option){row->name, row->argument ? required_argument : no_argument,
                                       NULL, FIRST_LONG_CODE + i});
        if (row->letter)
            buffer_printf(&tables.letters, "%c%s", row->letter, row->argument ? ":" : "");
    }
    ARRAY_PUSH(tables.longs, (struct option){0});
    return tables;
}

static const struct option_row *row_of(int code)
{
    if (code >= FIRST_LONG_CODE)
        return &option_rows[code - FIRST_LONG_CODE];
    for (const struct option_row *row = option_rows; code && row->help; row++)
        if (row->letter == code)
            return row;
    return NULL;
}

static bool fail_on_option(int code, const char *word, struct error *err)
{
    const struct option_row *row = row_of(optopt);
    if (row && code == ':')
        return fail(err, "--%s needs its %s", row->name, row->argument);
    if (row)
        return fail(err, "--%s takes no value", row->name);
    if (optopt)
        return fail(err,
                    "unknown option -%c; see --help, or put -- before a symbol that starts with -",
                    optopt);
    return fail(err, "unknown or ambiguous option %s; see --help", word);
}

static bool add_symbol(struct options *options, const char *symbol, struct error *err)
{
    string_list *symbols = &options->query.symbols;
    for (size_t i = 0; i < symbols->count; i++)
        if (strcmp(symbols->items[i], symbol) == 0)
            return true;
    ARRAY_PUSH(*symbols, symbol);
    return *symbol || fail(err, "a symbol is empty, and would match every frame");
}

/* The command starts with the option's own argument, unless that is "--". */
static bool take_command(struct options *options, char **argv, struct error *err)
{
    argv[optind - 1] = optarg;
    options->record.command = (const char *const *)&argv[optind - (strcmp(optarg, "--") != 0)];
    return options->record.command[0] || fail(err, "--run needs its COMMAND");
}

static bool parse_words(struct options *options, int argc, char **argv,
                        struct getopt_tables *tables, struct error *err)
{
    optind = opterr = 0;
    for (int code; (code = getopt_long(argc, argv, buffer_text(&tables->letters),
                                       tables->longs.items, NULL)) != -1;) {
        const struct option_row *row = row_of(code);
        options->uses |= row ? (unsigned)row->use : 0;
        if (code == 1) {
            if (!add_symbol(options, optarg, err))
                return false;
        } else if (!row) {
            return fail_on_option(code, argv[optind - 1], err);
        } else if (!row->parse) {
            return take_command(options, argv, err);
        } else if (!row->parse(row, optarg, options, err)) {
            return fail_in(err, "--%s", row->name);
        }
    }
    while (optind < argc)
        if (!add_symbol(options, argv[optind++], err))
            return false;
    return true;
}

bool options_parse(struct options *options, int argc, char **argv, struct error *err)
{
    *options = (struct options){
        .kind = NOT_GIVEN,
        .format = NOT_GIVEN,
        .completions = NOT_GIVEN,
        .read.threads = parallel_cores(),
        .report = {NOT_GIVEN, NOT_GIVEN, .min_growth = NOT_GIVEN, .max_total_growth = NOT_GIVEN},
    };
    struct getopt_tables tables = getopt_tables_make();
    bool ok = parse_words(options, argc, argv, &tables, err);
    options->read.threads = MIN(options->read.threads, MOST_THREADS);
    options->report.fetches_source = options->read.debuginfod;
    free(tables.longs.items);
    buffer_release(&tables.letters);
    return ok;
}

void options_release(struct options *options)
{
    const struct sample_filter *filter = &options->read.filter;
    const struct query *query = &options->query;
    const void *arrays[] = {options->inputs.items,
                            options->baselines.items,
                            options->outputs.items,
                            filter->commands.items,
                            filter->pids.items,
                            filter->tids.items,
                            filter->cpus.items,
                            query->events.items,
                            query->symbols.items,
                            query->budgets.items,
                            query->excludes.items,
                            query->skips.items,
                            query->onlys.items,
                            query->rename.rewrites.items,
                            options->report.budget_percents.items};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free((void *)arrays[i]);
    arena_release(&options->strings);
}
