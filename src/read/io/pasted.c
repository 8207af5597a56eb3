#include "read/io/pasted.h"

#include "read/io/blocks.h"
#include "read/perf_script/frame_line.h"
#include "read/perf_script/header.h"

#define NO_BREAK_SPACE "\xc2\xa0"
#define ESCAPE '\033'
#define LEAST_ADDRESS_DIGITS 3
#define MOST_STAMP_BYTES 200
#define MOST_NUMBER_COLUMNS 9 /* a period, a padded command and an address all end later */
#define CAT_NUMBER_COLUMNS 6

struct mender {
    void (*mend)(struct mender *mender, struct span line); /* appends to `mended` */
    struct buffer line, mended;
    size_t sent; /* of `mended` */
    bool follows_frame, follows_return;
};

static void *mender_new(void (*mend)(struct mender *, struct span))
{
    struct mender *mender = NEW(struct mender, 1);
    mender->mend = mend;
    return mender;
}

static void mender_free(void *state)
{
    struct mender *mender = state;
    buffer_release(&mender->line);
    buffer_release(&mender->mended);
    free(mender);
}

/* Some editors end lines in CR alone. An endless line is passed on, for the reader to refuse. */
static void take_line(struct mender *mender, struct decoder_io *io)
{
    if (mender->follows_return)
        span_drop_prefix(&io->in, "\n");
    size_t size = 0;
    while (size < io->in.size && io->in.data[size] != '\n' && io->in.data[size] != '\r')
        size++;
    bool has_ended = size < io->in.size;
    mender->follows_return = has_ended && io->in.data[size] == '\r';
    buffer_append(&mender->line, (struct span){io->in.data, size});
    io->in = span_after(io->in, size + has_ended);
    if (has_ended || io->in_is_last || mender->line.size > MAX_LINE_BYTES) {
        mender->mend(mender, buffer_span(&mender->line));
        buffer_append(&mender->mended, span_of(has_ended ? "\n" : ""));
        mender->line.size = 0;
    }
}

static enum decoded mender_step(void *state, struct decoder_io *io)
{
    struct mender *mender = state;
    if (mender->sent == mender->mended.size)
        mender->sent = mender->mended.size = 0;
    while (mender->mended.size - mender->sent < io->out_size &&
           (io->in.size || (io->in_is_last && mender->line.size)))
        take_line(mender, io);
    size_t size = MIN(io->out_size, mender->mended.size - mender->sent);
    io->out = mempcpy(io->out, buffer_span(&mender->mended).data + mender->sent, size);
    io->out_size -= size;
    mender->sent += size;
    return mender->line.size || mender->sent < mender->mended.size ? DECODED_PART : DECODED_WHOLE;
}

/* The size of the code that starts the text, such as ESC[01;31m or grep's ESC[K; or 0. */
static size_t color_code_size(struct span text)
{
    struct span rest = text;
    if (span_drop_prefix(&rest, "\033(B"))
        return text.size - rest.size;
    if (!span_drop_prefix(&rest, "\033["))
        return 0;
    while (rest.size && (is_digit(rest.data[0]) || rest.data[0] == ';' || rest.data[0] == ':'))
        rest = span_after(rest, 1);
    return span_drop_prefix(&rest, "m") || span_drop_prefix(&rest, "K") ? text.size - rest.size : 0;
}

static bool has_color(struct span text)
{
    for (const char *at; (at = span_find_last(text, ESCAPE)); text = span_between(text.data, at))
        if (color_code_size(span_between(at, span_end(text))))
            return true;
    return false;
}

/* `to` may be where the line is. Returns the end of the copy. */
static char *copy_plainly(char *to, struct span line)
{
    while (line.size) {
        size_t skipped = line.data[0] == ESCAPE ? color_code_size(line) : 0;
        if (!skipped && span_starts_with(line, NO_BREAK_SPACE)) {
            *to++ = ' ';
            skipped = strlen(NO_BREAK_SPACE);
        } else if (!skipped) {
            *to++ = line.data[skipped++];
        }
        line = span_after(line, skipped);
    }
    return to;
}

void uncolor_line(struct span line)
{
    if (has_color(line)) {
        char *end = copy_plainly((char *)line.data, line);
        memset(end, ' ', (size_t)(span_end(line) - end));
    }
}

static bool has_odd_characters(struct span head)
{
    return span_find(head, NO_BREAK_SPACE) || has_color(head) ||
           (span_find_last(head, '\r') && !span_find_last(head, '\n'));
}

