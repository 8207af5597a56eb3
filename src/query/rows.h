/* query/rows.h: the rows that a query keeps, with their weights, and what those add up to. */
#ifndef QUERY_ROWS_H
#define QUERY_ROWS_H

#include "query/derive.h"
#include "query/frame_rules.h"

/* Completes the view: its rows and timed samples, its columns' amounts, and its symbols' counts. */
void rows_select(struct view *view, const struct frame_rules *rules,
                 const struct derived_stacks *derived);

#endif
