/* query/stable_name.h: takes out of a name what varies between runs or builds of the same code. */
#ifndef QUERY_STABLE_NAME_H
#define QUERY_STABLE_NAME_H

#include <stddef.h>

/* Rules as for --rewrite, to be applied in order, after variant_rewrites. */
extern const char *const stable_name_rewrites[];
extern const size_t stable_name_rewrite_count;

#endif
