#include "read/perf_script/damage.h"

#include "read/perf_script/margin.h"

#define SAVE_IT "; save the output of `perf script` with > FILE, and without 2>&1"
#define BROKEN_LINE "the text was cut or wrapped, as by a terminal, or has a message in a line"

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

bool check_start(const struct layout *layout, struct span lines, struct input *input,
                 struct error *err)
{
    if (layout->is_double_spaced)
        return fail(err, "an empty line follows each header, so the samples cannot be told apart; "
                         "was the text pasted with an empty line after every line?");
    if (has_named_branches(lines))
        return fail(err, "the fields brstacksym and brstackinsn cannot be told from frames; run "
                         "`perf script` without them");
    size_t margin = 0;
    enum cut cut = layout->frame_fields & FIELD_DSO ? CUT_NONE : margin_find_cut(lines, &margin);
    if (cut == CUT_CERTAIN)
        return fail(err,
                    "lines stop at column %zu: they were cut or wrapped, as by a terminal" SAVE_IT
                    ". If they are whole, the field dso shows it: `perf script -F +dso`",
                    margin);
    if (cut == CUT_POSSIBLE)
        notes_add(&input->notes,
                  "warning: %s: every sample ends at column %zu; if a terminal cut the lines "
                  "there, names are lost, so save the output of `perf script` with > FILE",
                  input->path, margin);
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

bool check_unwrapped(const struct line_index *lines, size_t line, size_t *margin, struct error *err)
{
    size_t column = margin_find_wrap(lines, line, margin);
    return !column ||
           fail(err, "the line above was wrapped at column %zu, as by a terminal" SAVE_IT, column);
}
