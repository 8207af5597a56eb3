/* write/page/colors.h: which class of palette.css a frame gets.
 * A function's color depends on its kind and name alone, so it is the same in every picture. */
#ifndef WRITE_PAGE_COLORS_H
#define WRITE_PAGE_COLORS_H

#include "write/page/page.h"

/* A change counts for its size over the square root of the frame's, both in percent, as sampling
 * noise does: 1 point stands out in a frame of 1%, and not in one of 50%. Each step that it reaches
 * deepens the color. */
#define CHANGE_STEPS 0.25, 0.5, 1, 2

struct legend_entry {
    const char *color, *label;
};

/* Free `items`. */
typedef ARRAY(struct legend_entry) legend;

void append_function_color(struct buffer *out, const struct function *function);
void append_change_color(struct buffer *out, struct change_percents percents);

/* The colors that the page's flame graph uses. */
legend legend_of(const struct page *page);

#endif
