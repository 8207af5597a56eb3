#include "cli/messages.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/escape.h"
#include "cli/options.h"
#include "read/io/paths.h"

#define ERASE_LINE "\r\033[K"
#define UPDATE_NS 200000000

struct progress {
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t stopped;
    bool is_stopped;
    const atomic_uint_fast64_t *bytes_read;
    uint64_t total_bytes; /* 0 if not known */
};

void message_print(const char *text)
{
    struct buffer line = {0};
    escape_controls(&line, span_of(text), true);
    fprintf(stderr, PROGRAM ": %s\n", buffer_text(&line));
    buffer_release(&line);
}

void message_print_notes(const struct notes *notes, size_t *printed)
{
    while (*printed < notes->lines.count)
        message_print(notes->lines.items[(*printed)++]);
}

static void *show_progress(void *context)
{
    struct progress *progress = context;
    struct timespec due;
    clock_gettime(CLOCK_REALTIME, &due);
    due.tv_sec++;
    bool is_shown = false;
    pthread_mutex_lock(&progress->lock);
    while (!progress->is_stopped) {
        if (pthread_cond_timedwait(&progress->stopped, &progress->lock, &due) != ETIMEDOUT)
            continue;
        uint64_t bytes = *progress->bytes_read;
        fprintf(stderr, ERASE_LINE PROGRAM ": %.1f MB read", (double)bytes / 1e6);
        if (bytes <= progress->total_bytes && progress->total_bytes)
            fprintf(stderr, " (%.0f%%)", percent_of(bytes, progress->total_bytes));
        is_shown = true;
        due.tv_sec += (due.tv_nsec + UPDATE_NS) / NS_PER_SECOND;
        due.tv_nsec = (due.tv_nsec + UPDATE_NS) % NS_PER_SECOND;
    }
    pthread_mutex_unlock(&progress->lock);
    if (is_shown)
        fputs(ERASE_LINE, stderr);
    return NULL;
}

static uint64_t total_bytes(const string_list *paths, size_t first)
{
    uint64_t total = 0;
    for (size_t i = first; i < paths->count; i++) {
        struct stat status;
        if (path_status(paths->items[i], &status) != 0 || !S_ISREG(status.st_mode))
            return 0;
        total += (uint64_t)status.st_size;
    }
    return total;
}

struct progress *progress_start(const string_list *paths, size_t first,
                                const atomic_uint_fast64_t *bytes_read)
{
    if (!isatty(STDERR_FILENO) || span_is(span_of(getenv("TERM")), "dumb"))
        return NULL;
    struct progress *progress = NEW(struct progress, 1);
    *progress = (struct progress){.lock = PTHREAD_MUTEX_INITIALIZER,
                                  .stopped = PTHREAD_COND_INITIALIZER,
                                  .bytes_read = bytes_read,
                                  .total_bytes = total_bytes(paths, first)};
    if (pthread_create(&progress->thread, NULL, show_progress, progress) == 0)
        return progress;
    free(progress);
    return NULL;
}

void progress_stop(struct progress *progress)
{
    if (!progress)
        return;
    pthread_mutex_lock(&progress->lock);
    progress->is_stopped = true;
    pthread_cond_signal(&progress->stopped);
    pthread_mutex_unlock(&progress->lock);
    pthread_join(progress->thread, NULL);
    free(progress);
}
