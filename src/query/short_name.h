/* query/short_name.h: a function's name without its return type, argument list and template
 * arguments. */
#ifndef QUERY_SHORT_NAME_H
#define QUERY_SHORT_NAME_H

#include "base/buffer.h"

/* Shortens in place. Brackets that are part of a name stay: operator<<, (anonymous namespace),
 * Go's (*T).Method, Java's <init>, Rust's <T as Trait>::method. */
void shorten_name(struct buffer *name);

/* Rules as for --rewrite, which take out what tells one compilation of a function from another: a
 * clone's suffix and a JIT's tier. */
extern const char *const variant_rewrites[];
extern const size_t variant_rewrite_count;

#endif
