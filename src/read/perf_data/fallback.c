#include "read/perf_data/fallback.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#include "base/process.h"
#include "read/io/spool.h"

#define MAX_ARGUMENTS 16
#define COMPLAINT_BYTES 1024

struct script {
    int input, errors, output[2];
    pid_t child;
};

static bool start(struct script *script, const struct read_options *options, const char *path,
                  struct error *err)
{
    /* --force: perf otherwise refuses another user's file, which this user has asked us to read. */
    const char *arguments[MAX_ARGUMENTS] = {"perf",     "script", "--force", "--ns",
                                            "--fields", "+pid",   "--input"};
    const char **next = arguments;
    while (*next)
        next++;
    *next++ = path ? path : "/dev/stdin";
    if (!(options->needs & NEED_INLINED))
        *next++ = "--no-inline";
    if (options->symfs) {
        *next++ = "--symfs";
        *next++ = options->symfs;
    }
    if (options->kallsyms) {
        *next++ = "--kallsyms";
        *next++ = options->kallsyms;
    }
    if (pipe2(script->output, O_CLOEXEC) != 0)
        return fail(err, "cannot make a pipe: %s", strerror(errno));
    struct command command = {arguments, script->input, script->output[1], script->errors,
                              .without_variable = options->debuginfod ? NULL : "DEBUGINFOD_URLS"};
    bool started = process_start(&command, &script->child, err);
    close(script->output[1]);
    if (!started)
        close(script->output[0]);
    return started;
}

static bool fail_with_status(const struct script *script, int status, struct error *err)
{
    char complaint[COMPLAINT_BYTES];
    off_t end = lseek(script->errors, 0, SEEK_END);
    ssize_t size =
        pread(script->errors, complaint, sizeof complaint, MAX(end - (off_t)sizeof complaint, 0));
    for (ssize_t i = 0; i < size; i++)
        if (complaint[i] == '\n')
            complaint[i] = ' ';
    struct span said = span_trim((struct span){complaint, (size_t)MAX(size, 0)});
    struct buffer how = {0};
    process_describe_status(status, &how);
    error_set(err, "it %s%s%.*s", buffer_text(&how), said.size ? ": " : "", SPAN_ARGS(said));
    buffer_release(&how);
    return false;
}

static bool read_output(const struct script *script, const struct reading *reading,
                        struct error *err)
{
    atomic_uint_fast64_t text_bytes = 0; /* progress is measured in the recording's own bytes */
    struct reading of_text = *reading;
    of_text.in = byte_stream_new(script->output[0], &text_bytes, err);
    bool ok = of_text.in && perf_script_read(&of_text, err);
    byte_stream_free(of_text.in);

    int status = process_wait(script->child);
    bool we_hung_up = !ok && WIFSIGNALED(status) && WTERMSIG(status) == SIGPIPE;
    return status && !we_hung_up ? fail_with_status(script, status, err) : ok;
}

bool fallback_read(struct reading *reading, const char *obstacle, const char *path,
                   struct span taken, struct error *err)
{
    struct script script = {.errors = spool_open(err), .input = -1};
    if (script.errors >= 0)
        script.input = path ? spool_open(err) : spool_stream(taken, reading->in, err);
    bool ok = script.input >= 0 && start(&script, reading->options, path, err) &&
              read_output(&script, reading, err);
    if (script.input >= 0)
        close(script.input);
    if (script.errors >= 0)
        close(script.errors);
    if (!ok)
        return fail_in(err, "it has %s, which only `perf script` can read", obstacle);
    notes_add(&reading->input->notes, "note: %s has %s, so it was read through `perf script`",
              reading->input->path, obstacle);
    return true;
}
