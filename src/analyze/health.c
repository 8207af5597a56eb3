#include "analyze/health.h"

#include <stdio.h>

#include "analyze/cures.h"
#include "analyze/overview.h"
#include "analyze/roles.h"
#include "analyze/tally.h"

#define ENTRY_LEVELS 4 /* how near to a stack's outer end a thread's entry point is looked for */
#define PREFETCH_STACKS 32

struct examiner {
    const struct profile *profile;
    struct roles roles;
    struct stack_limits limits;
    unsigned fields;
    bool checks_chains;

    uint32_t deepest;
    uint64_t samples, mixed_samples, cut_by_perf;
    struct tally tallies[FAULT_KINDS];
    bool *is_passed; /* by frame id: a whole stack goes on beyond it */

    /* Whole numbers, so that the order of the rows cannot change the sums. */
    __extension__ unsigned __int128 frames, unknown_frames;
};

static unsigned role_at(const struct examiner *examiner, const struct stack *stack, uint32_t level)
{
    return examiner->roles.of[stack->frames[level]].roles;
}

/* What a stack's frames come to, in a profile that has a runtime. */
struct mixture {
    unsigned languages;
    bool has_own, has_other;
};

static struct mixture mixture_of(const struct examiner *examiner, const struct stack *stack)
{
    struct mixture mixture = {0};
    bool has_nameless = examiner->roles.languages & ~examiner->roles.own_languages;
    for (uint32_t level = 0; examiner->roles.languages && level < stack->depth; level++) {
        struct frame_role role = examiner->roles.of[stack->frames[level]];
        mixture.languages |= role.languages;
        *(role.roles & ROLE_OWN ? &mixture.has_own : &mixture.has_other) = true;
        if (mixture.has_own && mixture.has_other && !has_nameless)
            break;
    }
    return mixture;
}

/* Whether a thread may start at the outermost of `depth` frames, although no name says so. */
static bool may_start(const struct examiner *examiner, const struct stack *stack, uint32_t depth)
{
    unsigned root = role_at(examiner, stack, depth - 1);
    unsigned callee = depth > 1 ? role_at(examiner, stack, depth - 2) : 0;
    if (root & ROLE_MISSING)
        return !examiner->limits.dump_bytes; /* it cannot have been unwound */
    if (depth == stack->depth)
        return root & ROLE_MAY_START;
    return (root & ROLE_THREAD_LIBRARY) &&
           (callee & (ROLE_UNKNOWN | ROLE_THREAD_LIBRARY)) == ROLE_UNKNOWN;
}

/* Without frame pointers, the walk stops at once or runs into nonsense. With them it may still
 * take one wrong step at the very end, out of the C library's start-up code. `depth` leaves out
 * such steps. */
static bool is_broken(struct examiner *examiner, const struct stack *stack, uint32_t depth)
{
    uint32_t user_frames = 0;
    for (uint32_t level = depth; level && user_frames < ENTRY_LEVELS; level--) {
        unsigned role = role_at(examiner, stack, level - 1);
        if (role & ROLE_ENTRY) {
            examiner->is_passed[stack->frames[MAX(depth, 2) - 2]] |= depth > 2;
            return false;
        }
        if (role & ROLE_KERNEL)
            break;
        user_frames += !(role & ROLE_ADDED);
    }
    bool ran_wild = depth < stack->depth;
    if (ran_wild && examiner->limits.dump_bytes)
        return false; /* that is the mark of a stack that outran its dump */
    if (!user_frames || (~examiner->fields & (FIELD_ROOTS | FIELD_DSO)))
        return ran_wild || user_frames == 1;
    return user_frames == 1 || !may_start(examiner, stack, depth);
}

static void examine_root(struct examiner *examiner, const struct stack *stack,
                         unsigned language_bits, uint64_t samples)
{
    uint32_t depth = stack->depth;
    while ((examiner->fields & FIELD_DSO) && depth &&
           (role_at(examiner, stack, depth - 1) & ROLE_WILD))
        depth--;
    if (!is_broken(examiner, stack, depth))
        return;
    tally_add(&examiner->tallies[FAULT_BROKEN], examiner->profile, stack->frames[MAX(depth, 1) - 1],
              language_bits, samples);
    /* perf script ends a stack that outran its dump with the address -1. */
    if (depth + 1 == stack->depth && (role_at(examiner, stack, depth) & ROLE_KERNEL))
        examiner->cut_by_perf += samples;
}

