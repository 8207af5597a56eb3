/* query/groups.h: the frames that --by puts above the stacks. */
#ifndef QUERY_GROUPS_H
#define QUERY_GROUPS_H

#include "query/view.h"

/* Adds them to the view, and returns the one for each context. The caller frees that. */
frame_id *groups_add(struct view *view);

#endif
