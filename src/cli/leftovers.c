#include "cli/leftovers.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

#include "base/escape.h"
#include "cli/options.h"

static _Atomic(const char *) files[MOST_OUTPUTS];
static size_t file_count;
static _Atomic(const struct recording *) recorded;
static struct buffer farewell;

void leftover_add_file(const char *path)
{
    files[file_count++] = path;
}

void leftover_add_recording(const struct recording *recording)
{
    if (!recording->directory.size)
        return;
    buffer_add(&farewell, PROGRAM ": the recording is kept; read it with -i ");
    escape_controls(&farewell, buffer_span(&recording->path), true);
    buffer_add(&farewell, "\n");
    recorded = recording;
}

/* With calls that are safe in a signal handler. */
static void empty_directory(const char *path)
{
    int directory = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    _Alignas(struct dirent64) char entries[4096];
    for (ssize_t size; (size = getdents64(directory, entries, sizeof entries)) > 0;) {
        for (ssize_t at = 0; at < size;) {
            const struct dirent64 *entry = (const struct dirent64 *)(entries + at);
            unlinkat(directory, entry->d_name, 0);
            at += entry->d_reclen;
        }
    }
    close(directory);
}

void leftovers_end(bool keeps_recording)
{
    for (size_t i = 0; i < MOST_OUTPUTS; i++) {
        const char *path = atomic_exchange(&files[i], NULL);
        if (path)
            unlink(path);
    }
    const struct recording *recording = atomic_exchange(&recorded, NULL);
    if (!recording)
        return;
    keeps_recording &= access(recording->path.data, F_OK) == 0;
    if (!keeps_recording)
        empty_directory(recording->directory.data);
    if (rmdir(recording->directory.data) != 0 && keeps_recording)
        (void)!write(STDERR_FILENO, farewell.data, farewell.size);
}

/* Whoever closes a pipe has seen enough of the result. */
static void end_by_signal(int number)
{
    leftovers_end(number != SIGPIPE);
    raise(number);
}

void leftovers_watch_signals(void)
{
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        /* What nohup ignores stays ignored; but `| head` must end us quietly under any parent. */
        struct sigaction before,
            action = {.sa_handler = end_by_signal, .sa_flags = (int)SA_RESETHAND};
        sigaction(endings[i], NULL, &before);
        if (before.sa_handler != SIG_IGN || endings[i] == SIGPIPE)
            sigaction(endings[i], &action, NULL);
    }
}
