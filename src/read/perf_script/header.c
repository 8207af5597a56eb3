#include "read/perf_script/header.h"

#include "read/perf_script/frame_line.h"

#define PID_COLUMNS 6
#define MISC_COLUMNS 6
#define LATENCY_COMM_COLUMNS 8 /* --latency has "%8.8s %5d %3d " for comm, tid and cpu */
#define LATENCY_CPU_COLUMNS 4
#define SECONDS_DIGITS 5

static const struct task no_task = {.pid = NO_NUMBER, .tid = NO_NUMBER, .cpu = NO_NUMBER};

struct word {
    struct span text;
    size_t blanks; /* before it */
    struct span after;
};

static struct word next_word(struct span rest)
{
    struct span start = span_trim_start(rest);
    size_t size = 0;
    while (size < start.size && !is_blank(start.data[size]))
        size++;
    return (struct word){{start.data, size}, rest.size - start.size, span_after(start, size)};
}

static bool is_address_column(struct word word)
{
    for (size_t i = 0; i < word.text.size; i++)
        if (!is_hex(word.text.data[i]))
            return false;
    return word.text.size && word.text.size < ADDRESS_COLUMNS &&
           word.blanks + word.text.size >= ADDRESS_COLUMNS;
}

static bool read_number(struct span text, int32_t *number)
{
    uint64_t value;
    bool negative = span_drop_prefix(&text, "-");
    if (!span_to_u64(text, &value) || value > UINT32_MAX || (negative && value != 1))
        return false;
    *number = negative ? -1 : (int32_t)(uint32_t)value;
    return true;
}

static struct span skip_blanks(struct span text, size_t most)
{
    return span_after(text, MIN(most, text.size - span_trim_start(text).size));
}

/* "%5d " or "%5d/%-5d ", 7 wide in newer perf. `extra` is columns to count as if they were there.
 */
static void read_pid(struct span *rest, bool is_timed, size_t extra, struct task *task)
{
    struct word word = next_word(*rest);
    struct span second = word.text, first = span_split(&second, '/');
    bool is_pair = first.size < word.text.size;
    size_t columns = word.blanks + first.size;
    bool follows_tab = word.blanks && word.text.data[-1] == '\t';
    bool fits = is_timed ? is_pair || follows_tab || columns + extra >= PID_COLUMNS
                         : columns + extra >= PID_COLUMNS && columns + extra < PERIOD_COLUMNS;
    int32_t pid = NO_NUMBER, tid;
    if (!fits || !read_number(is_pair ? second : first, &tid) ||
        (is_pair && !read_number(first, &pid)))
        return;
    task->pid = pid;
    task->tid = tid;
    *rest = is_pair && columns > second.size ? skip_blanks(word.after, columns - 1 - second.size)
                                             : word.after;
}

/* What may stand between the comm and the time, in order. */
static struct span read_task_fields(struct span rest, bool is_timed, size_t extra,
                                    struct task *task)
{
    read_pid(&rest, is_timed, extra, task);

    struct word word = next_word(rest);
    struct span cpu = word.text;
    bool is_cpu = span_drop_prefix(&cpu, "[")
                      ? span_drop_suffix(&cpu, "]") && cpu.size >= 3
                      : word.blanks + cpu.size == LATENCY_CPU_COLUMNS &&
                            (word.blanks > 1 || (task->tid != NO_NUMBER && !extra));
    if (is_cpu && read_number(cpu, &task->cpu))
        word = next_word(rest = word.after);

    if (word.text.size == 1 && word.text.data[0] && strchr("KUHGg", word.text.data[0]) &&
        word.after.size - span_trim_start(word.after).size >= MISC_COLUMNS - 1)
        word = next_word(rest = span_after(word.after, MISC_COLUMNS - 2));

    struct word clock = next_word(word.after);
    if (span_has_shape(word.text, "9999-99-99") && span_has_shape(clock.text, "99:99:99"))
        rest = clock.after;
    return rest;
}

/* "%10lu " and "%*s: ". Returns the tail. */
static struct span read_counts(struct span rest, size_t least_period_columns, struct header *header)
{
    struct word word = next_word(rest);
    size_t columns = word.blanks + word.text.size;
    header->has_period = columns >= least_period_columns &&
                         (columns < ADDRESS_COLUMNS || word.blanks == 1) &&
                         span_to_u64(word.text, &header->period);
    if (header->has_period)
        word = next_word(rest = word.after);

    struct span event = word.text;
    if (span_is(event, "raw")) { /* old perf's name for -e r1a8 is "raw 0x1a8" */
        word = next_word(word.after);
        event = span_between(event.data, span_end(word.text));
    }
    bool has_event = event.size > 1 && span_drop_suffix(&event, ":");
    header->event = (struct span){event.data, has_event ? event.size : 0};
    return has_event ? word.after : rest;
}

