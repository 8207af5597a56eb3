/* Folded stacks: one line a stack, outermost frame first, then its count.
 *
 *     main;weave;pick_thread 12
 *     Shop.main_[j];write;vfs_write_[k] 3       async-profiler marks each frame's kind
 *      10                                       py-spy's samples outside Python
 */
#include "profile/naming.h"
#include <math.h>

#include "read/io/blocks.h"
#include "read/io/pasted.h"
#include "read/perf_script/frame_line.h"

#define MOST_COUNT_BYTES 63
#define LARGE_COUNT 1000

struct folded_thread {
    struct interner names; /* to frame ids */
    unsigned fields;       /* that the kinds of its frames give */
    bool has_one_count, has_two_counts;
    ptrdiff_t large_lead; /* of the lines with a large count over the others */
    ARRAY(frame_id) frames;
    struct buffer previous;        /* sorted lines share their outer frames with the line before */
    ARRAY(uint32_t) previous_ends; /* of each of its frames, after the semicolon */
    ARRAY(frame_id) outermost_first;
};

struct folded {
    struct reading *reading;
    struct folded_thread *threads;
};

/* 12, 0.25 or 2.5e-1, as a sample's count and shortfall. */
static bool read_count(struct span text, struct sample *sample)
{
    sample->shortfall = 0;
    if (span_to_u64(text, &sample->count))
        return true;
    char digits[MOST_COUNT_BYTES + 1], *end;
    if (!text.size || text.size > MOST_COUNT_BYTES)
        return false;
    *(char *)mempcpy(digits, text.data, text.size) = '\0';
    long double count = strtold(digits, &end), whole = ceill(count);
    if (*end || strspn(digits, "0123456789.eE+-") < text.size || count < 0 || count > INT64_MAX)
        return false;
    uint64_t one = power_of_ten(MOST_DECIMALS);
    sample->count = (uint64_t)whole;
    sample->shortfall = (uint64_t)llroundl((whole - count) * one);
    sample->count -= sample->shortfall / one;
    sample->shortfall %= one;
    return true;
}

static bool split_line(struct span line, struct span *stack, struct sample *sample)
{
    size_t size = line.size;
    while (size && !is_blank(line.data[size - 1]))
        size--;
    *stack = span_trim((struct span){line.data, size});
    return read_count(span_after(line, size), sample);
}

static bool is_comment(struct span line)
{
    return span_is(line, "#") || span_starts_with(line, "# ");
}

/* perf's own text has lines such as "job 41207" too, but indents what follows them, and ends its
 * headers in a blank. So most lines must fit, and the first of all if none has a semicolon. */
bool folded_recognize(struct span head)
{
    size_t fitting = 0, others = 0;
    bool is_cut = head.size > HEAD_BYTES / 2, has_semicolon = false, is_indented = false;
    for (struct span rest = without_bom(head); rest.size;) {
        struct span line = span_trim_end(span_split(&rest, '\n')), stack;
        struct sample count;
        if (!line.size || is_comment(line))
            continue;
        if (!rest.size && is_cut && fitting + others)
            break;
        if (!rest.size && is_cut)
            return !span_find_last(line, '\0'); /* no header is so long */
        bool fits = split_line(line, &stack, &count) && !span_find_last(line, '\0');
        has_semicolon |= fits && span_find_last(stack, ';');
        if (fits && !stack.size && (line.size < 2 || !is_blank(line.data[1])))
            continue;
        is_indented |= frame_line_is_indented(line);
        if (fits && stack.size && (has_semicolon || !is_blank(line.data[0])))
            fitting++;
        else
            others++;
    }
    return has_semicolon ? fitting >= others || !is_indented : fitting && !others;
}

/* difffolded.pl writes the count before a change, and then that after it. */
static bool ends_in_count(struct span stack)
{
    struct sample count;
    return split_line(stack, &stack, &count);
}

static frame_id frame_named(struct profile *profile, struct folded_thread *thread, struct span name)
{
    bool added;
    struct interned *known = interner_put(&thread->names, name.data, name.size, &added);
    if (added) {
        struct frame_text text = {.high_address = span_drop_suffix(&name, "_[k]")};
        text.inlined = span_drop_suffix(&name, "_[i]");
        text.is_jit = span_drop_suffix(&name, "_[j]") || span_drop_suffix(&name, "_[0]") ||
                      span_drop_suffix(&name, "_[1]");
        text.symbol = name;
        thread->fields |= (text.high_address || text.inlined || text.is_jit ? FIELD_IP : 0);
        known->value = name_frame(profile, &text);
    }
    return known->value;
}

