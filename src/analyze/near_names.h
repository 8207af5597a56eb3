/* analyze/near_names.h: the functions that a symbol which matched nothing may have meant. */
#ifndef ANALYZE_NEAR_NAMES_H
#define ANALYZE_NEAR_NAMES_H

#include "query/view.h"

#define MOST_NEAR_NAMES 3

/* Fills `names`, nearest first, and returns how many there are. */
size_t near_names(const struct view *view, const char *symbol, const char *names[MOST_NEAR_NAMES]);

#endif
