/* write/text/change_text.h: the lines that `compare` and `history` share. */
#ifndef WRITE_TEXT_CHANGE_TEXT_H
#define WRITE_TEXT_CHANGE_TEXT_H

#include "write/text/compare_words.h"
#include "write/text/text.h"

#define DETAIL_INDENT 6

void text_line(struct text *text, enum style style, const char *line);

/* The first line: the verdict's word, its reason, and the symbol that it is about. */
void text_verdict(struct text *text, const char *reason);

/* A change's before, after and growth, under these headings. */
#define CHANGE_HEADINGS "     before       after   growth"
void text_change_figures(struct text *text, const struct change *change, enum style style);

/* The lines below a change: its file and line, path and chain. */
void text_change_details(struct text *text, const struct change *change);

/* What growth the runs would have shown. */
void text_sensitivities(struct text *text, const struct comparison *comparison);

#endif
