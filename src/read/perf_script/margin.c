#include "read/perf_script/margin.h"

#include "base/buffer.h"
#include "read/perf_script/frame_line.h"
#include "read/perf_script/header.h"

#define TAB_COLUMNS 8
#define NARROWEST_TERMINAL 32
#define WIDEST_TERMINAL 500 /* further out, it is a JIT or a demangler that shortens names */
#define NEARBY_WIDTHS 4
#define LEAST_CUT_NAMES 5
#define LEAST_CUT_BYTES 35 /* of all those names, since short ones are often equally long */

/* A line of a call chain, or a sample's first line. */
struct sample_line {
    bool is_header;
    struct header header;
    unsigned fields; /* 0 if it has no frame */
    struct frame_text frame;
    struct span name; /* all that follows the frame's address */
};

/* What the lines at the margin and just short of it show. */
struct tally {
    struct interner names;
    struct buffer key;
    size_t names_at_margin, bytes_at_margin, names_nearby, headers_at_margin;
    bool has_offset, lacks_offset, has_broken_end;
};

/* On a terminal, if each character takes one column. */
static size_t width_of(struct span line)
{
    size_t width = 0;
    span_drop_suffix(&line, "\r");
    for (size_t i = 0; i < line.size; i++)
        width += line.data[i] == '\t' ? TAB_COLUMNS - width % TAB_COLUMNS
                                      : (line.data[i] & 0xc0) != 0x80;
    return width;
}

/* False for any other kind of line. */
static bool sample_line_read(struct span text, struct sample_line *line)
{
    *line = (struct sample_line){0};
    text = span_trim_end(text);
    bool is_indented = frame_line_is_indented(text);
    line->is_header =
        (frame_line_address_end(text) != SIZE_MAX && header_read_timed(text, &line->header)) ||
        (text.size && !is_indented && header_read_one_line(text, &line->header));
    if (!line->is_header && !is_indented)
        return false;
    if (line->is_header) {
        line->header.is_one_line = true;
        text = header_frame(&line->header);
    }
    if (text.size) {
        line->fields = frame_line_read(text, &line->frame);
        line->name = span_trim(span_between(span_end(frame_line_address(text)), span_end(text)));
    }
    return true;
}

/* As in std::vector<std::pair<int or shop::price(int, but not in shop::operator< or a<(1)<(2)>. */
static bool has_open_bracket(struct span name)
{
    ptrdiff_t depth = 0;
    for (const char *at = name.data; at < span_end(name); at++) {
        struct span before = span_between(name.data, at);
        while (span_drop_suffix(&before, "<"))
            ;
        bool is_operator =
            *at == '<' && (span_ends_with(before, "operator") || span_ends_with(before, " ") ||
                           (at + 1 < span_end(name) && at[1] == '('));
        depth += ((*at == '<' && !is_operator) || *at == '(') - (*at == '>' || *at == ')');
    }
    return depth > 0 && span_find(name, "::");
}

/* As in price+0 or price+0x. */
static bool has_half_offset(struct span name)
{
    return span_ends_with(name, "+0") || span_ends_with(name, "+0x");
}

/* Whether a header ends within the columns of a period or an address, or in half an event. */
static bool ends_within_field(struct span text, const struct header *header)
{
    text = span_trim_end(text);
    struct span word = span_trim(header->tail);
    if (!header->is_timed || span_find_last(word, ' '))
        return false;
    if (word.size && header->has_period && !header->event.size && is_letter(word.data[0]) &&
        span_end(word) - header->tail.data == (ptrdiff_t)word.size + 1)
        return true;
    bool is_period = !word.size && header->has_period && !header->event.size;
    struct span field =
        is_period ? span_between(span_end(header->fraction) + 1, span_end(text)) : header->tail;
    return span_starts_with(field, "  ") && frame_line_address(field).size &&
           field.size < (is_period ? PERIOD_COLUMNS : ADDRESS_COLUMNS);
}

/* Generated names that differ only in a number or a hash are all as long, so they count as one. */
static bool is_new_name(struct tally *tally, struct span name)
{
    tally->key.size = 0;
    for (const char *at = name.data; at < span_end(name); at++)
        buffer_append(&tally->key, (struct span){at, !is_hex(*at)});
    bool is_new;
    interner_put(&tally->names, buffer_text(&tally->key), tally->key.size, &is_new);
    return is_new;
}

