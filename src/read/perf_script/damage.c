#include "read/perf_script/damage.h"

#include "base/buffer.h"

#define TAB_COLUMNS 8
#define NARROWEST_TERMINAL 32
#define NEARBY_WIDTHS 4
#define LEAST_CUT_NAMES 5

#define SAVE_IT "; save the output of `perf script` with > FILE, and without 2>&1"
#define BROKEN_LINE "the text was cut or wrapped, as by a terminal, or has a message in a line"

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

/* Generated names that differ only in a number are all as long, so they count as one. */
static bool is_new_name(struct interner *names, struct span line, struct buffer *name)
{
    struct span address = frame_line_address(line);
    name->size = 0;
    for (const char *at = span_end(address); at < span_end(line); at++)
        buffer_append(name, (struct span){at, !is_digit(*at)});
    bool is_new;
    interner_put(names, buffer_text(name), name->size, &is_new);
    return is_new;
}

/* Long names are rare, and longer ones rarer. Where they were cut, they pile up at one width, which
 * is returned; otherwise 0. */
static size_t width_of_cut(struct span lines)
{
    size_t widest = 0, names_at_edge = 0, names_nearby = 0;
    for (struct span rest = lines; rest.size;) {
        struct span line = span_split(&rest, '\n');
        if (line.size + TAB_COLUMNS > widest)
            widest = MAX(widest, width_of(line));
    }
    struct interner names = {0};
    struct buffer name = {0};
    for (struct span rest = lines; widest >= NARROWEST_TERMINAL && rest.size;) {
        struct span line = span_split(&rest, '\n');
        size_t width = line.size + TAB_COLUMNS + NEARBY_WIDTHS > widest ? width_of(line) : 0;
        if (width + NEARBY_WIDTHS > widest && frame_line_is_indented(line) &&
            is_new_name(&names, line, &name))
            ++*(width == widest ? &names_at_edge : &names_nearby);
    }
    interner_release(&names);
    buffer_release(&name);
    return names_at_edge >= LEAST_CUT_NAMES && names_nearby && names_at_edge > names_nearby / 2
               ? widest
               : 0;
}

/* brstacksym has main+0x1c/weave+0x0/P/-/-/3, and brstackinsn has instructions that look like
 * frames, each run of them ending in a branch. Plain brstack has addresses, and is read. */
static bool has_named_branches(struct span lines)
{
    const char *flags = span_find(lines, "/-/-/");
    struct span branch = span_between(lines.data, flags ? flags : lines.data);
    const char *blank = span_find_last(branch, ' ');
    return (blank && !span_starts_with(span_between(blank, flags), " 0x") &&
            strchr("PMN-", flags[-1])) ||
           span_find(lines, "\t# PRED") || span_find(lines, "\t# MISPRED");
}

bool check_start(const struct layout *layout, struct span lines, struct error *err)
{
    if (layout->is_double_spaced)
        return fail(err, "an empty line follows each header, so the samples cannot be told apart; "
                         "was the text pasted with an empty line after every line?");
    if (has_named_branches(lines))
        return fail(err, "the fields brstacksym and brstackinsn cannot be told from frames; run "
                         "`perf script` without them");
    size_t width = layout->frame_fields & FIELD_DSO ? 0 : width_of_cut(lines);
    if (width)
        return fail(err,
                    "names end at column %zu: the lines were cut or wrapped, as by a "
                    "terminal" SAVE_IT,
                    width);
    if (layout->has_unread_headers)
        return fail(err, "the lines above the call chains are not understood; the fields trace and "
                         "addr need comm and time beside them, as in `perf script -F +comm,+time`");
    if (layout->has_unread_frames)
        return fail(err,
                    "most lines within the samples are no frames: " BROKEN_LINE ", or something "
                    "precedes each line, such as its number or a quote mark" SAVE_IT);
    return true;
}

bool check_frame(const struct layout *layout, struct span line, unsigned fields,
                 const struct frame_text *frame, struct error *err)
{
    if ((fields & FIELD_DSO) || frame->inlined)
        return true;
    /* Below an inlined frame, a source line takes the place of the dso. */
    bool lacks_dso = (layout->frame_fields & FIELD_DSO) && !layout->has_srclines;
    bool is_unclosed =
        !span_ends_with(line, ")") &&
        (span_find(line, " (/") || span_find(line, " ([") || span_ends_with(line, " ("));
    return !(lacks_dso || is_unclosed) ||
           fail(err, "a frame does not end in its (library): " BROKEN_LINE SAVE_IT
                     ". Texts with different fields each need their own -i");
}

bool check_header(const struct layout *layout, const struct header *header, struct span next,
                  struct error *err)
{
    if (span_starts_with(span_trim_start(header->tail), "DEFERRED CALLCHAIN"))
        return fail(err, "this is the second half of a sample, as `perf script "
                         "--no-merge-callchains` prints it; run perf script without that option");
    /* What a message leaves of a header's event is on a later line, just above the frames. */
    struct header below;
    bool is_split = span_ends_with(span_trim_end(next), ":") && span_ends_with(next, " ") &&
                    !header->is_one_line && !header_read_timed(next, &below);
    return !(header->is_timed && layout->first_event && (!header->event.size || is_split)) ||
           fail(err, "a sample's first line does not end in its event: " BROKEN_LINE SAVE_IT);
}

bool check_unwrapped(const struct line_index *lines, size_t line, size_t *widest, struct error *err)
{
    struct span text = line_at(lines, line);
    struct frame_text frame;
    size_t width = width_of(text);
    if (width < NARROWEST_TERMINAL || (frame_line_is_indented(text) &&
                                       (frame_line_read(span_trim_end(text), &frame) & FIELD_DSO)))
        return true;
    for (size_t i = *widest ? lines->count : 0; i < lines->count; i++)
        *widest = MAX(*widest, width_of(line_at(lines, i)));
    return width < *widest ||
           fail(err, "the line above was wrapped at column %zu, as by a terminal" SAVE_IT, width);
}
