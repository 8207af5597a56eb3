#include "read/perf_script/syntax.h"

#include "profile/event.h"

#define RECORD_MARK "PERF_RECORD_"
#define PROBED_FRAMES 64

static bool is_frame(struct span line)
{
    struct header header;
    size_t end = frame_line_address_end(line);
    return end == SIZE_MAX || (end > COMM_COLUMNS && !header_read_timed(line, &header));
}

static bool is_record(struct span line)
{
    const char *mark = span_find(line, RECORD_MARK);
    return mark && (mark == line.data || is_blank(mark[-1]));
}

/* "# captured on", or a line of source code: "|41       total += reed[i];" */
static bool is_comment(struct span line)
{
    return (line.data[0] == '#' && (line.size == 1 || is_blank(line.data[1]))) ||
           (line.data[0] == '|' && line.size > 1 && is_digit(line.data[1]));
}

/* Fields that follow a call chain, and the further lines of a record. */
static bool is_trailer(struct span line)
{
    return span_starts_with(line, "\t\t") || (is_blank(line.data[0]) && header_is_trailer(line));
}

/* `-F ip,sym` without a call chain: an address and nothing before it. */
static enum line_kind bare_frame_sample(struct span line, struct header *header)
{
    header_read_untimed(span_of(""), true, header);
    header->is_one_line = true;
    header->tail = line;
    return LINE_HEADER;
}

static enum line_kind classify_untimed(const struct layout *layout, enum position position,
                                       struct span raw, struct span next, struct header *header)
{
    struct span line = span_trim_end(raw);
    size_t column = frame_line_address_end(line);
    if (column > COMM_COLUMNS && position >= IN_CHAIN)
        return LINE_FRAME;
    if (is_record(line))
        return LINE_RECORD;
    if (header_read_one_line(line, header) && frame_line_address_end(next) != SIZE_MAX)
        return LINE_HEADER;
    if (column > COMM_COLUMNS)
        return column == ADDRESS_COLUMNS ? bare_frame_sample(line, header) : LINE_FRAME;

    struct frame_text source;
    if ((position == AFTER_FRAME || position == AFTER_ONE_LINE) && srcline_read(line, &source))
        return LINE_SRCLINE;
    if (is_trailer(line))
        return LINE_IGNORED;

    /* Among headers that have times, one without must have all other signs of a header. */
    bool ends_in_blank = line.size < raw.size && *span_end(line) == ' ';
    bool may_head_chain =
        is_frame(next) && (layout->has_times ? ends_in_blank && position <= AFTER_SAMPLE
                                             : position != AFTER_FRAME || !is_blank(line.data[0]));
    bool may_stand_alone =
        !layout->has_times && ends_in_blank && next.data && !span_trim_end(next).size;
    return (may_head_chain || may_stand_alone) &&
                   header_read_untimed(header_without_last_misc(raw), layout->has_comm_only, header)
               ? LINE_HEADER
               : LINE_UNREAD;
}

enum line_kind line_classify(const struct layout *layout, enum position position, struct span line,
                             struct span next, struct header *header)
{
    struct span text = span_trim_end(line);
    if (!text.size)
        return LINE_EMPTY;
    if (frame_line_address_end(text) == SIZE_MAX)
        return LINE_FRAME;
    if (is_comment(text) && !is_frame(next))
        return LINE_IGNORED;
    if (!header_read_timed(text, header))
        return classify_untimed(layout, position, line, next, header);

    if (span_starts_with(header->event.size ? header->event : span_trim_start(header->tail),
                         RECORD_MARK))
        return LINE_RECORD;
    header->is_padded = header->is_padded && frame_line_address_end(next) != SIZE_MAX;
    /* A call chain, even an empty one, ends in an empty line or in later fields. */
    header->is_one_line = header->is_padded || (header->tail.size && !is_frame(next) &&
                                                !(next.data && header_is_trailer(next)));
    return LINE_HEADER;
}

