/* write/amounts.h: weights in their unit, as people read them. */
#ifndef WRITE_AMOUNTS_H
#define WRITE_AMOUNTS_H

#include "base/buffer.h"
#include "query/view.h"

#define AMOUNT_COLUMNS 9 /* enough for nearly any */

/* "seconds", "bytes" or "count"; NULL where a weight says no more than its share does. */
const char *amount_heading(const struct column *column);

/* "0.250s", "12.3 MiB", "4102" or "8.12G". */
void append_amount(struct buffer *out, const struct column *column, double weight);

/* "alloc_space, 12.3 MiB in 4102 samples", with users' text made readable. */
void append_event(struct buffer *out, const struct column *column);

#endif
