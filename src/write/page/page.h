/* write/page/page.h: what the `svg` and `html` formats share.
 *
 * Each is one file that holds the profile as JSON, and scripts that draw it. The whole tree goes
 * in where it fits, so that every figure a script works out is exact. Where it does not, the
 * lightest nodes are merged and the scripts say so; each function's own costs are exact always. */
#ifndef WRITE_PAGE_PAGE_H
#define WRITE_PAGE_PAGE_H

#include "report/flame.h"
#include "write/write.h"

/* The flame graph's measures, in pixels but for the last. The scripts get them with the profile. */
#define FLAME_MEASURES(X)                                                                          \
    X(ROW_HEIGHT, 18)                                                                              \
    X(LABEL_BASELINE, 13)                                                                          \
    X(LABEL_PADDING, 3)                                                                            \
    X(CHARACTER_WIDTH, 6.7)                                                                        \
    X(FRAME_GAP, 0.5)                                                                              \
    X(LEAST_FRAME_WIDTH, 1.5)                                                                      \
    X(LEAST_LABEL_CHARACTERS, 3)

#define PAGE_COLUMNS 2 /* at most: one event, and its baseline */

struct page {
    const struct report *report;
    const struct view *view;
    const struct flame *flame;
    struct buffer title, summary; /* plain text, for the heading */
};

void page_init(struct page *page, const struct report *report, const char *plain_title);
void page_release(struct page *page);

/* The node after this one and all below it. */
static inline size_t node_end(const struct page *page, size_t node)
{
    return node + page->flame->tree.nodes.items[node].size;
}

static inline function_id node_function(const struct page *page, size_t node)
{
    return page->flame->tree.nodes.items[node].function;
}

/* Of a node's callees, all but those that the caller then takes out. */
static inline void start_rest(const struct page *page, size_t node, struct cost *rest)
{
    const struct cost *costs = flame_costs(page->report, node);
    for (size_t i = 0; i < page->view->columns.count; i++)
        rest[i].self = rest[i].total = costs[i].total - costs[i].self;
}

static inline void take_from_rest(const struct page *page, size_t child, struct cost *rest)
{
    for (size_t i = 0; i < page->view->columns.count; i++)
        rest[i].self = rest[i].total -= flame_costs(page->report, child)[i].total;
}

/* Readable text, made safe between the tags of XML or HTML. */
void escape_markup(struct buffer *out, struct span text);

/* The script element that holds the profile, as profile.js reads it. */
void page_append_data(struct buffer *out, const struct page *page);

/* The styles and scripts of the flame graph, which both formats have. Each ends in NULL. */
extern const unsigned char *const flame_styles[];
extern const unsigned char *const flame_scripts[];

void append_assets(struct buffer *out, const unsigned char *const *assets);

#endif
