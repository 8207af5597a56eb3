/* base/escape.h: users' text, made safe for each place that it goes. */
#ifndef BASE_ESCAPE_H
#define BASE_ESCAPE_H

#include "base/buffer.h"

/* Control characters become \xNN, since any text may end up on a terminal. With `strict`, so do
 * tabs and bytes that are not UTF-8. */
void escape_controls(struct buffer *out, struct span text, bool strict);

/* As escape_controls, for a name among others that semicolons separate: its own become colons. */
void escape_folded(struct buffer *out, struct span name, bool strict);

/* A JSON string with its quotes. Bytes that are not UTF-8 become U+FFFD. <, > and & are escaped
 * too, so that the string is as safe inside a script element or a CDATA section. */
void escape_json(struct buffer *out, struct span text);

/* A CSV cell. One that a spreadsheet would run as a formula gets a leading apostrophe. */
void escape_csv(struct buffer *out, struct span text);

/* Users' text as valid UTF-8 without controls. What is longer than `most_bytes` is cut, and ends in
 * an ellipsis and a hash that keeps it distinct; the result says whether it was. */
bool append_readable(struct buffer *out, const char *text, size_t most_bytes);

/* The start of a name, for a message. */
void append_brief(struct buffer *out, const char *name);

/* Decimal digits, more quickly than printf. */
void append_number(struct buffer *out, uint64_t number);

/* `number` divided by 10 to the `decimals`, exactly. */
void append_decimal(struct buffer *out, uint64_t number, size_t decimals);

#endif