enum position position_after(enum position position, enum line_kind kind,
                             const struct header *header)
{
    switch (kind) {
    case LINE_EMPTY:
    case LINE_RECORD:
        return AFTER_SAMPLE;
    case LINE_HEADER:
        return header->is_one_line ? AFTER_ONE_LINE : IN_CHAIN;
    case LINE_FRAME:
        return position == AT_START ? AT_START : AFTER_FRAME;
    default:
        return position == AFTER_FRAME ? IN_CHAIN : position;
    }
}

static void probe_header(struct layout *layout, struct profile *profile,
                         const struct header *header)
{

    layout->has_times |= header->is_timed;
    layout->has_comm_only |= header->is_comm_only && !header->is_one_line;
    if (!layout->first_event && header->event.size)
        layout->first_event = event_name(profile, header->event);
    if (!layout->first_period && header->has_period)
        layout->first_period = header->period;
}

size_t layout_probe(struct layout *layout, struct profile *profile, struct span lines)
{
    const struct layout assumed = {0};
    enum position position = AFTER_SAMPLE;
    size_t frames = 0, headers = 0, headed_frames = 0, headless_chains = 0, unread_headers = 0;
    size_t unread_frames = 0;
    enum line_kind last = LINE_EMPTY;
    for (struct span next = span_split(&lines, '\n'); next.data;) {
        struct span line = next, frame = {0};
        next = lines.size ? span_split(&lines, '\n') : (struct span){0};
        struct header header;
        enum line_kind kind = line_classify(&assumed, position, line, next, &header);
        headers += kind == LINE_HEADER;
        headed_frames += kind == LINE_FRAME && last == LINE_HEADER;
        headless_chains += kind == LINE_FRAME && position < IN_CHAIN;
        unread_headers += kind == LINE_FRAME && position < IN_CHAIN && last == LINE_UNREAD;
        unread_frames += kind == LINE_UNREAD && position >= IN_CHAIN;
        layout->has_srclines |= kind == LINE_SRCLINE;
        last = kind;
        position = position_after(position, kind, &header);
        if (kind == LINE_HEADER) {
            probe_header(layout, profile, &header);
            frame = header.is_one_line ? header_frame(&header) : frame;
        } else if (kind == LINE_FRAME) {
            layout->has_chains = true;
            frame = span_trim_end(line);
        }
        struct frame_text text;
        if (frame.size && frames++ < PROBED_FRAMES)
            layout->frame_fields |= frame_line_read(frame, &text);
    }
    layout->has_headers = headers > 0;
    layout->has_samples = headers + headless_chains > 0;
    layout->has_unread_headers = 2 * unread_headers > headers + headless_chains;
    layout->has_unread_frames = unread_frames > 2 * frames + headers;
    layout->is_double_spaced = headers && headless_chains > headers && !headed_frames;
    if (layout->has_times)
        layout->has_comm_only = false;
    /* What looked like an event was the end of a comm such as "dye vat:". */
    if (layout->has_comm_only) {
        layout->first_event = NULL;
        layout->first_period = 0;
    }
    return headers + headless_chains;
}

/* The line that ends with the newline before `end`. */
static struct span line_before(struct span lines, const char *end)
{
    const char *newline = span_find_last(span_between(lines.data, end - 1), '\n');
    return span_between(newline ? newline + 1 : lines.data, end - 1);
}

size_t find_sample_boundary(const struct layout *layout, struct span lines, size_t fresh)
{
    enum position position = layout->has_chains ? AFTER_FRAME : AFTER_SAMPLE;
    struct span next = {0};
    size_t old_lines = 0; /* the last two of them were seen without all that follows them */
    for (const char *end = span_end(lines); end > lines.data && old_lines < 2;) {
        struct span line = line_before(lines, end);
        struct header header;
        enum line_kind kind = line_classify(layout, position, line, next, &header);
        if (kind == LINE_EMPTY) {
            /* The empty lines go with the frames below, which they may be the header of. */
            struct span above = line.data > lines.data ? line_before(lines, line.data) : line;
            return (size_t)((span_trim_end(above).size ? line : above).data - lines.data);
        }
        if (next.data && (kind == LINE_HEADER || kind == LINE_RECORD || !layout->has_samples))
            return (size_t)(!layout->has_samples ? next.data - lines.data : line.data - lines.data);
        old_lines += end <= lines.data + fresh;
        next = line;
        end = line.data;
    }
    return 0;
}
