/* query/rename.h: the name under which a frame is shown. */
#ifndef QUERY_RENAME_H
#define QUERY_RENAME_H

#include "profile/sample.h"

enum granularity { BY_FUNCTION, BY_LINE, BY_FILE, BY_DSO };

struct rename_options {
    enum granularity granularity;
    string_list rewrites; /* each "REGEX=>TEXT" */
    bool short_names, full_names;
    bool drops_tiers;    /* of a JIT compiler */
    bool splits_unnamed; /* the functions of a stripped binary are told apart by their addresses */
};

struct renamer;

/* The options must outlive it. To compare runs, it drops what varies from one to the next. */
struct renamer *renamer_new(const struct rename_options *options, bool compares_runs,
                            struct error *err);
void renamer_free(struct renamer *renamer);

/* Gives the name before the rewrites, and after them with a NUL. Both last until the next call, and
 * may be empty. */
bool renamer_apply(struct renamer *renamer, const struct frame *frame, struct span *before,
                   struct span *name, struct error *err);

#endif