static void mend_characters(struct mender *mender, struct span line)
{
    char *start = buffer_reserve(&mender->mended, line.size);
    mender->mended.size += (size_t)(copy_plainly(start, line) - start);
}

/* The size of the stamp that a CI log puts before a line, or 0:
 *
 *     2027-01-04T09:15:02.1234567Z      [2027-01-04 09:15:02]      [09:15:02]
 *     job<TAB>step<TAB>2027-01-04T09:15:02.1234567Z                2027-01-04T09:15:02.123456Z 01O
 */
static size_t stamp_size(struct span line)
{
    const char *colon = memchr(line.data, ':', MIN(line.size, MOST_STAMP_BYTES));
    if (!colon || colon - line.data < 2 ||
        !span_has_shape(span_between(colon - 2, span_end(line)), "99:99:99"))
        return 0;
    struct span before = span_between(line.data, colon - 2);
    const char *tab = span_find_last(before, '\t');
    before = tab ? span_between(tab + 1, span_end(before)) : before;
    span_drop_prefix(&before, "[");
    if (before.size && !(before.size == strlen("2027-01-04T") && span_has_shape(before, "9999")))
        return 0;
    struct span rest = span_between(colon, span_end(line));
    while (rest.size && !is_blank(rest.data[0]))
        rest = span_after(rest, 1);
    span_drop_prefix(&rest, " ");
    if (span_has_shape(rest, "99O") || span_has_shape(rest, "99E"))
        rest = span_after(rest, MIN(rest.size, strlen("01O ")));
    return line.size - rest.size;
}

static bool has_stamps(struct span head)
{
    ptrdiff_t lead = 0;
    for (struct span rest = without_bom(head); rest.size;)
        lead += stamp_size(span_split(&rest, '\n')) ? 1 : -1;
    return lead > 0;
}

static void mend_stamp(struct mender *mender, struct span line)
{
    line = without_bom(line);
    buffer_append(&mender->mended, span_after(line, stamp_size(line)));
}

struct line_number {
    uint64_t value;
    char mark;        /* that follows it: a tab, a blank, or grep's : or - */
    struct span rest; /* the line as it was before it was numbered */
};

/* cat -n and nl write "    12<TAB>", less -N and editors "     12 ", and grep -n "12:" or "12-". */
static bool read_line_number(struct span line, struct line_number *number)
{
    size_t start = 0;
    while (start < line.size && line.data[start] == ' ')
        start++;
    size_t end = start;
    while (end < line.size && is_digit(line.data[end]))
        end++;
    if (end > MOST_NUMBER_COLUMNS ||
        !span_to_u64((struct span){line.data + start, end - start}, &number->value))
        return false;
    struct span rest = span_after(line, end);
    const char *tab = memchr(line.data, '\t', MIN(line.size, MOST_NUMBER_COLUMNS));
    if (!start && tab && tab - line.data == CAT_NUMBER_COLUMNS &&
        !span_trim(span_between(rest.data, tab)).size)
        rest = span_between(tab, span_end(line)); /* nl -n ln pads on the right */
    number->mark = rest.size ? rest.data[0] : ' ';
    bool is_expanded_tab = end == CAT_NUMBER_COLUMNS && span_drop_prefix(&rest, "  ");
    number->rest = span_after(rest, rest.size && !is_expanded_tab);
    return number->mark == '\t' || number->mark == ' ' ||
           (!start && (number->mark == ':' || number->mark == '-'));
}

/* grep -H puts the file's name first. */
static bool find_line_number(struct span line, struct line_number *number)
{
    if (read_line_number(line, number))
        return true;
    struct span name = span_split(&line, ':');
    return !span_find_last(name, ' ') && read_line_number(line, number) && number->mark == ':';
}

/* Without the field comm, a sample starts with its tid, and new threads have rising ones. */
static bool starts_with_tid(struct span line)
{
    struct header header;
    if (header_read_timed(line, &header))
        header.task = task_read(header.task_text, header.is_padded);
    else if (!header_read_one_line(line, &header) && !header_read_untimed(line, false, &header))
        return false;
    return !header.task.comm.size && header.task.tid != NO_NUMBER;
}

/* Numbers count up by one, or skip lines where a tab or grep's mark sets them apart. A folded stack
 * may start with anything, so there they must be those of all the lines. */
