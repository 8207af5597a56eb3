#include "read/perf_script/parser.h"

#include "read/io/pasted.h"
#include "read/perf_script/damage.h"
#include "read/perf_script/frame_cache.h"
#include "read/perf_script/switch_line.h"

struct parser {
    const struct layout *layout;
    struct collector *collector;
    struct frame_cache *cache;
    struct block *block;
    bool needs_lines;

    size_t line, line_count; /* the index of the line in hand */
    struct span unended;     /* a last line that has no newline */
    enum position position;
    size_t after_unread; /* the index of the line below the last that was not understood */
    size_t margin;       /* for check_unwrapped */

    /* The open sample. Its frames carry MEANS_INLINED until it is closed. */
    bool is_open, has_chain, has_inlined;
    size_t first_line;
    struct sample sample;
    frame_id *frames;
    size_t depth;
};

static inline struct span line_number(const struct parser *parser, size_t line)
{
    if (line < parser->cache->lines.count)
        return line_at(&parser->cache->lines, line);
    return line == parser->cache->lines.count ? parser->unended : (struct span){0};
}

static void settle_inlined_frames(struct parser *parser)
{
    frame_id *frames = parser->frames, host = 0;
    for (size_t i = parser->depth; i-- > 0;) {
        if ((frames[i] & MEANS_INLINED) && i + 1 < parser->depth)
            frames[i] = frame_cache_inlined_in(parser->cache, MEANING_ID(frames[i]), host);
        else
            host = frames[i] = MEANING_ID(frames[i]);
    }
    parser->block->fields |= FIELD_INLINED;
}

static bool close_sample(struct parser *parser, struct error *err)
{
    if (!parser->is_open)
        return true;
    parser->is_open = false;
    parser->sample.has_chain = parser->has_chain;
    if (!collector_accepts(parser->collector, &parser->sample))
        return true;
    if (parser->has_inlined)
        settle_inlined_frames(parser);
    if (collector_add(parser->collector, &parser->sample, parser->frames, parser->depth, err))
        return true;
    parser->block->lines = parser->first_line + 1;
    return false;
}

static void open_sample(struct parser *parser)
{
    parser->is_open = true;
    parser->has_chain = parser->has_inlined = false;
    parser->first_line = parser->line;
    parser->depth = 0;
}

/* perf also prints "(inlined)" on a real function whose debug name is not its symbol. A frame is
 * truly inlined if the next one out has the same address. */
static void mark_if_inlined(struct parser *parser, size_t frame_line, size_t next_line)
{
    struct span address = frame_line_address(line_number(parser, frame_line));
    struct span next = line_number(parser, next_line);
    if (next.data && !frame_line_address(next).size) /* a source line */
        next = line_number(parser, next_line + 1);
    if (next.data && span_equal(address, frame_line_address(next))) {
        parser->frames[parser->depth - 1] |= MEANS_INLINED;
        parser->has_inlined = true;
    }
}

/* Where headers have a time, perf always prints one. This sample has lost its own, so the user is
 * told, and it weighs what others do. */
static void mend_untimed_sample(struct parser *parser)
{
    if (!parser->layout->has_times || parser->sample.event)
        return;
    incidents_add(&parser->block->unread_lines, 1, parser->line + 1);
    parser->sample.event = parser->layout->first_event;
    parser->sample.period = parser->layout->first_period;
    parser->sample.has_period = parser->sample.period > 0;
}

static void on_frame(struct parser *parser, uint32_t meaning)
{
    if (!parser->is_open) {
        open_sample(parser);
        parser->sample = SAMPLE_INIT;
    }
    if (!parser->has_chain)
        parser->depth = 0; /* the address on the header was not the frame */
    parser->has_chain = true;
    parser->frames[parser->depth++] = MEANING_ID(meaning);
    if (meaning & MEANS_INLINED)
        mark_if_inlined(parser, parser->line, parser->line + 1);
}

static void on_srcline(struct parser *parser, uint32_t meaning)
{
    if (!parser->depth)
        return;
    frame_id *frame = &parser->frames[parser->depth - 1];
    if (frame_cache_has_file(parser->cache, meaning)) {
        parser->block->fields |= FIELD_SRCLINE;
        if (parser->needs_lines)
            *frame = frame_cache_at_srcline(parser->cache, MEANING_ID(*frame), meaning) |
                     (*frame & MEANS_INLINED);
    }
    if ((meaning & MEANS_INLINED) && parser->has_chain)
        mark_if_inlined(parser, parser->line - 1, parser->line + 1);
}

