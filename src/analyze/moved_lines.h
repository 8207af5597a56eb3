/* analyze/moved_lines.h: matches the lines of a baseline to those after a change.
 * An edit moves every function below it, and another checkout has its files in another directory.
 */
#ifndef ANALYZE_MOVED_LINES_H
#define ANALYZE_MOVED_LINES_H

#include "analyze/costs.h"

/* Moves each function's earlier costs by the one distance at which they best cover its later ones.
 * The list is left in no order. */
void match_moved_lines(const struct view *view, site_list *lines, struct arena *arena);

#endif