static bool has_line_numbers(struct span head)
{
    size_t counted = 0, others = 0, lines = 0;
    uint64_t last = 0;
    bool has_tabs = false, counts_all_lines = true, may_be_tids = true;
    for (struct span rest = without_bom(head); rest.size;) {
        struct span line = span_split(&rest, '\n');
        struct line_number number;
        lines++;
        if (!find_line_number(line, &number)) {
            others += span_trim(line).size && !span_starts_with(line, "--");
            continue;
        }
        bool counts = number.mark == ' ' ? number.value == last + 1 : number.value > last;
        counted += counts;
        others += !counts;
        may_be_tids =
            may_be_tids && number.mark == ' ' &&
            (!rest.size || (span_trim(number.rest).size && starts_with_tid(span_trim_end(line))));
        has_tabs |= number.mark == '\t';
        counts_all_lines &=
            (number.value == lines && span_find_last(span_trim(number.rest), ' ')) || !rest.size;
        last = number.value;
    }
    return counted > 2 * others && !may_be_tids &&
           (has_tabs ||
            (counted > 1 && (counts_all_lines || head.data[0] == ' ' || !folded_recognize(head))));
}

static void mend_line_number(struct mender *mender, struct span line)
{
    struct line_number number;
    line = without_bom(line);
    buffer_append(&mender->mended, find_line_number(line, &number) ? number.rest : line);
}

/* An address and then a name, where a header would have a command and then numbers or an event. */
static bool is_bare_frame(struct span line)
{
    struct span address = frame_line_address(line);
    struct span after = span_trim(span_between(span_end(address), span_end(line)));
    struct span rest = after, word = span_split(&rest, ' ');
    struct header header;
    return address.size >= (span_ends_with(after, ")") ? 1 : LEAST_ADDRESS_DIGITS) && word.size &&
           !is_digit(word.data[0]) && !span_has_shape(word, "[9") && !span_ends_with(word, ":") &&
           after.data == span_end(address) + 1 && !header_read_timed(line, &header);
}

bool text_has_lost_indentation(struct span head)
{
    ptrdiff_t lead = 0;
    for (struct span rest = head; rest.size;) {
        struct span line = span_trim_end(span_split(&rest, '\n'));
        size_t column = frame_line_address_end(line);
        if (column > ADDRESS_COLUMNS)
            return false;
        if (column < ADDRESS_COLUMNS) /* which a kernel's address fills after a single blank */
            lead +=
                is_bare_frame(line) ? 3 : -(line.size > 0); /* beside a header and a source line */
    }
    return lead > 0 && !folded_recognize(head) && !bpf_stacks_recognize(head);
}

/* Without its indentation, only a time surely tells a header from a frame. */
static bool can_indent(struct span head)
{
    struct header header;
    return text_has_lost_indentation(head) && header_read_timed(head, &header);
}

static void mend_indentation(struct mender *mender, struct span line)
{
    struct buffer *out = &mender->mended;
    struct frame_text ignored;
    size_t start = out->size;
    bool is_frame = is_bare_frame(line);
    buffer_append(out, span_of(is_frame ? "\t" : "  "));
    buffer_append(out, span_trim_start(line));
    struct span indented = span_trim_end(span_after(buffer_span(out), start));
    if (!is_frame && !(mender->follows_frame && srcline_read(indented, &ignored))) {
        out->size = start;
        buffer_append(out, line);
    }
    mender->follows_frame = is_frame;
}

static void *characters_create(void)
{
    return mender_new(mend_characters);
}

static void *stamps_create(void)
{
    return mender_new(mend_stamp);
}

static void *line_numbers_create(void)
{
    return mender_new(mend_line_number);
}

static void *indentation_create(void)
{
    return mender_new(mend_indentation);
}

static bool is_text(struct span head)
{
    bool has_controls = false;
    for (size_t i = 0; i < head.size; i++)
        has_controls |= (unsigned char)head.data[i] < '\a';
    return !has_controls;
}

const struct decoder *pasted_decoder_for(struct span head)
{
    static const struct {
        bool (*is_needed)(struct span head);
        struct decoder decoder;
    } menders[] = {
        {has_odd_characters, {"text", {0}, characters_create, mender_step, mender_free}},
        {has_stamps, {"text", {0}, stamps_create, mender_step, mender_free}},
        {has_line_numbers, {"text", {0}, line_numbers_create, mender_step, mender_free}},
        {can_indent, {"text", {0}, indentation_create, mender_step, mender_free}},
    };
    for (size_t i = is_text(head) ? 0 : COUNT_OF(menders); i < COUNT_OF(menders); i++)
        if (menders[i].is_needed(head))
            return &menders[i].decoder;
    return NULL;
}
