/* query/columns.h: which event of each input a query means, and so the view's columns. */
#ifndef QUERY_COLUMNS_H
#define QUERY_COLUMNS_H

#include "query/view.h"

/* Sets the view's columns, all but their amounts, and column_of. */
bool columns_choose(struct view *view, struct error *err);

#endif
