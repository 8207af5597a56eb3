#include "analyze/health.h"

#include <stdio.h>

#include "analyze/overview.h"

#define ENTRY_LEVELS 4 /* how near to a stack's outer end a thread's entry point is looked for */
#define PREFETCH_STACKS 32
#define MOST_DUMP_BYTES 65528

enum role {
    ROLE_ENTRY = 1, /* a thread starts there */
    ROLE_WILD = 2,  /* an address in no mapping */
    ROLE_KERNEL = 4,
    ROLE_INLINED = 8,
    ROLE_UNKNOWN = 16,
    ROLE_JIT = 32,
};

struct examiner {
    uint8_t *roles; /* by frame id */
    bool has_dsos, checks_chains;
    uint32_t max_stack, deepest;
    uint64_t samples, faulty[FAULT_KINDS];

    /* Whole numbers, so that the order of the rows cannot change the sums. */
    __extension__ unsigned __int128 frames, unknown_frames;
};

static bool is_entry(const char *name)
{
    static const char *const entries[] = {"main",
                                          "_start",
                                          "start_thread",
                                          "clone",
                                          "clone3",
                                          "__clone",
                                          "__clone3",
                                          "thread_start",
                                          "__GI___clone",
                                          "__GI___clone3",
                                          "_dl_start",
                                          "_dl_start_user",
                                          "__start_thread",
                                          "runtime.goexit.abi0",
                                          "runtime.goexit",
                                          "__libc_start_main",
                                          "__libc_start_call_main",
                                          "__libc_init"};
    for (size_t i = 0; i < COUNT_OF(entries); i++)
        if (name[0] == entries[i][0] && strcmp(name, entries[i]) == 0)
            return true;
    return false;
}

static uint8_t role_of(const struct frame *frame)
{
    bool is_unknown = frame->flags & FRAME_UNKNOWN;
    return (is_entry(frame->name) ? ROLE_ENTRY : 0) |
           (is_unknown && !frame->mapping ? ROLE_WILD : 0) |
           (frame->flags & FRAME_KERNEL ? ROLE_KERNEL : 0) |
           (frame->flags & FRAME_INLINED ? ROLE_INLINED : 0) | (is_unknown ? ROLE_UNKNOWN : 0) |
           (frame->flags & FRAME_JIT ? ROLE_JIT : 0);
}

/* Without frame pointers, the walk stops at once or runs into nonsense. With them it may still
 * take one wrong step at the very end, out of the C library's start-up code. */
static bool is_broken(const struct examiner *examiner, const struct stack *stack)
{
    uint32_t depth = stack->depth, user_frames = 0;
    while (depth && (examiner->roles[stack->frames[depth - 1]] & ROLE_WILD))
        depth--;
    bool ran_wild = depth < stack->depth && examiner->has_dsos;
    depth = examiner->has_dsos ? depth : stack->depth;
    for (; depth && user_frames < ENTRY_LEVELS; depth--) {
        unsigned role = examiner->roles[stack->frames[depth - 1]];
        if (role & ROLE_ENTRY)
            return false;
        if (role & ROLE_KERNEL)
            break;
        user_frames += !(role & ROLE_INLINED);
    }
    return ran_wild || user_frames == 1;
}

static uint32_t recorded_depth(const struct examiner *examiner, const struct stack *stack)
{
    uint32_t depth = 0;
    for (uint32_t level = 0; level < stack->depth; level++)
        depth += !(examiner->roles[stack->frames[level]] & ROLE_INLINED);
    return depth;
}

static void examine(struct examiner *examiner, const struct stack *stack, uint64_t samples)
{
    unsigned leaf = examiner->roles[stack->frames[0]];
    uint32_t depth = examiner->max_stack && stack->depth >= examiner->max_stack
                         ? recorded_depth(examiner, stack)
                         : 0;
    examiner->deepest = MAX(examiner->deepest, depth);
    examiner->samples += samples;
    if (leaf & ROLE_UNKNOWN)
        examiner->faulty[leaf & ROLE_JIT ? FAULT_UNKNOWN_JIT : FAULT_UNKNOWN_CODE] += samples;
    if (depth && depth == examiner->max_stack)
        examiner->faulty[FAULT_TOO_DEEP] += samples;
    else if (examiner->checks_chains && is_broken(examiner, stack))
        examiner->faulty[FAULT_BROKEN] += samples;
}

