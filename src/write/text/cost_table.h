/* write/text/cost_table.h: the rows of self and total cost that several reports share. */
#ifndef WRITE_TEXT_COST_TABLE_H
#define WRITE_TEXT_COST_TABLE_H

#include "report/source_text.h"
#include "write/data/data.h"
#include "write/text/text.h"

/* How many of `count` rows to print: unasked, a screenful on a terminal and all in a pipe. */
size_t text_row_count(const struct result *result, size_t count);

/* The headings of text_cost's columns, then `last`. */
void text_cost_heading(struct text *text, const struct view *view, const char *last);

/* Self and total as shares of `whole`, and as seconds for a clock. */
void text_cost(struct text *text, const struct view *view, const struct cost *cost, uint64_t whole);

/* One weight in the same way. */
void text_weight(struct text *text, const struct view *view, enum style style, uint64_t weight,
                 uint64_t whole);

/* "weave.c:108  total += reed[i];" */
void text_site(struct text *text, struct source_files *sources, const char *file, uint32_t line);

/* A whole row: the cost, the function and the site. */
void text_line_row(struct text *text, const struct view *view, struct source_files *sources,
                   const struct cost *line, uint64_t whole);

/* Says so if rows were left out unasked. */
void text_rows_left(struct text *text, const struct result *result, size_t shown, size_t count);

/* A row's name and weights; with `sources`, also its file, line and source text. */
void data_cost(struct data *data, struct source_files *sources, const struct cost *cost,
               uint64_t whole);

/* The list "lines". */
void data_lines(struct data *data, const struct result *result, const cost_list *lines,
                uint64_t whole);

#endif
