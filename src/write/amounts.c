#include "write/amounts.h"

#include <inttypes.h>

#include "base/escape.h"
#include "report/report.h"

#define MOST_EXACT_COUNT 999999999
#define EVENT_NAME_BYTES 200

static bool is_bytes(const struct column *column)
{
    return strcmp(column->weighing.unit, UNIT_BYTES) == 0;
}

const char *amount_heading(const struct column *column)
{
    return column->weighing.seconds_per_weight > 0 ? "seconds"
           : is_bytes(column)                      ? "bytes"
           : column_needs_naming(column)           ? "count"
                                                   : NULL;
}

static void append_scaled(struct buffer *out, double amount, double base, const char *suffix)
{
    const char *prefix = "KMGTPE";
    for (amount /= base; amount >= 1000 && prefix[1]; prefix++)
        amount /= base;
    buffer_printf(out, "%.*f%s%c%s", amount < 10 ? 2 : 1, amount, *suffix ? " " : "", *prefix,
                  suffix);
}

void append_amount(struct buffer *out, const struct column *column, double weight)
{
    if (column->weighing.seconds_per_weight > 0)
        buffer_printf(out, "%.3fs", weight * column->weighing.seconds_per_weight);
    else if (is_bytes(column) && weight >= 1024)
        append_scaled(out, weight, 1024, "iB");
    else if (weight > MOST_EXACT_COUNT)
        append_scaled(out, weight, 1000, "");
    else
        buffer_printf(out, "%.0f%s", weight, is_bytes(column) ? " B" : "");
}

void append_event(struct buffer *out, const struct column *column)
{
    const struct weighing *weighing = &column->weighing;
    append_readable(out, column->event, EVENT_NAME_BYTES);
    buffer_add(out, ", ");
    if (weighing->by_period) {
        append_amount(out, column, (double)column->all.weight);
        if (!weighing->seconds_per_weight && !is_bytes(column)) {
            buffer_add(out, " ");
            append_readable(out, weighing->unit == column->event ? UNIT_EVENTS : weighing->unit,
                            EVENT_NAME_BYTES);
        }
        buffer_add(out, " in ");
    }
    buffer_printf(out, "%" PRIu64 " sample%s", column->all.samples,
                  column->all.samples == 1 ? "" : "s");
}