static uint32_t recorded_depth(const struct examiner *examiner, const struct stack *stack)
{
    uint32_t depth = 0;
    for (uint32_t level = 0; level < stack->depth; level++)
        depth += !(role_at(examiner, stack, level) & ROLE_ADDED);
    return depth;
}

static void examine(struct examiner *examiner, const struct stack *stack, uint64_t samples)
{
    /* A wait's leaf is ours, and one without a stack has a warning of its own. */
    struct stack recorded = *stack;
    if (frame_is_wait(&examiner->profile->frames.items[stack->frames[0]])) {
        recorded.frames++;
        recorded.depth--;
        stack = &recorded;
    }
    examiner->samples += samples;
    if (!stack->depth)
        return;
    struct mixture mixture = mixture_of(examiner, stack);
    examiner->mixed_samples += mixture.has_own && mixture.has_other ? samples : 0;

    unsigned leaf = role_at(examiner, stack, 0);
    unsigned nameless = mixture.languages & ~examiner->roles.own_languages;
    if ((leaf & (ROLE_UNKNOWN | ROLE_JIT)) == ROLE_UNKNOWN)
        tally_add(&examiner->tallies[FAULT_UNKNOWN_CODE], examiner->profile, stack->frames[0], 0,
                  samples);
    if (nameless || (leaf & (ROLE_UNKNOWN | ROLE_JIT)) == (ROLE_UNKNOWN | ROLE_JIT))
        tally_add(&examiner->tallies[FAULT_UNKNOWN_JIT], examiner->profile, stack->frames[0],
                  nameless ? nameless : mixture.languages, samples);

    uint32_t max_stack = examiner->limits.max_stack;
    uint32_t depth = max_stack && stack->depth >= max_stack ? recorded_depth(examiner, stack) : 0;
    examiner->deepest = MAX(examiner->deepest, depth);
    if (depth && depth == max_stack)
        examiner->tallies[FAULT_TOO_DEEP].samples += samples;
    else if (examiner->checks_chains)
        examine_root(examiner, stack, mixture.languages, samples);
}

static void count_frames(struct examiner *examiner, const struct stack *stack, uint64_t samples)
{
    uint32_t count = 0;
    for (uint32_t level = 0; level < stack->depth; level++)
        count += (role_at(examiner, stack, level) & ROLE_UNKNOWN) != 0;
    examiner->frames += __extension__(unsigned __int128) samples * stack->depth;
    examiner->unknown_frames += __extension__(unsigned __int128) samples * count;
}

static struct diagnosis diagnose(const struct examiner *examiner, const struct tally *tally)
{
    const struct profile *profile = examiner->profile;
    struct diagnosis diagnosis = {.was_unwound_by_perf = 2 * examiner->cut_by_perf > tally->samples,
                                  .is_text = !(examiner->fields & FIELD_REPAIRED),
                                  .dumps_have_gaps =
                                      2 * examiner->limits.dumps_with_gaps > tally->samples,
                                  .dump_bytes = examiner->limits.dump_bytes};
    if (!tally->by_frame)
        return diagnosis;
    const struct frame *culprit = diagnosis.frame = tally_culprit(tally, profile);
    /* A stack that stops in generated code may have no frame to tell whose that is. */
    diagnosis.language =
        tally_language(tally, culprit->flags & FRAME_JIT ? examiner->roles.languages : 0);
    for (size_t i = 0; i < profile->frames.count; i++) {
        const struct frame *frame = &profile->frames.items[i];
        if (!frame->mapping || frame_dso(frame) != frame_dso(culprit))
            continue;
        diagnosis.keeps_frame_pointers |= examiner->is_passed[i];
        diagnosis.has_names |= (frame->flags & (FRAME_JIT | FRAME_UNKNOWN)) == FRAME_JIT;
    }
    return diagnosis;
}

