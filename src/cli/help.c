#include "cli/help.h"

#include "cli/options.h"

#define HELP_COLUMN 29

static const char usage[] = "Usage: perf script | " PROGRAM " [options] [symbol]...\n"
                            "       " PROGRAM " -i FILE [options] [symbol]...\n"
                            "       " PROGRAM " [options] [symbol]... --run COMMAND [ARG]...\n";

static const char summary[] =
    "\nTurns Linux perf profiles into call trees, tables, flame graphs and verdicts.\n"
    "It reads perf.data, perf script text, pprof, and folded, BPF and statprof stacks,\n"
    "plain or in gzip, zstd or xz. A symbol is any part of a function's name.\n"
    "\nExamples:\n"
    "  " PROGRAM " --run ./server --bench              record, and show the tree\n"
    "  " PROGRAM " -i perf.data --reverse malloc       who calls malloc?\n"
    "  " PROGRAM " -i perf.data --report functions     what costs most?\n"
    "  " PROGRAM " -i perf.data parse lex emit         the share of each\n"
    "  " PROGRAM " -i perf.data -o profile.html        a page to explore or attach\n"
    "  " PROGRAM " --before old/bench --after ./bench  did anything get slower?\n";

static const char statuses[] =
    "\nExit status:\n"
    "  0  done, and any gate passed\n"
    "  1  a regression was found, or a budget exceeded\n"
    "  2  bad usage, bad input, no samples, or output that was not written\n"
    "  3  the runs cannot tell whether there is a regression\n"
    "\nMore: man " PROGRAM "\n";

void print_usage(FILE *out)
{
    fputs(usage, out);
    fputs("See " PROGRAM " --help for examples and options.\n", out);
}

static void print_option(FILE *out, const struct option_row *row)
{
    struct buffer line = {0};
    if (row->letter)
        buffer_printf(&line, "-%c, ", row->letter);
    buffer_printf(&line, "--%s%s%s", row->name, row->argument ? " " : "",
                  row->argument ? row->argument : "");
    fprintf(out, "  %-*s %s", HELP_COLUMN - 3, buffer_text(&line), row->help);
    line.size = 0;
    if (row->choices.rows != report_kinds && row->choices.rows != formats)
        choices_join(row->choices, ", ", &line);
    fprintf(out, "%s%s\n", line.size ? ": " : "", buffer_text(&line));
    buffer_release(&line);
}

void print_help(FILE *out)
{
    fputs(usage, out);
    fputs(summary, out);
    for (const struct option_row *row = option_rows; row->help; row++) {
        if (row->name)
            print_option(out, row);
        else
            fprintf(out, "\n%s:\n", row->help);
    }
    fputs("\nReports:\n", out);
    for (const struct report_kind *report = report_kinds; report->name; report++)
        fprintf(out, "  %-10s %s\n", report->name, report->help);
    fputs("\nFormats:\n", out);
    for (const struct format *format = formats; format->name; format++)
        fprintf(out, "  %-10s %-14.*s %s\n", format->name, (int)strcspn(format->file_patterns, " "),
                format->file_patterns, format->help);
    fputs(statuses, out);
}
