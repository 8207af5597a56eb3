#include "base/notes.h"

#include "base/buffer.h"

void notes_add(struct notes *notes, const char *format, ...)
{
    struct buffer line = {0};
    va_list args;
    va_start(args, format);
    buffer_vprintf(&line, format, args);
    va_end(args);

    bool added;
    const char *text = buffer_text(&line);
    const char *kept = interner_put(&notes->seen, text, line.size, &added)->key;
    if (added)
        ARRAY_PUSH(notes->lines, kept);
    buffer_release(&line);
}

const char *notes_next_warning(const struct notes *notes, size_t *next)
{
    while (*next < notes->lines.count) {
        struct span line = span_of(notes->lines.items[(*next)++]);
        if (span_drop_prefix(&line, "warning: "))
            return line.data;
    }
    return NULL;
}

void notes_release(struct notes *notes)
{
    free(notes->lines.items);
    interner_release(&notes->seen);
    *notes = (struct notes){0};
}
