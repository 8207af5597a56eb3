/* write/export/folded_names.h: stacks as text, outermost;...;innermost, from names escaped once
 * each. */
#ifndef WRITE_EXPORT_FOLDED_NAMES_H
#define WRITE_EXPORT_FOLDED_NAMES_H

#include "write/write.h"

struct folded_names {
    const struct view *view;
    struct span *names; /* by function, each followed by its semicolon */
    struct arena arena;
};

struct folded_names folded_names_of(const struct view *view, const struct terminal *terminal);
void folded_names_release(struct folded_names *folded);

/* Innermost first under --reverse. */
void append_folded_stack(struct buffer *out, const struct folded_names *folded,
                         const struct stack *stack);

#endif
