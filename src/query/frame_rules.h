/* query/frame_rules.h: what a query says of each distinct frame.
 * Names and patterns are worked out once for each; stacks then need only its marks. */
#ifndef QUERY_FRAME_RULES_H
#define QUERY_FRAME_RULES_H

#include "query/language.h"
#include "query/spelling.h"
#include "query/view.h"

typedef ARRAY(struct pattern *) pattern_list;

struct frame_rules {
    const struct query *query;
    struct renamer *renamer;
    struct speller *speller;
    pattern_list counted, excludes, skips, onlys; /* counted: the symbols, then the budgets */
    struct span wanted_file;                      /* where the symbol is file:function */

    ARRAY(bool) counted_matches; /* counted.count for each of the profile's frames */
    unsigned all_marks;
    struct language_finder *languages; /* under --no-runtime */
};

/* Compiles the patterns. Release the rules whether or not this succeeds. */
bool frame_rules_init(struct frame_rules *rules, const struct query *query, struct error *err);
void frame_rules_release(struct frame_rules *rules);

/* Names and marks the profile's frames in the view. */
bool frame_rules_apply(struct frame_rules *rules, struct view *view, struct error *err);

#endif
