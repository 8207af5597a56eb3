/* query/frame_rules.h: what the options say of each distinct frame. */
#ifndef QUERY_FRAME_RULES_H
#define QUERY_FRAME_RULES_H

#include "query/derive.h"

enum mark {
    MARK_EXCLUDES = 1, /* its sample goes */
    MARK_COUNTED = 2,  /* it matches a symbol or a budget */
    MARK_PICKS = 4,    /* it matches the one symbol */
    MARK_DROPPED = 8,
    MARK_KERNEL = 16, /* with MARK_DROPPED, under --no-kernel */
};

typedef ARRAY(struct pattern *) pattern_list;

struct frame_rules {
    const struct select_options *options;
    struct view *view;
    struct renamer *renamer;
    pattern_list counted, excludes, skips, onlys; /* counted: the symbols, then the budgets */
    struct span wanted_file;                      /* where the symbol is file:function */
    struct interner function_index;

    /* By frame id. */
    ARRAY(uint8_t) marks;
    ARRAY(bool) counted_matches; /* counted.count for each frame */
    unsigned all_marks;
};

/* Release the rules whether or not this succeeds. */
bool frame_rules_init(struct frame_rules *rules, const struct select_options *options,
                      struct view *view, struct error *err);
void frame_rules_release(struct frame_rules *rules);

/* Names and marks the frames that the profile has gained, in the view too. */
bool frame_rules_update(struct frame_rules *rules, struct error *err);

/* Adds a frame that stands for no code, and that no rule touches. The rules must be up to date. */
frame_id frame_rules_add_own(struct frame_rules *rules, struct span name, uint32_t flags);

#endif
