/* base/notes.h: one-line messages for the user, gathered for the cli stage to print.
 * All zeros is empty. A repeated line is kept once. Not safe for concurrent use. */
#ifndef BASE_NOTES_H
#define BASE_NOTES_H

#include "base/error.h"
#include "base/interner.h"
#include "base/memory.h"

struct notes {
    ARRAY(const char *) lines;
    struct interner seen;
};

/* By custom a line starts with "warning: " if a result may mislead, and otherwise "note: ". */
void notes_add(struct notes *notes, const char *format, ...) PRINTF_LIKE(2);

/* The next warning from line *next on, without that word; NULL after the last. */
const char *notes_next_warning(const struct notes *notes, size_t *next);

void notes_release(struct notes *notes);

#endif
