/* write/text/text.h: lines of a text report, with colour and shortened names on a terminal. */
#ifndef WRITE_TEXT_TEXT_H
#define WRITE_TEXT_TEXT_H

#include "base/buffer.h"
#include "write/write.h"

enum style { STYLE_PLAIN, STYLE_DIM, STYLE_BOLD, STYLE_RED, STYLE_YELLOW, STYLE_GREEN, STYLE_CYAN };

/* Start one with text_on, and end it with text_end. */
struct text {
    FILE *out;
    const struct terminal *terminal;
    struct buffer line, scratch;
    size_t column;
};

struct text text_on(FILE *out, const struct result *result);
void text_end(struct text *text);

/* The program's own words. */
void text_printf(struct text *text, enum style style, const char *format, ...) PRINTF_LIKE(3);

/* Users' text. On a terminal it loses its arguments and then its middle to fit the line, less
 * `spare_columns`. */
void text_name(struct text *text, enum style style, const char *name, size_t spare_columns);

/* The same for a line of source code, which keeps its parentheses. */
void text_source(struct text *text, const char *source);

void text_newline(struct text *text);

/* The usual look of a share, and of a function. */
enum style style_of_percent(double percent);
enum style style_of_function(const struct view *view, function_id function);

/* With one symbol, the line that says how many samples it matches, and an empty one. */
void text_symbol_heading(struct text *text, const struct view *view);

#endif
