#include "write/layouts.h"

static layout *layout_of(const struct document *document)
{
    const struct report_kind *kind = document->kind;
    enum syntax syntax = document->format->syntax;
    return syntax == SYNTAX_OWN        ? document->format->write
           : syntax == SYNTAX_TEXT     ? kind->text
           : syntax == SYNTAX_MARKDOWN ? (kind->markdown ? kind->markdown : text_in_markdown)
                                       : kind->data;
}

void document_write(const struct document *document)
{
    layout_of(document)(document);
    writer_flush(document->out);
}

/* Scripts read these line by line, so they get no line that they do not expect. */
bool document_names_event(const struct document *document)
{
    layout *write = layout_of(document);
    if (write == tree_text || write == summary_text)
        return document->terminal.is_terminal || document->report->view->event_count > 1;
    return write != write_folded && write != write_chrome &&
           (write != write_samples || document->format->syntax != SYNTAX_TEXT);
}
