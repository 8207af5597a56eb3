/* analyze/frameless.h: the root of a caller tree that may lack its nearest caller.
 * Text has no machine code to ask, so this goes by what the function is and how its stacks end. */
#ifndef ANALYZE_FRAMELESS_H
#define ANALYZE_FRAMELESS_H

#include "query/view.h"

/* The name of the heaviest root, if it is likely to have no frame and some input could not be
 * repaired; or NULL. Without a symbol, the roots are the innermost functions. */
const char *find_frameless_root(const struct view *view);

#endif
