/* query/stable_name.h: takes out of a name what varies between runs or builds of the same code. */
#ifndef QUERY_STABLE_NAME_H
#define QUERY_STABLE_NAME_H

#include <stddef.h>

/* Rules as for --rewrite, to be applied in order. */
extern const char *const stable_name_rewrites[];
extern const size_t stable_name_rewrite_count;

/* The same for the mark of a JIT compiler's tier; they come first. */
extern const char *const tier_rewrites[];
extern const size_t tier_rewrite_count;

/* The same for the suffix of a function that the compiler has cloned; they come first too. */
extern const char *const clone_rewrites[];
extern const size_t clone_rewrite_count;

#endif
