/* write/text/figures.h: the columns of figures that stand before an entry's name. */
#ifndef WRITE_TEXT_FIGURES_H
#define WRITE_TEXT_FIGURES_H

#include "write/text/text.h"

/* `parts` is SHOWS_TOTAL, with or without SHOWS_SELF. Each event has those, or with a baseline each
 * part has before, after and the change. The heading ends with `last`, and its line. */
void text_figures_heading(struct text *text, unsigned parts, const char *last);
void text_figures(struct text *text, const struct section *section, unsigned parts,
                  const struct cost *costs);

/* A weight in its unit, in a column of fixed width. */
void text_amount(struct text *text, const struct column *column, uint64_t weight);

#endif
