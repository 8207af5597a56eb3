/* write/page/page.h: what the `svg` and `html` formats share.
 *
 * Each is one file that holds the profile as JSON, and scripts that draw it. The whole tree goes
 * in where it fits, so that every figure a script works out is exact. Where it does not, the
 * lightest nodes are merged and the scripts say so; each function's own costs are exact always. */
#ifndef WRITE_PAGE_PAGE_H
#define WRITE_PAGE_PAGE_H

#include "analyze/full_tree.h"
#include "base/buffer.h"
#include "write/write.h"

struct page {
    const struct view *view;
    const struct write_options *options;
    struct full_tree tree;
    struct buffer title, summary; /* plain text, for the heading */

    /* Weights are written as multiples of `quantum`, which count `unit`. */
    uint64_t quantum;
    const char *unit;
    double percent_after, percent_before; /* of a weight of 1 */
};

void page_init(struct page *page, const struct result *result, const char *plain_title);
void page_release(struct page *page);

/* What sets a frame's width: the sum of both sides, so that code which only one has is seen. */
static inline double page_size_of(const struct page *page, struct sides total)
{
    return (double)total.after * page->percent_after + (double)total.before * page->percent_before;
}

/* Whether a node at `depth` is within --max-depth, and has at least `min_percent` on some side. */
static inline bool page_keeps(const struct page *page, struct sides total, size_t depth,
                              double min_percent)
{
    return (!page->options->max_depth || depth <= page->options->max_depth) &&
           (min_percent <= 0 || view_percent(page->view, total.after) >= min_percent ||
            view_baseline_percent(page->view, total.before) >= min_percent);
}

/* Users' text as valid UTF-8 without controls. What is longer than `most_bytes` is cut, and ends in
 * an ellipsis and a hash that keeps it distinct; the result says whether it was. */
bool append_readable(struct buffer *out, const char *text, size_t most_bytes);

/* Readable text, made safe between the tags of XML or HTML. */
void escape_markup(struct buffer *out, struct span text);

/* The script element that holds the profile, as profile.js reads it. */
void page_append_data(struct buffer *out, const struct page *page);

/* The styles and scripts of the flame graph, which both formats have. Each ends in NULL. */
extern const unsigned char *const flame_styles[];
extern const unsigned char *const flame_scripts[];

void append_assets(struct buffer *out, const unsigned char *const *assets);

#endif