static void tally_line(struct tally *tally, struct span text, bool is_at_margin)
{
    struct sample_line line;
    if (!sample_line_read(text, &line))
        return;
    bool is_new = line.name.size && is_new_name(tally, line.name);
    if (!is_at_margin) {
        tally->names_nearby += is_new;
        return;
    }
    tally->names_at_margin += is_new;
    tally->bytes_at_margin += is_new ? line.name.size : 0;
    /* With no frame, perf ends a sample in the blank after its time or event. */
    tally->headers_at_margin += line.is_header && !span_ends_with(text, ": ");
    if (line.name.size && !line.frame.inlined && !span_starts_with(line.name, "["))
        *(line.frame.symbol.size < line.name.size ? &tally->has_offset : &tally->lacks_offset) =
            true;
    tally->has_broken_end |=
        line.fields ? has_half_offset(line.name) || (is_new && has_open_bracket(line.name))
                    : ends_within_field(text, &line.header);
}

enum cut margin_find_cut(struct span lines, size_t *margin)
{
    *margin = 0;
    for (struct span rest = lines; rest.size;) {
        struct span line = span_split(&rest, '\n');
        if (line.size + TAB_COLUMNS > *margin)
            *margin = MAX(*margin, width_of(line));
    }
    if (*margin < NARROWEST_TERMINAL || *margin > WIDEST_TERMINAL)
        return CUT_NONE;

    struct tally tally = {0};
    bool has_shorter_sample = false;
    for (struct span rest = lines; rest.size;) {
        struct span line = span_split(&rest, '\n');
        size_t width = line.size + TAB_COLUMNS + NEARBY_WIDTHS > *margin ? width_of(line) : 0;
        /* A last line without its newline has been cut by something else. */
        if (span_end(line) == span_end(lines))
            break;
        if (width + NEARBY_WIDTHS > *margin)
            tally_line(&tally, line, width == *margin);
        struct sample_line shorter;
        if (width < *margin && !has_shorter_sample)
            has_shorter_sample = sample_line_read(line, &shorter);
    }
    interner_release(&tally.names);
    buffer_release(&tally.key);

    /* Long names are rare, and longer ones rarer. Where they were cut, they pile up. */
    bool piles_up = tally.names_nearby && tally.names_at_margin > tally.names_nearby / 2 &&
                    tally.bytes_at_margin >= LEAST_CUT_BYTES;
    bool is_flush = tally.headers_at_margin > 1 && !has_shorter_sample;
    if (tally.has_broken_end || (tally.has_offset && tally.lacks_offset) ||
        (tally.names_at_margin >= LEAST_CUT_NAMES && (piles_up || is_flush)))
        return CUT_CERTAIN;
    return is_flush && tally.names_at_margin != 1 ? CUT_POSSIBLE : CUT_NONE;
}

/* Whether the line stops between two words, and `below` has the rest. */
static bool is_continued(struct span text, const struct sample_line *line, struct span below)
{
    if (line->fields)
        return !line->name.size || span_ends_with(text, " ") || has_open_bracket(line->name) ||
               span_starts_with(below, "(");
    struct span word = span_split(&below, ' ');
    return frame_line_address(word).size ||
           (line->header.has_period && !line->header.event.size && span_ends_with(word, ":"));
}

/* Some editors let a word that is alone on its line pass the margin. */
static size_t margin_of(const struct line_index *lines)
{
    size_t margin = NARROWEST_TERMINAL;
    for (size_t i = 0; i < lines->count; i++)
        if (span_find_last(line_at(lines, i), ' '))
            margin = MAX(margin, width_of(line_at(lines, i)));
    return margin;
}

size_t margin_find_wrap(const struct line_index *lines, size_t line, size_t *margin)
{
    struct span text = line_at(lines, line), below = span_trim(line_at(lines, line + 1));
    span_drop_suffix(&text, "\r");
    struct sample_line above;
    bool is_sample_line = sample_line_read(text, &above);
    if (above.fields & FIELD_DSO)
        return 0;

    /* A wrap between words moves down the first that would pass the margin. */
    size_t reach = width_of(text);
    if (is_sample_line && is_continued(text, &above, below))
        reach += !span_ends_with(text, " ") + width_of(span_split(&below, ' '));
    if (reach < NARROWEST_TERMINAL)
        return 0;
    *margin = *margin ? *margin : margin_of(lines);
    return reach >= *margin ? *margin : 0;
}
