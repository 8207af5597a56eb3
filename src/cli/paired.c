#include "cli/paired.h"

#include "base/clock.h"
#include "cli/answers.h"
#include "cli/input_checks.h"
#include "cli/messages.h"
#include "cli/saved_runs.h"
#include "read/read.h"
#include "record/pairs.h"
#include "record/stop.h"

#define BROKEN_PERCENT 75 /* of the stacks, where the program itself has no frame pointers */
#define NOTED_WAITING 0.5 /* of the time before; a busy machine explains less */
#define LOOKS_APART 0.1   /* of the pairs so far, since each look reads them all */

struct session {
    struct plan *plan;
    struct pairs pairs;
    struct saved_runs saved;
    double start;
    size_t next_look;
    enum verdict verdict; /* at the last look */
    size_t verdict_since; /* that many pairs */
    bool is_sure;
    struct buffer progress;
};

static void show_progress(struct session *session, const struct comparison *comparison)
{
    struct buffer *line = &session->progress;
    line->size = 0;
    buffer_printf(line, "%zu pair%s in %.0f s: total %+.1f%%", comparison->runs[BEFORE],
                  comparison->runs[BEFORE] == 1 ? "" : "s", clock_seconds() - session->start,
                  comparison->total.growth_percent);
    const change_list *changes =
        comparison->regressions.count ? &comparison->regressions : &comparison->undecided;
    if (changes->count)
        buffer_printf(line, "; %s %+.1f%% in %s",
                      comparison->regressions.count ? "confirming" : "undecided:",
                      changes->items->growth_percent, changes->items->name);
    message_show_progress(buffer_text(line));
}

/* A verdict must hold for two looks. Where only the total has grown, it must hold for as many pairs
 * again, which gives the function at fault time to show. */
static void update_verdict(struct session *session, const struct comparison *comparison)
{
    enum verdict verdict = comparison_verdict(comparison);
    size_t pairs = comparison->runs[BEFORE];
    const change_list *found = &comparison->regressions;
    bool is_unnamed = found->count && found->items->kind == CHANGE_TOTAL;
    if (verdict != session->verdict)
        session->verdict_since = pairs;
    session->verdict = verdict;
    session->is_sure =
        verdict != VERDICT_INCONCLUSIVE &&
        pairs >= (is_unnamed ? 2 * session->verdict_since : session->verdict_since + 1);
}

static bool look(struct session *session, struct error *err)
{
    struct plan *plan = session->plan;
    struct notes notes = {0};
    struct profile *profile = profile_new(plan->paths.count);
    struct answers answers = {profile, &plan->options->report, &notes};
    const struct view *view = NULL;
    const struct report *report = NULL;
    atomic_uint_fast64_t bytes_read = 0;
    struct read_options options = plan->read;
    options.progress_bytes = &bytes_read;
    bool ok = read_inputs(profile, &plan->paths, 0, &options, err) &&
              profile_finish(profile, err) && check_inputs(profile, plan->paths.count, plan, err) &&
              (view = answers_view(&answers, &plan->verdict, err)) &&
              check_samples(view, plan, err) &&
              (report = answers_report(&answers, make_comparison, &plan->verdict, err));
    if (ok) {
        update_verdict(session, report->comparison);
        show_progress(session, report->comparison);
    }
    answers_release(&answers);
    profile_free(profile);
    notes_release(&notes);
    return ok;
}

static enum pair_result warm_up(struct session *session, struct error *err)
{
    struct pairs *pairs = &session->pairs;
    double broken_percent = 0;
    message_show_progress("warming up");
    enum pair_result result = pairs_warm_up(pairs, err);
    if (result != PAIR_RECORDED || pairs->options->call_graph != CALL_GRAPH_AUTO)
        return result;
    if (!saved_runs_inspect(&session->saved, pairs, &broken_percent, err))
        return PAIR_FAILED;
    if (broken_percent >= BROKEN_PERCENT) {
        pairs_use_dwarf(pairs);
        notes_add(&session->plan->notes,
                  "note: the commands have no frame pointers, so fewer samples were taken, "
                  "with DWARF stacks; -fno-omit-frame-pointer would show smaller changes sooner");
    }
    return result;
}

static bool add_pair(struct session *session, struct error *err)
{
    struct plan *plan = session->plan;
    if (!saved_runs_add(&session->saved, &session->pairs, err))
        return false;
    plan->paths.count = 0;
    for (size_t side = 0; side < PAIR_SIDES; side++)
        for (size_t i = 0; i < session->saved.paths[side].count; i++)
            ARRAY_PUSH(plan->paths, session->saved.paths[side].items[i]);
    plan_count_pairs(plan);

    size_t count = plan->verdict.baseline_runs;
    if (count < session->next_look)
        return true;
    session->next_look = count + (size_t)(LOOKS_APART * (double)count);
    return look(session, err);
}

static bool record_until_sure(struct session *session, struct error *err)
{
    enum pair_result result = warm_up(session, err);
    while (result == PAIR_RECORDED && !session->is_sure && !stop_is_asked()) {
        result = pairs_record(&session->pairs, err);
        if (result == PAIR_RECORDED && !add_pair(session, err))
            return false;
    }
    return result != PAIR_FAILED;
}

static void note_waiting(struct session *session)
{
    const struct pair_side *before = &session->pairs.sides[0], *after = &session->pairs.sides[1];
    if (after->waited_seconds - before->waited_seconds > NOTED_WAITING * before->all_seconds)
        notes_add(&session->plan->notes,
                  "warning: the command of --after spends more time waiting, and takes %.1f times "
                  "as long; the verdict is of CPU time alone, and --event wall counts both",
                  after->all_seconds / before->all_seconds);
}

bool record_pairs(struct plan *plan, const char *directory, struct error *err)
{
    const struct record_options *options = &plan->options->record;
    struct session session = {plan, .start = clock_seconds(), .verdict = VERDICT_INCONCLUSIVE};
    stop_watch();
    bool ok = saved_runs_start(&session.saved, plan, directory, err) &&
              pairs_start(&session.pairs, options, &plan->options->query.events, directory, err) &&
              record_until_sure(&session, err);
    message_show_progress(NULL);
    if (session.pairs.failed)
        message_print_log(session.pairs.failed->log.data);
    if (ok && plan->paths.count && session.verdict == VERDICT_INCONCLUSIVE && !options->together &&
        !plan->read.wants_waits)
        notes_add(
            &plan->notes,
            "note: --together has far less noise, if the two commands share no files or ports");
    if (ok && plan->paths.count && !plan->read.wants_waits)
        note_waiting(&session);
    pairs_end(&session.pairs);
    saved_runs_release(&session.saved);
    buffer_release(&session.progress);
    stop_unwatch();
    return ok;
}
