#include "record/runtimes.h"

#include <errno.h>
#include <glob.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

#include "base/buffer.h"

static const struct {
    const char *name, *value;
    bool is_list;     /* of options, to which ours are added */
    bool writes_here; /* and where it cannot, V8 writes its log to the standard output instead */
} switches[] = {
    {"PYTHONPERFSUPPORT", "1"},
    /* A jitdump has times. The map takes over where a signal has cut it short. */
    {"NODE_OPTIONS", "--perf-prof --perf-basic-prof --interpreted-frames-native-stack", true, true},
    {"JAVA_TOOL_OPTIONS",
     "-XX:+IgnoreUnrecognizedVMOptions -XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit "
     "-XX:+PreserveFramePointer",
     true},
};

static time_t switched_on_at;

void runtimes_switch_on(void)
{
    struct buffer value = {0};
    for (size_t i = 0; i < COUNT_OF(switches); i++, value.size = 0) {
        if (switches[i].writes_here && access(".", W_OK) != 0)
            continue;
        const char *own = getenv(switches[i].name);
        buffer_printf(&value, "%s%s%s", switches[i].value, own ? " " : "", own ? own : "");
        if (setenv(switches[i].name, buffer_text(&value), switches[i].is_list) != 0)
            memory_exhausted();
    }
    buffer_release(&value);
    switched_on_at = time(NULL);
}

/* An older file of that name is another process's, which had the same id. */
static bool is_fresh(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 && S_ISREG(status.st_mode) &&
           status.st_mtime >= switched_on_at;
}

void runtimes_add_note(const struct input *input, bool is_saved, struct notes *notes)
{
    bool has_files = false;
    for (size_t i = 0; i < input->jit_files.count; i++) {
        const char *path = input->jit_files.items[i].path;
        if (!is_fresh(path))
            continue;
        if (is_saved && !has_files)
            notes_add(notes,
                      "note: the saved recording needs the runtime's files, such as %s; a profile "
                      "from -o NAME.pb.gz does not",
                      path);
        has_files = true;
    }
    struct buffer text = {0};
    for (size_t i = 0; i < COUNT_OF(switches); i++)
        buffer_printf(&text, "%s%s",
                      !i                           ? ""
                      : i + 1 < COUNT_OF(switches) ? ", "
                                                   : " and ",
                      switches[i].name);
    if (has_files)
        notes_add(notes, "note: %s were set, to switch on the runtimes' perf support",
                  buffer_text(&text));
    buffer_release(&text);
}

/* Beside its jitdump, V8 leaves a log for each isolate: isolate-0x5f2a40-4242-v8.log. */
static void remove_logs(const struct jit_file *dump)
{
    struct buffer pattern = {0};
    for (const char *at = dump->path; at < span_basename(span_of(dump->path)).data; at++)
        buffer_printf(&pattern, "%s%c", strchr("*?[\\", *at) ? "\\" : "", *at);
    buffer_printf(&pattern, "isolate-*-%d-v8.log", dump->pid);
    glob_t logs = {0};
    glob(buffer_text(&pattern), 0, NULL, &logs);
    for (size_t i = 0; i < logs.gl_pathc; i++)
        if (is_fresh(logs.gl_pathv[i]))
            unlink(logs.gl_pathv[i]);
    globfree(&logs);
    buffer_release(&pattern);
}

void runtimes_clean_up(const struct input *input, bool keeps_names)
{
    for (size_t i = 0; i < input->jit_files.count; i++) {
        const struct jit_file *file = &input->jit_files.items[i];
        bool has_ended = file->pid > 0 && kill(file->pid, 0) != 0 && errno == ESRCH;
        if (!has_ended || !is_fresh(file->path))
            continue;
        remove_logs(file);
        if (!keeps_names)
            unlink(file->path);
    }
}
