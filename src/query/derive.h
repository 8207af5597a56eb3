/* query/derive.h: what a query makes of each stack: cut, with frames dropped, and collapsed. */
#ifndef QUERY_DERIVE_H
#define QUERY_DERIVE_H

#include "query/view.h"

/* Both are by the profile's stack id, and NULL where the query leaves every stack as it is. */
struct derived_stacks {
    struct stack *stacks; /* the view's, with room for one more for each row under --by */
    mark_set *marks;      /* of all the frames that each had; free it */
};

/* The view has its frames' marks, which together are `all_marks`. A stack that is excluded or not
 * picked gets a depth of 0. */
struct derived_stacks stacks_derive(struct view *view, unsigned all_marks);

#endif
