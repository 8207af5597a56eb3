#include "cli/messages.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/escape.h"
#include "cli/options.h"
#include "read/io/paths.h"

#define ERASE_LINE "\r\033[K"
#define LOG_TAIL_BYTES 8192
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

void message_print_log(const char *path)
{
    char tail[LOG_TAIL_BYTES];
    FILE *file = fopen(path, "re");
    if (!file)
        return;
    bool is_cut = fseek(file, -(long)sizeof tail, SEEK_END) == 0;
    struct span rest = {tail, fread(tail, 1, sizeof tail, file)};
    fclose(file);
    struct buffer lines = {0};
    for (buffer_add(&lines, is_cut ? "..." : ""); rest.size; buffer_add(&lines, "\n"))
        escape_controls(&lines, span_split(&rest, '\n'), false);
    fputs(buffer_text(&lines), stderr);
    buffer_release(&lines);
}

static bool shows_progress(void)
{
    return isatty(STDERR_FILENO) && !span_is(span_of(getenv("TERM")), "dumb");
}

/* The terminal is told not to wrap it, so that it can be erased. */
void message_show_progress(const char *text)
{
    if (!shows_progress())
        return;
    struct buffer line = {0};
    escape_controls(&line, span_of(text), true);
    fprintf(stderr, text ? ERASE_LINE "\033[?7l" PROGRAM ": %s\033[?7h" : ERASE_LINE "%s",
            buffer_text(&line));
    buffer_release(&line);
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
    if (!shows_progress())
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