/* Leaves the stack's frames in thread->frames, innermost first. */
static void read_frames(struct profile *profile, struct folded_thread *thread, struct span stack)
{
    size_t same = 0, most = MIN(stack.size, thread->previous.size), depth = 0;
    while (same + 32 <= most && memcmp(stack.data + same, thread->previous.data + same, 32) == 0)
        same += 32;
    while (depth + 1 < thread->previous_ends.count && thread->previous_ends.items[depth] <= same)
        depth++;
    thread->previous_ends.count = thread->outermost_first.count = depth;

    struct span rest = span_after(stack, depth ? thread->previous_ends.items[depth - 1] : 0);
    while (rest.size) {
        ARRAY_PUSH(thread->outermost_first, frame_named(profile, thread, span_split(&rest, ';')));
        ARRAY_PUSH(thread->previous_ends, (uint32_t)(rest.data - stack.data));
    }
    thread->previous.size = same;
    buffer_append(&thread->previous, span_after(stack, same));

    depth = thread->frames.count = thread->outermost_first.count;
    ARRAY_RESERVE(thread->frames, depth);
    for (size_t i = 0; i < depth; i++)
        thread->frames.items[i] = thread->outermost_first.items[depth - 1 - i];
}

static bool parse(void *context, struct reader_thread *thread, struct block *block,
                  struct error *err)
{
    struct folded *folded = context;
    struct folded_thread *own = &folded->threads[thread - folded->reading->threads];
    for (struct span rest = block->text; rest.size;) {
        struct span line = span_split(&rest, '\n'), stack;
        uncolor_line(line);
        line = span_trim_end(line);
        struct sample sample = SAMPLE_INIT;
        block->lines++;
        bool fits = split_line(line, &stack, &sample);
        if (!line.size || (is_comment(line) && !(fits && span_find_last(stack, ';'))))
            continue;
        if (!fits)
            return fail(err,
                        "a folded stack must end in a blank and its count; was the line cut or "
                        "wrapped, as by a terminal?");
        if (stack.size && !own->has_one_count)
            *(ends_in_count(stack) ? &own->has_two_counts : &own->has_one_count) = true;
        if (!rest.size && is_digit(span_end(block->text)[-1]))
            notes_add(&folded->reading->input->notes,
                      "warning: %s: the last line has no newline, so its count may be cut short",
                      folded->reading->input->path);
        own->large_lead += sample.count > LARGE_COUNT ? 1 : -1;
        if (!sample.count || !collector_accepts(thread->collector, &sample))
            continue;
        read_frames(folded->reading->profile, own, stack);
        if (!collector_add(thread->collector, &sample, own->frames.items, own->frames.count, err))
            return false;
    }
    return true;
}

bool folded_read(struct reading *reading, struct error *err)
{
    static const struct block_format format = {.parse = parse};
    struct folded folded = {reading, NEW(struct folded_thread, reading->thread_count)};
    reading->input->fields = FIELD_SYM | FIELD_CALLCHAIN;
    bool ok = blocks_read(reading, &format, &folded, err);
    bool has_one_count = false, has_two_counts = false;
    ptrdiff_t large_lead = 0;
    for (size_t i = 0; i < reading->thread_count; i++) {
        struct folded_thread *thread = &folded.threads[i];
        reading->input->fields |= thread->fields;
        large_lead += thread->large_lead;
        has_one_count |= thread->has_one_count;
        has_two_counts |= thread->has_two_counts;
        interner_release(&thread->names);
        buffer_release(&thread->previous);
        free(thread->frames.items);
        free(thread->previous_ends.items);
        free(thread->outermost_first.items);
    }
    reading->input->has_large_counts = large_lead > 0;
    free(folded.threads);
    return ok &&
           (has_one_count || !has_two_counts ||
            fail(err, "every line ends in two counts, as in a differential file; give the two "
                      "profiles themselves, the earlier with --baseline"));
}
