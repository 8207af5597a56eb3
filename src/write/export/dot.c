/* The `dot` format: the pruned call graph, for Graphviz. A function's type grows with its self
 * cost, and its colour and a call's line with their totals.
 *
 *     f1 [label="weave\n12.5% self, 80.0% total", ...]
 *     f0 -> f1 [label=" 80.0%", ...]
 */
#include <math.h>

#include "base/escape.h"
#include "report/calls.h"
#include "write/amounts.h"
#include "write/layouts.h"
#include "write/page/label.h"

#define LABEL_BYTES 60
#define NAME_BYTES 1000 /* Graphviz reads no string above 16 KB, and an escape takes five bytes */

/* Graphviz reads escapes and HTML's entities in a quoted string. */
static void append_escaped(struct buffer *out, struct span text)
{
    for (const char *c = text.data; c < span_end(text); c++) {
        buffer_add(out, *c == '"' || *c == '\\' ? "\\" : "");
        buffer_append(out, *c == '&' ? span_of("&amp;") : (struct span){c, 1});
    }
}

static void write_function(struct buffer *out, const struct report *report, size_t index)
{
    const struct section *section = report->sections.items;
    const struct entry *entry = &section->entries.items[index];
    const struct column *column = first_column(report->view);
    double self = section_percent(section, column, entry->costs->self),
           total = section_percent(section, column, entry->costs->total);
    struct buffer name = {0}, scratch = {0};
    append_readable(&name, entry->name, NAME_BYTES);
    buffer_printf(out, "f%zu [label=\"", index);
    append_escaped(out, name.size > LABEL_BYTES ? label_of(buffer_span(&name), &scratch)
                                                : buffer_span(&name));
    buffer_printf(out, "\\n%.1f%% self, %.1f%% total", self, total);
    if (amount_heading(column)) {
        buffer_add(out, "\\n");
        append_amount(out, column, (double)entry->costs->total);
    }
    buffer_add(out, "\", tooltip=\"");
    append_escaped(out, buffer_span(&name));
    buffer_printf(out, "\", fontsize=%.1f, fillcolor=\"0.06 %.2f 1\"]\n", 10 + 1.6 * sqrt(self),
                  0.05 + 0.05 * sqrt(total));
    buffer_release(&name);
    buffer_release(&scratch);
}

void write_dot(const struct document *document)
{
    const struct report *report = document->report;
    const struct section *section = report->sections.items;
    const struct column *column = first_column(report->view);
    struct buffer *out = &document->out->text, event = {0};
    if (column->event)
        append_event(&event, column);
    buffer_add(out, "digraph calls {\ngraph [labelloc=t, fontname=\"sans-serif\", label=\"");
    append_escaped(out, buffer_span(&event));
    buffer_add(out, "\"]\nnode [shape=box, style=filled, color=gray50, fontname=\"sans-serif\"]\n"
                    "edge [color=gray35, fontsize=10, fontname=\"sans-serif\"]\n");

    size_t *node_of = NEW(size_t, report->view->functions.count);
    for (size_t i = 0; i < section->entries.count; i++) {
        node_of[section->entries.items[i].function] = i;
        write_function(out, report, i);
        writer_pass_on(document->out);
    }
    for (size_t i = 0; i < report->calls->calls.count; i++) {
        const struct listed_call *call = &report->calls->calls.items[i];
        double percent = section_percent(section, column, call->weight);
        buffer_printf(out, "f%zu -> f%zu [label=\" %.1f%%\", penwidth=%.1f, weight=%.0f]\n",
                      node_of[call->caller], node_of[call->callee], percent, 1 + percent / 25,
                      1 + percent);
        writer_pass_on(document->out);
    }
    buffer_add(out, "}\n");
    free(node_of);
    buffer_release(&event);
}
