#include "write/text/markdown.h"

#include "base/escape.h"
#include "write/layouts.h"

#define MOST_NAME_BYTES 200 /* a forge limits the size of a comment */

/* No markup, mention or link is read between fences that are longer than any run of backticks
 * within. */
static void lengthen_fence(struct buffer *fence, const char *text)
{
    for (size_t run; *text; text += MAX(run, 1))
        for (run = strspn(text, "`"); fence->size <= run;)
            buffer_add(fence, "`");
}

static void write_span(struct buffer *out, const char *words, size_t most_bytes)
{
    struct span whole = span_of(words), kept = {words, MIN(whole.size, most_bytes)};
    while (kept.size && (words[kept.size] & 0xc0) == 0x80 && kept.size < whole.size)
        kept.size--; /* to the start of a character */
    struct buffer text = {0}, fence = {0};
    escape_controls(&text, kept, true);
    buffer_add(&text, kept.size < whole.size ? "..." : text.size ? "" : " ");
    lengthen_fence(&fence, buffer_text(&text));
    const char *pad = fence.size > 1 ? " " : "";
    buffer_printf(out, "%s%s%s%s%s", buffer_text(&fence), pad, buffer_text(&text), pad,
                  buffer_text(&fence));
    buffer_release(&text);
    buffer_release(&fence);
}

void markdown_name(struct buffer *out, const char *name)
{
    write_span(out, name, MOST_NAME_BYTES);
}

void markdown_budgets(struct buffer *out, const budget_list *budgets)
{
    buffer_add(out, budgets->count ? "\n#### Budgets\n\n" : "");
    for (size_t i = 0; i < budgets->count; i++) {
        const struct budget_use *budget = &budgets->items[i];
        buffer_add(out, budget->is_exceeded ? "- **Over**: " : "- Within: ");
        markdown_name(out, budget->symbol);
        buffer_printf(out, " takes %.2f%%, of at most %g%%\n", budget->percent,
                      budget->limit_percent);
    }
}

void markdown_warnings(struct buffer *out, const struct notes *notes)
{
    const char *heading = "\n#### Warnings\n\n", *warning;
    for (size_t next = 0; (warning = notes_next_warning(notes, &next)); heading = "") {
        buffer_printf(out, "%s- ", heading);
        write_span(out, warning, SIZE_MAX);
        buffer_add(out, "\n");
    }
}

/* Columns and indentation are what a tree or a table is read by, so its text is kept as it is. */
void text_in_markdown(const struct document *document)
{
    struct buffer *out = &document->out->text, fence = {0};
    struct writer kept = {0};
    struct document plain = *document;
    plain.out = &kept;
    plain.terminal = (struct terminal){0};
    document->kind->text(&plain);
    buffer_add(&fence, "```");
    lengthen_fence(&fence, buffer_text(&kept.text));

    bool is_over = false;
    for (size_t i = 0; i < document->budgets->count; i++)
        is_over |= document->budgets->items[i].is_exceeded;
    buffer_printf(out, "### Performance%s\n",
                  !document->budgets->count ? ""
                  : is_over                 ? " regressed: over budget"
                                            : " within budget");
    markdown_budgets(out, document->budgets);
    buffer_printf(out, "\n%stext\n%s%s\n", buffer_text(&fence), buffer_text(&kept.text),
                  buffer_text(&fence));
    markdown_warnings(out, document->report->notes);
    buffer_release(&fence);
    buffer_release(&kept.text);
}