static const char *digits_start(const char *line, const char *end)
{
    while (end > line && is_digit(end[-1]))
        end--;
    return end;
}

bool fraction_read(struct span digits, uint64_t *ns)
{
    static const uint32_t ns_per_unit[] = {1000, 100, 10, 1};
    if (!span_to_u64(digits, ns))
        return false;
    *ns *= ns_per_unit[MAX(digits.size, US_DIGITS) - US_DIGITS];
    return true;
}

bool header_read_counts(struct span text, struct header *header)
{
    return !read_counts(text, 0, header).size && header->has_period && header->event.size;
}

static bool has_padded_comm(struct span line)
{
    struct word tid = next_word(span_after(line, MIN(line.size, LATENCY_COMM_COLUMNS)));
    struct word cpu = next_word(tid.after);
    if (tid.blanks && span_has_shape(tid.text, "9") && span_has_shape(cpu.text, "9") &&
        cpu.blanks + cpu.text.size == LATENCY_CPU_COLUMNS)
        return false;
    /* perf 2.6.38 has "%16s-%-5d". */
    return line.size > COMM_COLUMNS + 1 && line.data[0] == ' ' &&
           (line.data[COMM_COLUMNS] == ' ' ||
            (line.data[COMM_COLUMNS] == '-' && is_digit(line.data[COMM_COLUMNS + 1])));
}

/* "%5lu.%06lu:", or nine decimals. Old simpleperf leaves the microseconds unpadded, before a tab.
 */
static bool read_time(struct span line, const char *colon, struct header *header)
{

    const char *fraction = digits_start(line.data, colon);
    size_t decimals = (size_t)(colon - fraction);
    bool before_tab = colon + 1 < span_end(line) && colon[1] == '\t';
    if (decimals < (before_tab ? 1 : US_DIGITS) || decimals > NS_DIGITS || fraction == line.data ||
        fraction[-1] != '.')
        return false;
    const char *seconds = digits_start(line.data, fraction - 1);
    if (seconds == fraction - 1 || (seconds > line.data && !is_blank(seconds[-1])))
        return false;

    uint64_t whole, fraction_ns;
    header->fraction = span_between(fraction, colon);
    if (!span_to_u64(span_between(seconds, fraction - 1), &whole) ||
        whole >= NO_TIME / NS_PER_SECOND || !fraction_read(header->fraction, &fraction_ns))
        return false;
    header->time_ns = whole * NS_PER_SECOND + fraction_ns;

    /* The time's own padding is no part of the task. Where that is missing, as in text whose
     * blanks were squeezed, the task ends in no blank at all, which tells task_read so. */
    struct span task = span_between(line.data, seconds);
    size_t digits = (size_t)(fraction - 1 - seconds);
    size_t padding = SECONDS_DIGITS - MIN(digits, SECONDS_DIGITS);
    size_t blanks = task.size - span_trim_end(task).size;
    struct word period = next_word(span_between(colon + 1, span_end(line)));
    bool is_squeezed = period.blanks == 1 && period.text.size < PERIOD_COLUMNS - 1 &&
                       span_has_shape(period.text, "9");
    task.size -= is_squeezed ? blanks : MIN(blanks, padding);
    header->task_text = task;
    return true;
}

bool header_read_timed(struct span line, struct header *header)
{
    for (struct span rest = line; rest.size;) {
        const char *colon = memchr(rest.data, ':', rest.size);
        if (!colon)
            break;
        rest = span_between(colon + 1, span_end(line));
        if (read_time(line, colon, header)) {
            header->is_timed = true;
            header->is_comm_only = false;
            header->is_one_line = header->is_padded =
                header->task_text.size >= COMM_COLUMNS && has_padded_comm(line);
            header->tail = read_counts(rest, 0, header);
            return true;
        }
    }
    return false;
}

/* Where a comm may end next: at the end of a word, or at once if the line starts with a blank. */
static size_t next_comm_size(struct span line, size_t size)
{
    return (size_t)(next_word(span_after(line, size)).after.data - line.data);
}

static size_t first_comm_size(struct span line)
{
    return line.size && is_blank(line.data[0]) ? 0 : next_comm_size(line, 0);
}

static bool is_all_task_fields(struct span text, size_t extra, struct task *task)
{
    *task = no_task;
    return !span_trim_start(read_task_fields(text, true, extra, task)).size;
}

