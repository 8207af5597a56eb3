/* The `folded` format: each distinct stack and its count, in bytewise order. */
#include "base/escape.h"
#include "report/stacks.h"
#include "write/export/folded_names.h"
#include "write/layouts.h"

static void append_count(struct buffer *out, uint64_t count, unsigned decimals)
{
    for (; decimals && count % 10 == 0; decimals--)
        count /= 10;
    if (decimals)
        append_decimal(out, count, decimals);
    else
        append_number(out, count);
}

void write_folded(const struct document *document)
{
    const struct stack_listing *listing = document->report->stacks;
    struct folded_names folded = folded_names_of(document->report->view, &document->terminal);
    struct buffer *text = &document->out->text;
    for (size_t i = 0; i < listing->rows.count; i++) {
        append_folded_stack(text, &folded, &listing->rows.items[i].stack);
        buffer_add(text, " ");
        append_count(text, listing->rows.items[i].amount.weight, listing->decimals);
        buffer_add(text, "\n");
        writer_pass_on(document->out);
    }
    folded_names_release(&folded);
}
