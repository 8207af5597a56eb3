/* The stacks that bpftrace and the bcc tools print, innermost frame first:
 *
 *     @reads[                       Sampling at 49 Hertz of all threads...
 *         vfs_read+1                    vfs_read
 *         do_syscall_64+91              do_syscall_64
 *     ,                                 read
 *         read+17                       main
 *         main+64                       -                shop (4242)
 *     , shop]: 700                          700
 */
#include "profile/event.h"
#include "profile/naming.h"
#include "read/io/blocks.h"
#include "read/io/pasted.h"

#define MAX_TEXT_BYTES ((size_t)512 << 20)
#define NS_PER_US 1000

typedef ARRAY(struct frame_text) frame_texts;

struct bpf_reader {
    struct reading *reading;
    struct span rest;
    size_t line_number;
    bool counts_microseconds, has_headless_entry;
    struct interner stack_maps; /* the names of bpftrace's maps that have a stack in some key */

    /* Of the entry in hand. Each part is one stack, or all that bcc prints. */
    struct sample sample;
    frame_texts part, kernel, user;
    ARRAY(frame_id) frames;
};

static size_t indentation_of(struct span line)
{
    return line.size - span_trim_start(line).size;
}

/* The name of the map whose entry the line starts, with its @; or nothing. */
static struct span map_name(struct span line)
{
    size_t size = 1;
    while (size < line.size &&
           (is_letter(line.data[size]) || is_digit(line.data[size]) || line.data[size] == '_'))
        size++;
    bool is_entry = size < line.size && line.data[0] == '@' && line.data[size] == '[';
    return (struct span){line.data, is_entry ? size : 0};
}

static bool opens_stack(struct span line)
{
    return map_name(line).size && (span_ends_with(line, "[") || span_ends_with(line, ","));
}

/* A number on its own, below a line of the stack that is indented less. */
static bool is_bcc_count(struct span line, struct span above)
{
    uint64_t count;
    size_t indentation = indentation_of(line), of_above = indentation_of(above);
    return span_to_u64(span_trim(line), &count) && above.size && above.data[0] == ' ' &&
           ((indentation == 4 &&
             (of_above == 2 || (of_above == 4 && span_ends_with(above, "]")))) ||
            (indentation == 8 && of_above == 4));
}

bool bpf_stacks_recognize(struct span head)
{
    for (struct span rest = without_bom(head), above = {0}; rest.size;) {
        struct span line = span_trim_end(span_split(&rest, '\n'));
        if (opens_stack(line) || is_bcc_count(line, above))
            return true;
        above = line;
    }
    return false;
}

static struct span next_line(struct bpf_reader *reader)
{
    reader->line_number++;
    struct span line = span_split(&reader->rest, '\n');
    uncolor_line(line);
    return span_trim_end(line);
}

/* Takes a leading 7f3a5c0012c0 or 0x7f3a5c0012c0, if it is a word of its own. */
static bool take_address(struct span *text, bool *is_high)
{
    struct span rest = *text, word = span_split(&rest, ' ');
    bool has_prefix = span_drop_prefix(&word, "0x"), has_digit = false;
    for (size_t i = 0; i < word.size; i++) {
        if (!is_hex(word.data[i]))
            return false;
        has_digit |= is_digit(word.data[i]);
    }
    if (!word.size || !(has_prefix || (has_digit && rest.size)))
        return false;
    *is_high |= word.size == 2 * sizeof(uint64_t) && word.data[0] >= '8';
    *text = span_trim_start(rest);
    return true;
}

/* Cuts at the offset, as in price+42, price+0x2a, or price+42@/src/shop.c:7. */
static struct span before_offset(struct span text)
{
    for (struct span left = text; span_find_last(left, '+');) {
        left = span_between(text.data, span_find_last(left, '+'));
        struct span after = span_after(text, left.size + 1), offset = span_split(&after, '@');
        span_drop_prefix(&offset, "0x");
        while (offset.size > 1 && is_hex(offset.data[0]))
            offset = span_after(offset, 1);
        if (offset.size == 1 && is_hex(offset.data[0]) && is_digit(span_end(left)[1]))
            return left;
    }
    return text;
}