static bool on_header(struct parser *parser, struct span line, const struct header *header,
                      struct error *err)
{
    if (!check_header(parser->layout, header, line_number(parser, parser->line + 1), err))
        return false;
    open_sample(parser);
    header_cache_read(&parser->cache->headers, header, &parser->sample);
    if (!header->is_timed && !header->has_period)
        mend_untimed_sample(parser);
    struct span frame = header->tail.size ? header_frame(header) : header->tail;
    uint32_t meaning;
    if (frame.size) {
        /* Above a call chain, it may be a data address, which need have no dso. */
        const struct layout *layout = header->is_one_line ? parser->layout : &(struct layout){0};
        if (!frame_cache_frame(parser->cache, layout, frame, MEANS_PART, &meaning, err))
            return false;
        parser->frames[parser->depth++] = MEANING_ID(meaning);
    } else if (header->is_timed == parser->layout->has_times && !header->tail.size &&
               span_trim_start(line).size == line.size) {
        header_cache_remember(&parser->cache->headers, line, header, &parser->sample);
    }
    return true;
}

/* loomd  4120   812.104502: PERF_RECORD_LOST lost 214 */
static void on_record(struct parser *parser, struct span line)
{
    static const char mark[] = "PERF_RECORD_LOST lost ";
    const char *found = span_find(line, mark);
    uint64_t count;
    if (found && span_to_u64(span_trim(span_between(found + strlen(mark), span_end(line))), &count))
        incidents_add(&parser->block->lost_events, count, parser->line + 1);
}

/* Frames that follow no header are a sample only where its header can be an empty line, below the
 * one that ended the sample before. */
static bool is_stray_frame(const struct parser *parser)
{
    if (parser->is_open)
        return false;
    size_t empty_lines = 0;
    while (empty_lines < MIN(parser->line, 2) &&
           !span_trim_end(line_number(parser, parser->line - empty_lines - 1)).size)
        empty_lines++;
    return parser->position == AT_START || parser->layout->has_times ||
           (parser->layout->has_headers && empty_lines < MIN(parser->line, 2));
}

/* `echo NAME > /proc/self/comm` leaves a newline at the end of a command. Then the line in hand and
 * the next are one header, in *line. */
static bool join_header(struct parser *parser, struct span *line, struct header *header)
{
    struct span next = line_number(parser, parser->line + 1);
    if (parser->position != AFTER_SAMPLE || line->size >= COMM_BYTES || !next.size ||
        !is_blank(next.data[0]))
        return false;
    struct span both = span_between(line->data, span_end(next));
    if (line_classify(parser->layout, AFTER_SAMPLE, both, line_number(parser, parser->line + 2),
                      header) != LINE_HEADER)
        return false;
    struct task task =
        header->is_timed ? task_read(header->task_text, header->is_padded) : header->task;
    if (task.comm.size > COMM_BYTES || !span_ends_with(task.comm, "\n"))
        return false;
    *line = both;
    parser->line++;
    return true;
}

/* Whether the line in hand could be the end of the one above. */
static bool may_continue_line(const struct parser *parser, enum line_kind kind, struct span line,
                              const struct header *header)
{
    /* A header that just fills the width loses only its final blank to the next line. */
    bool is_last_blank = kind == LINE_EMPTY && span_starts_with(line, " ") && !parser->has_chain &&
                         frame_line_is_indented(line_number(parser, parser->line + 1));
    bool is_doubtful = kind == LINE_UNREAD || is_last_blank ||
                       (kind == LINE_HEADER && !header->is_timed && !header->is_one_line &&
                        !span_ends_with(line, " "));
    return is_doubtful && parser->is_open && parser->after_unread != parser->line &&
           parser->line + 1 < parser->line_count;
}

static bool take_line(struct parser *parser, enum line_kind kind, struct span line,
                      const struct header *header, struct error *err)
{
    uint32_t meaning;
    switch (kind) {
    case LINE_HEADER:
        return on_header(parser, line, header, err);
    case LINE_FRAME:
        if (!frame_cache_frame(parser->cache, parser->layout, line, 0, &meaning, err))
            return false;
        on_frame(parser, meaning);
        break;
    case LINE_SRCLINE:
        on_srcline(parser, frame_cache_srcline(parser->cache, line));
        break;
    case LINE_RECORD:
        on_record(parser, line);
        switch_line_read(line, &parser->cache->headers, parser->collector);
        break;
    case LINE_UNREAD:
        incidents_add(&parser->block->unread_lines, 1, parser->line + 1);
        parser->after_unread = parser->line + 1;
        break;
    default:
        break;
    }
    return true;
}

