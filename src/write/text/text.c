#include "write/text/text.h"

#include <inttypes.h>

#include "base/escape.h"
#include "write/amounts.h"

#define LEAST_NAME_COLUMNS 24 /* below this, a wrapped line reads better than a shortened name */
#define ELLIPSIS "..."
#define HOT_PERCENT 10
#define WARM_PERCENT 2

struct text text_on(const struct document *document)
{
    struct text text = {document, document->report->view};
    const struct column *columns = first_column(text.view);
    if (!document_names_event(document) || document->report->facts || document->report->comparison)
        return text;
    for (size_t i = 0; i < text.view->event_count; i++) {
        if (text.view->event_count > 1 || column_needs_naming(&columns[i])) {
            text_printf(&text, STYLE_PLAIN, "Event: ");
            append_event(&document->out->text, &columns[i]);
            text_newline(&text);
        }
    }
    return text;
}

void text_end(struct text *text)
{
    buffer_release(&text->scratch);
}

static bool starts_character(char byte)
{
    return (byte & 0xc0) != 0x80;
}

/* Bytes from U+3000 on are mostly East Asian characters, which take two columns. */
static size_t columns_of_byte(char byte)
{
    return !starts_character(byte) ? 0 : (unsigned char)byte >= 0xe3 ? 2 : 1;
}

static size_t columns_of(struct span text)
{
    size_t columns = 0;
    for (size_t i = 0; i < text.size; i++)
        columns += columns_of_byte(text.data[i]);
    return columns;
}

static void append_styled(struct text *text, enum style style, struct span bytes)
{
    static const char *const codes[] = {"",         "\033[2m",  "\033[1m", "\033[31m",
                                        "\033[33m", "\033[32m", "\033[36m"};
    struct buffer *line = &text->document->out->text;
    bool is_colored = text->document->terminal.has_color && style != STYLE_PLAIN && bytes.size;
    buffer_append(line, span_of(is_colored ? codes[style] : ""));
    buffer_append(line, bytes);
    buffer_append(line, span_of(is_colored ? "\033[0m" : ""));
    text->column += text->document->terminal.columns ? columns_of(bytes) : 0;
}

void text_printf(struct text *text, enum style style, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    text->scratch.size = 0;
    buffer_vprintf(&text->scratch, format, args);
    va_end(args);
    append_styled(text, style, buffer_span(&text->scratch));
}

/* Arguments tell least, and in C++ and Java are most of a name. */
static void shorten_arguments(struct buffer *name, size_t columns)
{
    if (columns_of(buffer_span(name)) <= columns || !span_find_last(buffer_span(name), ')'))
        return;
    for (size_t i = 1; i + strlen("(" ELLIPSIS ")") < name->size; i++) {
        if (name->data[i] == '(' && !strchr(" .:<(", name->data[i - 1])) {
            name->size = i;
            buffer_append(name, span_of("(" ELLIPSIS ")"));
            return;
        }
    }
}

/* The start of a long name says where it lives and its end what it is, so the middle goes. */
static void shorten_middle(struct buffer *name, size_t columns)
{
    if (columns_of(buffer_span(name)) <= columns)
        return;
    size_t head = 0, tail = name->size, left = columns - strlen(ELLIPSIS);
    for (size_t used = 0; used + columns_of_byte(name->data[head]) <= left / 3; head++)
        used += columns_of_byte(name->data[head]);
    left -= columns_of((struct span){name->data, head});
    for (size_t at = name->size; columns_of_byte(name->data[at - 1]) <= left; at--) {
        left -= columns_of_byte(name->data[at - 1]);
        tail = starts_character(name->data[at - 1]) ? at - 1 : tail;
    }
    memmove(name->data + head + strlen(ELLIPSIS), name->data + tail, name->size - tail);
    memcpy(name->data + head, ELLIPSIS, strlen(ELLIPSIS));
    name->size = head + strlen(ELLIPSIS) + name->size - tail;
}

static void append_fitted(struct text *text, enum style style, const char *name,
                          size_t spare_columns, bool is_function)
{
    size_t columns = text->document->terminal.columns, used = text->column + spare_columns;
    text->scratch.size = 0;
    escape_controls(&text->scratch, span_of(name), text->document->terminal.is_terminal);
    if (columns) {
        size_t room = MAX(columns - MIN(used, columns), LEAST_NAME_COLUMNS);
        if (is_function)
            shorten_arguments(&text->scratch, room);
        shorten_middle(&text->scratch, room);
    }
    append_styled(text, style, buffer_span(&text->scratch));
}

void text_name(struct text *text, enum style style, const char *name, size_t spare_columns)
{
    append_fitted(text, style, name, spare_columns, true);
}

void text_source(struct text *text, const char *source)
{
    append_fitted(text, STYLE_DIM, source, 0, false);
}

void text_newline(struct text *text)
{
    buffer_add(&text->document->out->text, "\n");
    writer_pass_on(text->document->out);
    text->column = 0;
}

enum style style_of_percent(double percent)
{
    return percent > HOT_PERCENT ? STYLE_RED : percent > WARM_PERCENT ? STYLE_YELLOW : STYLE_PLAIN;
}

enum style style_of_entry(const struct entry *entry)
{
    return entry->flags & FRAME_UNKNOWN  ? STYLE_DIM
           : entry->flags & FRAME_KERNEL ? STYLE_CYAN
           : entry->flags & FRAME_GROUP  ? STYLE_BOLD
                                         : STYLE_PLAIN;
}

void text_symbol_heading(struct text *text)
{
    const struct column *column = first_column(text->view);
    if (!text->view->symbol)
        return;
    text_printf(text, STYLE_PLAIN, "Looking for pattern *");
    text_name(text, STYLE_BOLD, text->view->symbol, 0);
    text_printf(text, STYLE_PLAIN, "*. %" PRIu64 " of %" PRIu64 " total samples (%.2f%%)",
                column->shown.samples, column->all.samples,
                percent_of(column->shown.weight, column->all.weight));
    text_newline(text);
    text_newline(text);
}

void text_rows_left(struct text *text, size_t shown, size_t count)
{
    if (shown == count || text->document->report->options->top)
        return;
    text_printf(text, STYLE_DIM, "(%zu more; --top %zu shows all)", count - shown, count);
    text_newline(text);
}

const char *text_bar(double height)
{
    static const char *const bars[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    return bars[MIN((size_t)(height * 7 + 0.5), COUNT_OF(bars) - 1)];
}