/* [#3] [ADDRESS] [[inlined]] NAME[+OFFSET] [(LIBRARY)] */
static struct frame_text frame_of(struct span text)
{
    struct frame_text frame = {0};
    if (span_has_shape(text, "#9")) {
        span_split(&text, ' ');
        text = span_trim_start(text);
    }
    while (take_address(&text, &frame.high_address))
        ;
    frame.inlined = span_drop_prefix(&text, "[inlined] ") || span_drop_suffix(&text, " (inlined)");
    const char *open = span_find_last(text, '(');
    if (open && span_ends_with(text, ")") && (open[1] == '/' || open[1] == '[')) {
        frame.dso = before_offset(span_between(open + 1, span_end(text) - 1));
        text = span_trim_end(span_between(text.data, open));
    }
    if (span_ends_with(text, "'") && span_drop_prefix(&text, "b'") && text.size)
        text.size--; /* Python's way to show bytes */
    frame.symbol = span_starts_with(text, "[Missed ") ? span_of("") : before_offset(text);
    return frame;
}

static bool is_kernel_frame(const struct frame_text *frame)
{
    static const char *const entries[] = {"entry_SYS",         "do_syscall_64",  "asm_exc_",
                                          "asm_sysvec_",       "asm_common_",    "el0t_64_",
                                          "secondary_startup", "common_startup", "ret_from_fork",
                                          "start_secondary",   "start_kernel",   "system_call_"};
    for (size_t i = 0; i < COUNT_OF(entries); i++)
        if (span_starts_with(frame->symbol, entries[i]))
            return true;
    return frame->high_address;
}

/* Nothing marks the kernel's frames, but all within one of its entry points are its own. */
static void end_part(struct bpf_reader *reader, bool is_kernel)
{
    size_t kernel_depth = reader->part.count;
    while (!is_kernel && kernel_depth && !is_kernel_frame(&reader->part.items[kernel_depth - 1]))
        kernel_depth--;
    for (size_t i = 0; i < reader->part.count; i++) {
        frame_texts *frames = i < kernel_depth ? &reader->kernel : &reader->user;
        reader->part.items[i].high_address = i < kernel_depth;
        ARRAY_PUSH(*frames, reader->part.items[i]);
    }
    reader->part.count = 0;
}

static void begin_entry(struct bpf_reader *reader)
{
    reader->sample = SAMPLE_INIT;
    reader->part.count = reader->kernel.count = reader->user.count = reader->frames.count = 0;
}

static void name_frames(struct bpf_reader *reader, const frame_texts *frames)
{
    for (size_t i = 0; i < frames->count; i++) {
        const struct frame_text *text = &frames->items[i];
        reader->reading->input->fields |= (text->high_address ? FIELD_IP : 0) |
                                          (text->dso.size ? FIELD_DSO : 0) |
                                          (text->inlined ? FIELD_INLINED : 0);
        ARRAY_PUSH(reader->frames, name_frame(reader->reading->profile, text));
    }
}

static bool end_entry(struct bpf_reader *reader, struct span value, struct error *err)
{
    struct collector *collector = reader->reading->threads[0].collector;
    struct sample *sample = &reader->sample;
    if (!span_to_u64(span_trim(value), &sample->count))
        return fail(err, "a stack's value must be a whole number, as from count() or sum()");
    sample->has_period = reader->counts_microseconds;
    if (sample->has_period)
        sample->event = profile_string(reader->reading->profile, span_of(EVENT_OFF_CPU));
    if (sample->has_period && __builtin_mul_overflow(sample->count, NS_PER_US, &sample->period))
        return fail(err, WEIGHTS_OVERFLOW);
    input_list_metric(reader->reading->input, sample->event)->unit =
        sample->has_period ? UNIT_NANOSECONDS : NULL;
    if (!sample->count || !collector_accepts(collector, sample))
        return true;
    end_part(reader, false);
    name_frames(reader, &reader->kernel);
    name_frames(reader, &reader->user);
    return collector_add(collector, sample, reader->frames.items, reader->frames.count, err);
}

/* Of the keys beside the stacks, the first that is no number is taken for the command. */
static void take_keys(struct bpf_reader *reader, struct span keys)
{
    while (keys.size && !reader->sample.comm) {
        struct span key = span_trim(span_split(&keys, ','));
        uint64_t number;
        if (key.size && !span_to_u64(key, &number))
            reader->sample.comm = profile_string(reader->reading->profile, key);
    }
}

