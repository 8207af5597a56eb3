#include "analyze/cures.h"

static const char *binary_name(const struct frame *frame)
{
    return frame->mapping ? span_basename(span_of(frame->mapping->path)).data : frame->name;
}

/* The user did not build what the system's packages installed. */
static bool is_of_system(const struct frame *frame)
{
    static const char *const roots[] = {"/lib", "/usr/lib", "/usr/bin/", "/usr/sbin/", "["};
    for (size_t i = 0; i < COUNT_OF(roots); i++)
        if (span_starts_with(span_of(frame_dso(frame)), roots[i]))
            return true;
    return false;
}

static void cure_unknown_code(struct buffer *text, const struct diagnosis *diagnosis)
{
    const struct frame *frame = diagnosis->frame;
    const char *name = binary_name(frame);
    if (frame->flags & FRAME_KERNEL)
        buffer_add(text, "the kernel has the most, and its names must come from the /proc/kallsyms "
                         "of that boot, read as root");
    else if (strcmp(name, "[unknown]") == 0)
        buffer_add(text, "the input does not say what binary most of them are in");
    else if (strcmp(name, "[vdso]") == 0)
        buffer_add(text, "[vdso] has the most, and names only the functions that it exports");
    else if (frame->mapping && frame->mapping->is_missing)
        buffer_printf(text, "%s has the most: read the recording where that file is", name);
    else if (is_of_system(frame))
        buffer_printf(text, "%s has the most: install its debug symbols", name);
    else
        buffer_printf(text,
                      "%s has the most: install its debug symbols, or profile a build of it that "
                      "is not stripped",
                      name);
}

static void cure_unknown_jit(struct buffer *text, const struct diagnosis *diagnosis)
{
    const struct language *language = diagnosis->language;
    if (diagnosis->has_names)
        buffer_printf(text, "%s leaves that code out, though the runtime names other code",
                      binary_name(diagnosis->frame));
    else if (language && language->names_cure)
        buffer_add(text, language->names_cure);
    else
        buffer_add(text,
                   "have the runtime write perf-PID.map, as node does with --perf-basic-prof");
    if (!diagnosis->has_names && (diagnosis->frame->flags & FRAME_JIT))
        buffer_printf(text, "; if that was done, read the recording where %s is",
                      binary_name(diagnosis->frame));
}

static void cure_broken(struct buffer *text, const struct diagnosis *diagnosis)
{
    const struct frame *frame = diagnosis->frame;
    const struct language *language = diagnosis->language;
    if (diagnosis->was_unwound_by_perf) {
        buffer_printf(text, "have perf save more of each, up to --call-graph dwarf,%d",
                      MOST_DUMP_BYTES);
        return;
    }
    if (frame->mapping)
        buffer_printf(text, "they stop most often in %s: ", binary_name(frame));
    if (frame->flags & FRAME_JIT)
        buffer_add(text, language && language->stacks_cure
                             ? language->stacks_cure
                             : "have the JIT compiler keep frame pointers");
    else if (diagnosis->dump_bytes && (frame->flags & FRAME_UNKNOWN))
        buffer_add(text, "read the recording where that file is");
    else if (diagnosis->dump_bytes)
        buffer_printf(text, "%s needs unwind tables, as from -fasynchronous-unwind-tables",
                      frame->name);
    else if (language || is_of_system(frame))
        buffer_add(text, "record with --call-graph dwarf");
    else if (diagnosis->keeps_frame_pointers)
        buffer_add(text, "record with --call-graph dwarf, since its callers there break the "
                         "frame-pointer chain");
    else
        buffer_add(text, "build with -fno-omit-frame-pointer, or record with --call-graph dwarf");
}

static void cure_too_deep(struct buffer *text, const struct diagnosis *diagnosis)
{
    buffer_add(text, "raise sysctl kernel.perf_event_max_stack");
    if (diagnosis->is_text)
        buffer_add(text, ", and perf script's --max-stack");
}

static void cure_small_dump(struct buffer *text, const struct diagnosis *diagnosis)
{
    if (diagnosis->dumps_have_gaps)
        buffer_add(text, "the kernel stops at a page that the program has never touched, whatever "
                         "the size, so record with -g, which needs frame pointers");
    else if (diagnosis->dump_bytes < MOST_DUMP_BYTES)
        buffer_printf(text, "record with --call-graph dwarf,%u",
                      MIN(diagnosis->dump_bytes * 4, MOST_DUMP_BYTES));
    else
        buffer_add(text, "perf can save no more, so record with -g, which needs frame pointers");
}

void append_cure(struct buffer *text, enum fault fault, const struct diagnosis *diagnosis)
{
    static void (*const cures[FAULT_KINDS])(struct buffer *, const struct diagnosis *) = {
        cure_unknown_code, cure_unknown_jit, cure_broken, cure_too_deep, cure_small_dump};
    cures[fault](text, diagnosis);
}
