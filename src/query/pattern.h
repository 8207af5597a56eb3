/* query/pattern.h: a SYMBOL or a rewrite rule, compiled by PCRE2. Not safe for concurrent use. */
#ifndef QUERY_PATTERN_H
#define QUERY_PATTERN_H

#include "profile/profile.h"

struct pattern_style {
    bool is_regex, ignores_case;
};

struct pattern;

/* `text` must outlive the pattern. */
struct pattern *pattern_new(struct span text, struct pattern_style style, struct error *err);
void pattern_free(struct pattern *pattern);

/* Sets *matched if the pattern matches anywhere in `name`, which may be NULL, and otherwise leaves
 * it. A substring that ends in "(" also matches at the end of a name that has no argument list.
 * Fails where PCRE2 gives up. */
bool pattern_match(struct pattern *pattern, const char *name, bool *matched, struct error *err);

/* The same for a frame's name as shown, as read, or as recorded. An argument list that is not shown
 * counts only for a pattern with a parenthesis, or `Cart` would match all that takes one. */
bool pattern_match_frame(struct pattern *pattern, const struct frame *frame, const char *shown,
                         bool *matched, struct error *err);

/* Replaces every match in *name; $1 in `replacement` is the first group. */
bool pattern_replace(struct pattern *pattern, struct span replacement, struct buffer *name,
                     struct error *err);

#endif