static bool read_map_entry(struct bpf_reader *reader, struct span line, struct error *err)
{
    struct span name = map_name(line);
    begin_entry(reader);
    if (reader->stack_maps.count > 1 || name.size > 1)
        reader->sample.event = profile_string(reader->reading->profile, name);
    for (line = span_after(line, name.size + 1);; line = next_line(reader)) {
        const char *end = span_find(line, "]:");
        bool has_keys = line.data == span_end(name) + 1 || span_starts_with(line, ",");
        if (has_keys || span_starts_with(line, "]:")) {
            end_part(reader, false);
            take_keys(reader, span_between(line.data, end ? end : span_end(line)));
            if (end)
                return end_entry(reader, span_between(end + 2, span_end(line)), err);
        } else if (line.size && is_blank(line.data[0])) {
            ARRAY_PUSH(reader->part, frame_of(span_trim_start(line)));
        } else if (line.size) {
            return fail(err, "a frame is not indented; was the text wrapped by a terminal?");
        }
        if (!reader->rest.size) {
            note_cut_line(reader->reading->input, reader->line_number);
            return true;
        }
    }
}

/* "-                shop (4242)" from profile and offcputime; "shop [4242]" from stackcount. */
static bool take_task(struct bpf_reader *reader, struct span text)
{
    const char *open =
        span_drop_prefix(&text, "-  ") ? span_find_last(text, '(') : span_find_last(text, '[');
    uint64_t pid;
    if (!open || open + 1 == span_end(text) ||
        !span_to_u64(span_between(open + 1, span_end(text) - 1), &pid) || pid > INT32_MAX)
        return false;
    reader->sample.pid = (int32_t)pid;
    reader->sample.comm =
        profile_string(reader->reading->profile, span_trim(span_between(text.data, open)));
    return true;
}

static bool read_bcc_line(struct bpf_reader *reader, struct span line, struct error *err)
{
    struct span text = span_trim_start(line);
    uint64_t count;
    if (span_starts_with(text, "waker:") || span_starts_with(text, "target:"))
        return fail(err, "this joins the stacks of two threads; have the tool fold them, with -f");
    if (span_to_u64(text, &count)) {
        bool ok = end_entry(reader, text, err);
        begin_entry(reader);
        return ok;
    }
    if (span_is(text, "--"))
        end_part(reader, true);
    else if (!take_task(reader, text))
        ARRAY_PUSH(reader->part, frame_of(text));
    return true;
}

/* Outside an entry, "]: 700" or ", shop]: 700" ends one whose first lines are gone. */
static void note_if_headless(struct bpf_reader *reader, struct span line)
{
    struct input *input = reader->reading->input;
    bool may_end_entry = span_starts_with(line, "]") || span_starts_with(line, ",") ||
                         (reader->line_number == 1 && !map_name(line).size);
    if (reader->has_headless_entry || !may_end_entry || !span_find(line, "]: "))
        return;
    reader->has_headless_entry = true;
    notes_add(&input->notes,
              "warning: %s: the stack that ends at line %zu is cut short at its start, so its "
              "sample is left out",
              input->path, reader->line_number);
}

static bool read_line(struct bpf_reader *reader, struct error *err)
{
    struct span line = next_line(reader), name = map_name(line);
    if (reader->stack_maps.count) {
        note_if_headless(reader, line);
        return !interner_find(&reader->stack_maps, name.data, name.size) ||
               read_map_entry(reader, line, err);
    }
    if (line.size && is_blank(line.data[0]))
        return read_bcc_line(reader, line, err);
    if (span_starts_with(line, "Tracing off-CPU time (us)"))
        reader->counts_microseconds = reader->reading->input->has_large_counts = true;
    return !line.size || !(reader->part.count || reader->kernel.count) ||
           span_starts_with(line, "WARN") ||
           fail(err, "a frame is not indented; was the text wrapped by a terminal?");
}

bool bpf_stacks_read(struct reading *reading, struct error *err)
{
    struct buffer text = {0};
    bool ok = byte_stream_read_all(reading->in, &text, MAX_TEXT_BYTES, err);
    struct bpf_reader reader = {reading, without_bom(buffer_span(&text)), .sample = SAMPLE_INIT};
    for (struct span rest = reader.rest; ok && rest.size;) {
        struct span line = span_trim_end(span_split(&rest, '\n'));
        if (opens_stack(line))
            interner_put(&reader.stack_maps, line.data, map_name(line).size, NULL);
    }
    reading->input->fields |= FIELD_SYM | FIELD_CALLCHAIN;
    while (ok && reader.rest.size)
        ok = read_line(&reader, err) || fail_in(err, "line %zu", reader.line_number);
    if (ok && !reader.stack_maps.count && (reader.part.count || reader.kernel.count))
        note_cut_line(reading->input, reader.line_number);

    interner_release(&reader.stack_maps);
    free(reader.part.items);
    free(reader.kernel.items);
    free(reader.user.items);
    free(reader.frames.items);
    buffer_release(&text);
    return ok;
}
