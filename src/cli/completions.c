#include "cli/completions.h"

#include "cli/options.h"

/* How each shell completes the value of an option with such an argument. */
struct completer {
    const char *argument, *bash, *zsh, *fish;
};

static const struct completer *completer_of(const struct option_row *row)
{
    static const struct completer completers[] = {
        {"PATH", "-f", "_files", "-r -F"},
        {"FILE", "-f", "_files", "-r -F"},
        {"DIR", "-d", "_files -/", "-x -a '(__fish_complete_directories)'"},
        {"COMMAND...", "-c", "_command_names -e", "-x -a '(__fish_complete_command)'"},
        {NULL, "-W ''", " ", "-x"},
    };
    const struct completer *completer = completers;
    while (completer->argument && strcmp(completer->argument, row->argument) != 0)
        completer++;
    return completer;
}

static void print_choices(FILE *out, const struct option_row *row, const char *before,
                          const char *after)
{
    struct buffer names = {0};
    choices_join(row->choices, " ", &names);
    fprintf(out, "%s%s%s", before, buffer_text(&names), after);
    buffer_release(&names);
}

/* For use within single quotes. */
static void print_help_text(FILE *out, const struct option_row *row)
{
    for (const char *c = row->help; *c; c++) {
        if (*c == '\'')
            fputs("'\\''", out);
        else
            fputc(*c, out);
    }
}

static void print_bash(FILE *out)
{
    fputs("_perf_call_graph() {\n    local how=(-W '", out);
    for (const struct option_row *row = option_rows; row->help; row++)
        if (row->name)
            fprintf(out, " --%s", row->name);
    fputs("')\n    case $3 in\n", out);
    for (const struct option_row *row = option_rows; row->help; row++) {
        if (!row->argument)
            continue;
        if (row->letter)
            fprintf(out, "    -%c | --%s) how=(", row->letter, row->name);
        else
            fprintf(out, "    --%s) how=(", row->name);
        if (row->choices.rows)
            print_choices(out, row, "-W '", "'");
        else
            fputs(completer_of(row)->bash, out);
        fputs(") ;;\n", out);
    }
    fputs("    esac\n    mapfile -t COMPREPLY < <(compgen \"${how[@]}\" -- \"$2\")\n}\n"
          "complete -o filenames -F _perf_call_graph " PROGRAM "\n",
          out);
}

static void print_zsh_option(FILE *out, const struct option_row *row, const char *dashes,
                             struct span name)
{
    fprintf(out, "    '*%s%.*s%s[", dashes, SPAN_ARGS(name),
            !row->argument ? ""
            : dashes[1]    ? "="
                           : "+");
    print_help_text(out, row);
    fputs("]", out);
    if (row->choices.rows)
        print_choices(out, row, ":value:(", ")");
    else if (row->argument)
        fprintf(out, ":%s:%s", row->argument, completer_of(row)->zsh);
    fputs("' \\\n", out);
}

static void print_zsh(FILE *out)
{
    fputs("#compdef " PROGRAM "\n_arguments -s \\\n", out);
    for (const struct option_row *row = option_rows; row->help; row++) {
        if (row->name)
            print_zsh_option(out, row, "--", span_of(row->name));
        if (row->letter)
            print_zsh_option(out, row, "-", (struct span){&row->letter, 1});
    }
    fputs("    '*:symbol: '\n", out);
}

static void print_fish(FILE *out)
{
    fputs("complete -c " PROGRAM " -f\n", out);
    for (const struct option_row *row = option_rows; row->help; row++) {
        if (!row->name)
            continue;
        fprintf(out, "complete -c " PROGRAM " -l %s ", row->name);
        if (row->letter)
            fprintf(out, "-s %c ", row->letter);
        if (row->choices.rows)
            print_choices(out, row, "-x -a '", "' ");
        else if (row->argument)
            fprintf(out, "%s ", completer_of(row)->fish);
        fputs("-d '", out);
        print_help_text(out, row);
        fputs("'\n", out);
    }
}

const struct shell shells[] = {{"bash", print_bash}, {"zsh", print_zsh}, {"fish", print_fish}, {0}};
