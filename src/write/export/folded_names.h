/* write/export/folded_names.h: stacks as text, outermost;...;innermost, from names escaped once
 * each. */
#ifndef WRITE_EXPORT_FOLDED_NAMES_H
#define WRITE_EXPORT_FOLDED_NAMES_H

#include "base/buffer.h"
#include "write/write.h"

/* All zeros is empty. */
struct folded_names {
    ARRAY(struct span) names; /* by function, each followed by its semicolon */
    struct arena arena;
};

/* Catches up with the view's functions. */
void folded_names_update(struct folded_names *folded, const struct result *result);
void folded_names_release(struct folded_names *folded);

/* Innermost first under --reverse. */
void append_folded_stack(struct buffer *out, const struct folded_names *folded,
                         const struct result *result, const struct stack *stack);

#endif