struct task task_read(struct span text, bool is_padded)
{
    struct task task;
    size_t extra = text.size && !is_blank(span_end(text)[-1]) ? PID_COLUMNS : 0;
    size_t size = COMM_COLUMNS;
    if (is_padded) {
        struct span fields = span_after(text, size);
        span_drop_prefix(&fields, "-");
        is_all_task_fields(fields, PID_COLUMNS, &task);
    } else {
        /* With no comm before it, the first field lacks one blank. */
        size = first_comm_size(text);
        while (!is_all_task_fields(span_after(text, size), extra + !size, &task))
            size = next_comm_size(text, size);
    }
    task.comm = span_trim((struct span){text.data, size});

    return task;
}

struct span header_without_last_misc(struct span line)
{
    struct span text = span_trim_end(line);
    bool has_misc = text.size >= 2 && line.size - text.size >= MISC_COLUMNS - 1 &&
                    span_end(text)[-2] == ' ' && strchr("KUHGg", span_end(text)[-1]);
    return has_misc ? span_trim_end((struct span){text.data, text.size - 1}) : text;
}

/* Whether all after the comm is fields. Free text may follow only what is surely an event. */
static bool read_untimed_fields(struct span line, size_t comm_size, struct header *header)
{
    *header = (struct header){.task = no_task, .time_ns = NO_TIME};
    struct task *task = &header->task;
    task->comm = span_trim((struct span){line.data, comm_size});

    header->is_comm_only = comm_size == line.size;

    struct span fields = span_after(line, comm_size);
    struct span rest = read_task_fields(fields, false, !comm_size, task);
    header->tail = read_counts(rest, PERIOD_COLUMNS - (rest.data == line.data), header);
    return !header->tail.size || is_address_column(next_word(header->tail)) ||
           (header->event.size && (task->tid != NO_NUMBER || span_find_last(header->event, ':')));
}

bool header_read_untimed(struct span line, bool short_is_comm, struct header *header)
{
    if (short_is_comm && line.size <= COMM_BYTES)
        return read_untimed_fields(line, line.size, header);
    for (size_t size = first_comm_size(line);
         span_trim_start((struct span){line.data, size}).size <= COMM_BYTES;
         size = next_comm_size(line, size))
        if (read_untimed_fields(line, size, header))
            return true;
    /* With no comm, a long event or period starts the line. */
    return read_untimed_fields(line, 0, header) && !header->tail.size;
}

bool header_read_one_line(struct span line, struct header *header)
{
    /* A comm reaches its last column. So do a tid and a period, but those are what they seem. */
    bool found = read_untimed_fields(line, 0, header) && header->tail.data > line.data &&
                 is_address_column(next_word(header->tail));
    bool is_sure = found && header->task.tid != NO_NUMBER &&
                   (header->has_period || line.data[COMM_COLUMNS - 1] == ' ');
    if (has_padded_comm(line) && !is_sure)
        found = read_untimed_fields(line, COMM_COLUMNS, header);
    header->is_one_line = true;
    return found;
}

static bool is_page_size(struct span word)
{
    uint64_t number;
    return span_is(word, "N/A") || (word.size > 1 && strchr("BKMG", span_end(word)[-1]) &&
                                    span_to_u64((struct span){word.data, word.size - 1}, &number));
}

/* Registers, a branch stack or the instruction, with whatever follows; or only a physical address
 * and page sizes. */
bool header_is_trailer(struct span text)
{
    struct word word = next_word(text);
    if (span_starts_with(word.text, "ABI:") || span_is(word.text, "ilen:") ||
        span_is(word.text, "insn:") ||
        (span_starts_with(word.text, "0x") && span_find(word.text, "/0x")))
        return true;
    word.blanks++; /* no blank separates the address's column */
    if (is_address_column(word))
        word = next_word(word.after);
    while (is_page_size(word.text))
        word = next_word(word.after);
    return !word.text.size;
}

struct span header_frame(const struct header *header)
{
    /* A data address is one column narrower than a frame's, which tells them apart on the header
     * of a call chain. */
    size_t least_columns = header->is_one_line ? ADDRESS_COLUMNS : ADDRESS_COLUMNS + 1;
    const char *start = NULL, *end = span_end(header->tail);
    for (struct word word = next_word(header->tail); word.text.size; word = next_word(word.after)) {
        if (start && header_is_trailer(span_between(word.text.data - word.blanks, end))) {
            end = word.text.data;
            break;
        }
        if (is_address_column(word) && word.blanks + word.text.size >= least_columns)
            start = word.text.data;
    }
    /* Where blanks were squeezed, a frame is known by its dso. */
    struct frame_text frame;
    if (!start && header->is_one_line && frame_line_address(header->tail).size &&
        (frame_line_read(header->tail, &frame) & FIELD_DSO))
        start = span_trim_start(header->tail).data;
    return span_trim_end(span_between(start ? start : end, end));
}
