#include "record/record.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/process.h"
#include "record/perf.h"
#include "record/stop.h"

static bool is_program(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

/* Told to be quiet, perf does not say why a command could not start. */
static bool check_program(const char *name, struct error *err)
{
    if (strchr(name, '/'))
        return is_program(name) || fail(err, "--run: %s is not a program that can be run", name);
    struct buffer path = {0};
    bool found = false;
    for (struct span rest = span_of(getenv("PATH")); rest.size && !found; path.size = 0) {
        struct span directory = span_split(&rest, ':');
        buffer_printf(&path, "%.*s%s%s", SPAN_ARGS(directory), directory.size ? "/" : "", name);
        found = is_program(buffer_text(&path));
    }
    buffer_release(&path);
    return found || fail(err, "--run: %s is not on the PATH%s", name,
                         is_program(name) ? "; put ./ before it" : "");
}

bool recording_prepare(struct recording *recording, const struct record_options *options,
                       struct error *err)
{
    recording->options = options;
    if (options->command && !check_program(options->command[0], err))
        return false;
    buffer_printf(&recording->directory, "%s/perf-call-graph-XXXXXX", temporary_directory());
    if (!mkdtemp((char *)buffer_text(&recording->directory)))
        return fail(err, "cannot make a directory in %s: %s", temporary_directory(),
                    strerror(errno));
    buffer_printf(&recording->path, "%s/perf.data", recording->directory.data);
    return true;
}

bool recording_make(struct recording *recording, const string_list *events, struct error *err)
{
    const struct record_options *options = recording->options;
    struct perf_settings settings = {recording->path.data, options->call_graph, options->frequency,
                                     events};
    struct perf perf;
    stop_watch();
    bool ok = perf_run(&perf, &settings, options->command, err);
    if (ok) {
        stop_pass_to(perf.pid); /* it stops the command, and finishes its file */
        ok = perf_finish(&perf, options->command[0], &recording->wait_status, err);
        stop_pass_to(0);
    }
    if (stop_is_asked() || !ok)
        recording->wait_status = 0;
    stop_unwatch();
    return ok;
}

void recording_release(struct recording *recording)
{
    buffer_release(&recording->directory);
    buffer_release(&recording->path);
}

bool recording_check_command(const struct recording *recording, struct error *err)
{
    if (!recording->wait_status)
        return true;
    struct buffer ending = {0};
    process_describe_status(recording->wait_status, &ending);
    error_set(err, "%s %s", recording->options->command[0], buffer_text(&ending));
    buffer_release(&ending);
    return false;
}
