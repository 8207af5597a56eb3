/* write/escape.h: users' text, made safe for each place that it goes. */
#ifndef WRITE_ESCAPE_H
#define WRITE_ESCAPE_H

#include "base/buffer.h"

/* Control characters become \xNN, since any text may end up on a terminal. With `strict`, so do
 * tabs and bytes that are not UTF-8. */
void escape_controls(struct buffer *out, struct span text, bool strict);

/* As escape_controls, for a name among others that semicolons separate: its own become colons. */
void append_folded_name(struct buffer *out, struct span name, bool strict);

/* A JSON string with its quotes. Bytes that are not UTF-8 become U+FFFD. <, > and & are escaped
 * too, so that the string is as safe inside a script element or a CDATA section. */
void escape_json(struct buffer *out, struct span text);

/* A CSV cell. One that a spreadsheet would run as a formula gets a leading apostrophe. */
void escape_csv(struct buffer *out, struct span text);

/* Decimal digits, more quickly than printf. */
void append_number(struct buffer *out, uint64_t number);

/* `number` divided by 10 to the `decimals`, exactly. */
void append_decimal(struct buffer *out, uint64_t number, size_t decimals);

#endif
