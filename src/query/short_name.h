/* query/short_name.h: a function's name without its return type, argument list and template
 * arguments. */
#ifndef QUERY_SHORT_NAME_H
#define QUERY_SHORT_NAME_H

#include "base/buffer.h"

/* Shortens in place. Brackets that are part of a name stay: operator<<, (anonymous namespace),
 * Go's (*T).Method, Java's <init>, Rust's <T as Trait>::method. */
void shorten_name(struct buffer *name);

#endif