static void count_frames(struct examiner *examiner, const struct stack *stack, uint64_t samples)
{
    uint32_t count = 0;
    for (uint32_t level = 0; level < stack->depth; level++)
        count += (examiner->roles[stack->frames[level]] & ROLE_UNKNOWN) != 0;
    examiner->frames += __extension__(unsigned __int128) samples * stack->depth;
    examiner->unknown_frames += __extension__(unsigned __int128) samples * count;
}

static void describe(struct health *health, const struct examiner *examiner, uint32_t dump_bytes)
{
    static const struct {
        const char *key, *symptom, *cure;
        double serious_percent;
    } faults[FAULT_KINDS] = {
        {"unknown_symbols", "are in code with no symbols",
         "install the debug symbols, or profile a build that is not stripped", 20},
        {"unknown_jit", "are in JIT code with no names",
         "have the runtime write perf-PID.map (node --perf-basic-prof, java "
         "-XX:+UnlockDiagnosticVMOptions "
         "-XX:+DumpPerfMapAtExit, python -X perf)",
         10},
        {"broken_stacks", "have broken stacks",
         "build with -fno-omit-frame-pointer, or record with --call-graph dwarf", 20},
        {"too_deep", "are cut at perf's depth limit",
         "raise sysctl kernel.perf_event_max_stack, and perf script's --max-stack", 5},
        {"dump_too_small", "have more stack than perf saved", "", 5},
    };
    for (size_t i = 0; i < FAULT_KINDS; i++) {
        struct finding *finding = &health->findings[i];
        *finding =
            (struct finding){faults[i].key, faults[i].symptom, .samples = examiner->faulty[i]};
        finding->percent = percent_of(finding->samples, examiner->samples);
        finding->is_serious = finding->percent >= faults[i].serious_percent;
        snprintf(finding->cure, sizeof finding->cure, "%s", faults[i].cure);
    }
    struct finding *dump = &health->findings[FAULT_DUMP_TOO_SMALL],
                   *broken = &health->findings[FAULT_BROKEN];
    if (dump_bytes < MOST_DUMP_BYTES)
        snprintf(dump->cure, sizeof dump->cure, "record with --call-graph dwarf,%u",
                 MIN(dump_bytes * 4, MOST_DUMP_BYTES));
    else
        snprintf(dump->cure, sizeof dump->cure,
                 "perf can save no more, so build with "
                 "-fno-omit-frame-pointer and record with -g");
    if (dump_bytes)
        snprintf(broken->cure, sizeof broken->cure,
                 "read the recording where its binaries are, or give --symfs");
}

struct health health_measure(const struct view *view, bool counts_frames)
{
    const struct profile *profile = view->profile;
    const struct column *column = first_column(view);
    struct stack_limits limits = overview_limits(view, column);
    unsigned fields = column_fields(view, column).all;
    struct examiner examiner = {NEW(uint8_t, profile->frames.count), fields & FIELD_DSO,
                                fields & FIELD_CALLCHAIN, limits.max_stack};
    for (size_t i = 0; i < profile->frames.count; i++)
        examiner.roles[i] = role_of(&profile->frames.items[i]);
    for (size_t i = 0; i < profile->inputs.count; i++)
        if (column->metrics[i] && column->metrics[i]->counts.kept)
            examiner.checks_chains &= column->metrics[i]->max_stack > 0;
    const struct row *rows = profile->rows.items;
    for (size_t i = 0; i < profile->rows.count; i++) {
        const struct stack *later =
            &profile->stacks.items[rows[MIN(i + PREFETCH_STACKS, profile->rows.count - 1)].stack];
        __builtin_prefetch(later->frames);
        __builtin_prefetch(later->frames + later->depth - 1);
        uint32_t of_row = row_column(view, &rows[i]);
        if (of_row && of_row != view->event_count)
            continue;
        examine(&examiner, &profile->stacks.items[rows[i].stack], rows[i].samples);
        if (counts_frames)
            count_frames(&examiner, &profile->stacks.items[rows[i].stack], rows[i].samples);
    }
    if (examiner.deepest > examiner.max_stack) /* so the limit had been raised */
        examiner.faulty[FAULT_TOO_DEEP] = 0;
    examiner.faulty[FAULT_DUMP_TOO_SMALL] = MIN(limits.dumps_too_small, examiner.samples);

    struct health health = {0};
    if (examiner.frames)
        health.unknown_frames_percent =
            (double)examiner.unknown_frames / (double)examiner.frames * 100;
    describe(&health, &examiner, limits.dump_bytes);
    free(examiner.roles);
    return health;
}
