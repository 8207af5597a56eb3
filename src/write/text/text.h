/* write/text/text.h: lines of a text report, with colour and shortened names on a terminal. */
#ifndef WRITE_TEXT_TEXT_H
#define WRITE_TEXT_TEXT_H

#include "write/write.h"

enum style { STYLE_PLAIN, STYLE_DIM, STYLE_BOLD, STYLE_RED, STYLE_YELLOW, STYLE_GREEN, STYLE_CYAN };

/* Start one with text_on, and end it with text_end. */
struct text {
    const struct document *document;
    const struct view *view;
    struct buffer scratch;
    size_t column;
};

/* It opens with what the weights are of, where that must be said. */
struct text text_on(const struct document *document);
void text_end(struct text *text);

/* The program's own words. */
void text_printf(struct text *text, enum style style, const char *format, ...) PRINTF_LIKE(3);

/* Users' text. On a terminal it loses its arguments and then its middle to fit the line, less
 * `spare_columns`. */
void text_name(struct text *text, enum style style, const char *name, size_t spare_columns);

/* The same for a line of source code, which keeps its parentheses. */
void text_source(struct text *text, const char *source);

void text_newline(struct text *text);

/* One column, as high as a share from 0 to 1 but never empty. */
const char *text_bar(double height);

/* The usual look of a share, and of a function. */
enum style style_of_percent(double percent);
enum style style_of_entry(const struct entry *entry);

/* With one symbol, the line that says how many samples it matches, and an empty one. */
void text_symbol_heading(struct text *text);

/* Says so if rows were left out unasked. */
void text_rows_left(struct text *text, size_t shown, size_t count);

#endif