static bool parse_line(struct parser *parser, struct error *err)
{
    struct span line = line_number(parser, parser->line);
    struct span next = line_number(parser, parser->line + 1);
    uncolor_line(line);
    uncolor_line(next);
    struct header header;
    enum line_kind kind = line_classify(parser->layout, parser->position, line, next, &header);
    if (kind == LINE_UNREAD && join_header(parser, &line, &header))
        kind = LINE_HEADER;
    else if (kind == LINE_FRAME && is_stray_frame(parser))
        kind = LINE_UNREAD;

    parser->block->lines = parser->line + 1; /* for an error */
    if (may_continue_line(parser, kind, line, &header) &&
        !check_unwrapped(&parser->cache->lines, parser->line - 1, &parser->margin, err))
        return false;
    if ((kind == LINE_EMPTY || kind == LINE_RECORD || kind == LINE_HEADER) &&
        !close_sample(parser, err))
        return false;
    if (!take_line(parser, kind, line, &header, err))
        return false;
    parser->position = position_after(parser->position, kind, &header);
    parser->line++;
    return true;
}

static void took_frames(struct parser *parser, size_t depth, size_t count)
{
    parser->depth = depth + count;
    parser->line += count;
    parser->has_chain = true;
    parser->position = AFTER_FRAME;
}

/* The common case, which needs no parsing: lines of a call chain that have been seen before. */
static void take_known_chain(struct parser *parser)
{
    for (;; parser->line++) {
        uint32_t stopper;
        size_t depth = parser->has_chain ? parser->depth : 0;
        size_t count = line_cache_take_run(parser->cache->line_cache, parser->line,
                                           parser->frames + depth, &stopper);
        if (count)
            took_frames(parser, depth, count);
        struct span line = line_number(parser, parser->line);
        if (stopper - MEANING_ID(stopper) == MEANS_INLINED) {
            on_frame(parser, stopper);
            parser->position = AFTER_FRAME;
        } else if (line.size && parser->position == AFTER_FRAME &&
                   parser->line < parser->line_count && line.data[0] == ' ' &&
                   (stopper = frame_cache_known_srcline(parser->cache, line))) {
            on_srcline(parser, stopper);
            parser->position = IN_CHAIN;
        } else {
            return;
        }
    }
}

/* A header that has been seen before, and is one again because known frames follow it. */
static bool take_known_header(struct parser *parser)
{
    if (!header_cache_recall(&parser->cache->headers, line_number(parser, parser->line),
                             parser->layout->has_times, &parser->sample))
        return false;
    uint32_t stopper;
    size_t count =
        line_cache_take_run(parser->cache->line_cache, parser->line + 1, parser->frames, &stopper);
    if (!count)
        return false;
    open_sample(parser);
    parser->line++;
    took_frames(parser, 0, count);
    return true;
}

static bool parse_lines(struct parser *parser, struct error *err)
{
    while (parser->line < parser->line_count) {
        if (!line_number(parser, parser->line).size) {
            if (!close_sample(parser, err))
                return false;
            parser->position = AFTER_SAMPLE;
            parser->line++;
        } else if (!(parser->position == AFTER_SAMPLE && take_known_header(parser)) &&
                   !parse_line(parser, err)) {
            return false;
        }
        if (parser->position >= IN_CHAIN && line_number(parser, parser->line).size)
            take_known_chain(parser);
    }
    return true;
}

/* A last line without a newline is whole if it is spaces or ends in a dso. */
static bool is_whole(struct span line)
{
    struct span text = span_trim_end(line);
    struct header header;
    if (!text.size)
        return line.data[0] != '\t';
    if (header_read_timed(text, &header) || header_read_one_line(text, &header))
        text = header_frame(&header);
    struct frame_text frame;
    return frame_line_address(text).size &&
           ((frame_line_read(text, &frame) & FIELD_DSO) || frame.inlined);
}

bool parse_block(const struct layout *layout, const struct reading *reading,
                 struct reader_thread *thread, struct block *block, struct error *err)
{
    struct frame_cache *cache = thread->frame_cache;
    struct line_index *lines = &cache->lines;
    header_cache_begin_block(&cache->headers, reading->input);
    frame_cache_begin_block(cache, block->text, layout->frame_fields & FIELD_DSO);

    struct span unended = span_after(block->text, lines->starts.items[lines->count]);
    bool is_cut = unended.size && !is_whole(unended);
    struct parser parser = {
        .layout = layout,
        .collector = thread->collector,
        .cache = cache,
        .block = block,
        .needs_lines = reading->options->needs & NEED_LINES,
        .line_count = lines->count + (unended.size && !is_cut),
        .unended = unended.size ? unended : (struct span){0},
        .position = block->is_first ? AT_START : AFTER_SAMPLE,
        .frames = cache->stack.items,
    };
    if (!parse_lines(&parser, err))
        return false;

    block->lines = lines->count;
    if (is_cut) {
        incidents_add(&block->cut_lines, 1, lines->count + 1);
        if (is_blank(unended.data[0]) && parser.position >= IN_CHAIN)
            return true;
    }
    return close_sample(&parser, err);
}
