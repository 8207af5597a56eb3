/* query/rename.h: the name under which a frame is shown. */
#ifndef QUERY_RENAME_H
#define QUERY_RENAME_H

#include "profile/sample.h"

enum granularity { BY_FUNCTION, BY_LINE, BY_FILE, BY_DSO };

struct rename_options {
    enum granularity granularity;
    string_list rewrites; /* each "REGEX=>TEXT" */
    bool short_names;
    bool compares_runs; /* drop what varies from run to run */
};

struct renamer;

/* The options must outlive it. */
struct renamer *renamer_new(const struct rename_options *options, struct error *err);
void renamer_free(struct renamer *renamer);

/* *name lasts until the next call, and may be empty. */
bool renamer_apply(struct renamer *renamer, const struct frame *frame, struct span *name,
                   struct error *err);

#endif
