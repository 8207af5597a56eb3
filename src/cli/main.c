#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#include "cli/completions.h"
#include "cli/help.h"
#include "cli/input_checks.h"
#include "cli/leftovers.h"
#include "cli/messages.h"
#include "cli/run.h"

static void end_without_memory(void)
{
    leftovers_end(true);
    fputs(PROGRAM ": out of memory\n", stderr);
    _exit(EXIT_TROUBLE);
}

static bool is_ending;

/* libdw and libiberty call exit(1) when they run out of memory, and 1 means a regression. */
static void catch_exit(void)
{
    if (!is_ending)
        end_without_memory();
}

/* Or the next file opened would become that stream. Using it still fails, as it is the wrong way.
 */
static void fill_closed_streams(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0)
            open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

/* Unlike SIG_IGN, a handler is not inherited by the command of --run. */
static void ignore_signal(int number)
{
    (void)number;
}

static bool print_about_program(const struct options *options, struct error *err)
{
    if (options->help)
        print_help(stdout);
    else if (options->version)
        puts(PROGRAM " " VERSION);
    else
        shells[options->completions].print_completions(stdout);
    return (fflush(stdout) == 0 && !ferror(stdout)) ||
           fail(err, "cannot write standard output: %s", strerror(errno));
}

static bool act(struct options *options, enum exit_status *status, struct error *err)
{
    if (options->help || options->version || options->completions != NOT_GIVEN)
        return print_about_program(options, err);
    if (!options->inputs.count && !options_record(options) && isatty(STDIN_FILENO)) {
        print_usage(stderr);
        *status = EXIT_TROUBLE;
        return check_forgotten_input(&options->query.symbols, NULL, err);
    }
    struct plan plan;
    bool ok = plan_make(&plan, options, err);
    if (ok)
        *status = run_plan(&plan);
    plan_release(&plan);
    return ok;
}

int main(int argc, char **argv)
{
    fill_closed_streams();
    memory_on_exhaustion(end_without_memory);
    atexit(catch_exit);
    leftovers_watch_signals();
    /* So that a file size limit is a failed write, as a full disk is. */
    signal(SIGXFSZ, ignore_signal);

    struct options options;
    struct error err;
    enum exit_status status = EXIT_DONE;
    if (!options_parse(&options, argc, argv, &err) || !act(&options, &status, &err)) {
        message_print(err.message);
        status = EXIT_TROUBLE;
    }
    if (options.bisects && status >= EXIT_TROUBLE)
        status = EXIT_UNTESTABLE;
    options_release(&options);
    is_ending = true;
    return (int)status;
}
