/* query/pattern.h: a SYMBOL or a rewrite rule, compiled by PCRE2. Not safe for concurrent use. */
#ifndef QUERY_PATTERN_H
#define QUERY_PATTERN_H

#include "base/buffer.h"

struct pattern_style {
    bool is_regex, ignores_case;
};

struct pattern;

/* `text` must outlive the pattern. */
struct pattern *pattern_new(struct span text, struct pattern_style style, struct error *err);
void pattern_free(struct pattern *pattern);

/* Sets *matched if the pattern matches anywhere in `name`, and otherwise leaves it. A substring
 * that ends in "(" also matches at the end of a name that has no argument list.
 * Fails where PCRE2 gives up. */
bool pattern_match(struct pattern *pattern, const char *name, bool *matched, struct error *err);

/* Replaces every match in *name; $1 in `replacement` is the first group. */
bool pattern_replace(struct pattern *pattern, struct span replacement, struct buffer *name,
                     struct error *err);

#endif