static void describe(struct finding *finding, const struct examiner *examiner, enum fault fault)
{
    static const struct {
        const char *key, *symptom;
        double serious_percent;
    } faults[FAULT_KINDS] = {
        {"unknown_symbols", "are in code with no symbols", 20},
        {"unknown_jit", "are in JIT code with no names", 10},
        {"broken_stacks", "have broken stacks", 20},
        {"too_deep", "are cut at perf's depth limit", 5},
        {"dump_too_small", "have more stack than perf saved", 5},
    };
    const struct tally *tally = &examiner->tallies[fault];
    *finding = (struct finding){faults[fault].key, faults[fault].symptom, .samples = tally->samples,
                                .percent = percent_of(tally->samples, examiner->samples)};
    finding->is_serious = finding->percent >= faults[fault].serious_percent;
    if (!tally->samples)
        return;
    struct buffer cure = {0};
    struct diagnosis diagnosis = diagnose(examiner, tally);
    if (fault == FAULT_UNKNOWN_JIT && diagnosis.frame && !(diagnosis.frame->flags & FRAME_JIT))
        finding->symptom = "are in a runtime that names none of the program's functions";
    append_cure(&cure, fault, &diagnosis);
    snprintf(finding->cure, sizeof finding->cure, "%s", buffer_text(&cure));
    buffer_release(&cure);
}

/* Only perf's stacks are known to reach the start of a thread when all is well. */
static bool can_check_chains(const struct view *view, unsigned fields)
{
    for (size_t i = 0; i < view->profile->inputs.count; i++) {
        const struct metric *metric = first_column(view)->metrics[i];
        if (metric && metric->counts.kept && !metric->max_stack &&
            !(metric->dump_bytes && (fields & FIELD_ROOTS)))
            return false;
    }
    return fields & FIELD_CALLCHAIN;
}

static void examine_rows(struct examiner *examiner, const struct view *view, bool counts_frames)
{
    const struct profile *profile = view->profile;
    const struct row *rows = profile->rows.items;
    for (size_t i = 0; i < profile->rows.count; i++) {
        const struct stack *later =
            &profile->stacks.items[rows[MIN(i + PREFETCH_STACKS, profile->rows.count - 1)].stack];
        __builtin_prefetch(later->frames);
        __builtin_prefetch(later->frames + later->depth - 1);
        uint32_t of_row = row_column(view, &rows[i]);
        if (of_row && of_row != view->event_count)
            continue;
        examine(examiner, &profile->stacks.items[rows[i].stack], rows[i].samples);
        if (counts_frames)
            count_frames(examiner, &profile->stacks.items[rows[i].stack], rows[i].samples);
    }
}

struct health health_measure(const struct view *view, bool counts_frames)
{
    const struct profile *profile = view->profile;
    unsigned fields = column_fields(view, first_column(view)).all;
    struct examiner examiner = {profile,
                                roles_find(profile),
                                overview_limits(view, first_column(view)),
                                fields,
                                can_check_chains(view, fields),
                                .is_passed = NEW(bool, profile->frames.count)};
    examine_rows(&examiner, view, counts_frames);
    if (examiner.deepest > examiner.limits.max_stack) /* so the limit had been raised */
        examiner.tallies[FAULT_TOO_DEEP].samples = 0;
    examiner.tallies[FAULT_DUMP_TOO_SMALL].samples =
        MIN(examiner.limits.dumps_too_small, examiner.samples);

    struct health health = {.has_own_functions = examiner.roles.own_languages != 0,
                            .mixed_percent = percent_of(examiner.mixed_samples, examiner.samples)};
    if (examiner.frames)
        health.unknown_frames_percent =
            (double)examiner.unknown_frames / (double)examiner.frames * 100;
    for (enum fault fault = 0; fault < FAULT_KINDS; fault++) {
        describe(&health.findings[fault], &examiner, fault);
        tally_release(&examiner.tallies[fault]);
    }
    free(examiner.roles.of);
    free(examiner.is_passed);
    return health;
}
