#include "cli/saved_runs.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include "analyze/health.h"
#include "base/parallel.h"
#include "cli/answers.h"
#include "cli/file_names.h"
#include "read/read.h"
#include "record/runtimes.h"

/* A very short command is mostly its start, where any program's stacks break. */
#define LEAST_INSPECTED_SAMPLES 200

/* One side of a pair, on its own thread. */
struct saving {
    const struct saved_runs *saved;
    const struct pairs *pairs;
    const char *path; /* NULL if it is only inspected */
    struct notes notes;
    double broken_percent;
    bool ok;
    struct error err;
};

/* Older runs in the folder would be compared with these. */
static bool make_folder(struct buffer *prefix, const char *parent, const char *name,
                        struct error *err)
{
    buffer_printf(prefix, "%s/%s/", parent, name);
    if (rmdir(prefix->data) != 0 && (errno == ENOTEMPTY || errno == EEXIST))
        return fail(err, "--save: %s holds files already; remove it, or name another folder",
                    prefix->data);
    return ((mkdir(parent, ACCESSPERMS) == 0 || errno == EEXIST) &&
            mkdir(prefix->data, ACCESSPERMS) == 0) ||
           fail(err, "--save: cannot make %s: %s", prefix->data, strerror(errno));
}

bool saved_runs_start(struct saved_runs *saved, struct plan *plan, const char *directory,
                      struct error *err)
{
    const char *folder = plan->options->record.save;
    *saved = (struct saved_runs){plan};
    for (size_t side = 0; side < PAIR_SIDES; side++) {
        if (!folder)
            buffer_printf(&saved->prefixes[side], "%s/%s-", directory, pair_side_names[side]);
        else if (!make_folder(&saved->prefixes[side], folder, pair_side_names[side], err))
            return false;
    }
    return getrandom(&saved->token, sizeof saved->token, 0) == sizeof saved->token ||
           fail(err, "cannot get a random number: %s", strerror(errno));
}

void saved_runs_release(struct saved_runs *saved)
{
    for (size_t side = 0; side < PAIR_SIDES; side++) {
        buffer_release(&saved->prefixes[side]);
        free(saved->paths[side].items);
    }
}

static bool write_profile(const struct report *report, const struct format *format,
                          const char *path, struct error *err)
{
    struct writer writer = {fopen(path, "wxe")};
    if (!writer.stream)
        return fail(err, "cannot write %s: %s", path, strerror(errno));
    document_write(&(struct document){&writer, .format = format, .report = report});
    buffer_release(&writer.text);
    bool is_written = !ferror(writer.stream) && !writer.problem;
    return (fclose(writer.stream) == 0 && is_written) ||
           fail(err, "cannot write %s: %s", path,
                writer.problem ? writer.problem : strerror(errno));
}

static void mark_pair(struct profile *profile, const struct saving *saving)
{
    struct buffer name = {0};
    buffer_printf(&name, "%016" PRIx64 "-%zu", saving->saved->token, saving->pairs->recorded);
    profile->inputs.items->pair = profile_string(profile, buffer_span(&name));
    profile->inputs.items->executions = saving->pairs->executions;
    buffer_release(&name);
}

/* No filter applies, so that the saved runs can answer other questions too. */
static void save_side(void *context, size_t side)
{
    struct saving *saving = (struct saving *)context + side;
    const struct plan *plan = saving->saved->plan;
    const struct format *format = format_of_name(".pb.gz");
    struct query query = {.is_for_saving = true,
                          .threads = MAX(plan->read.threads / PAIR_SIDES, 1)};
    atomic_uint_fast64_t bytes_read = 0;
    struct read_options options = plan->read;
    /* The runner only waits for the command, which is none of the command's waiting. */
    int32_t runner = saving->pairs->sides[side].runner.pid;
    options.filter = (struct sample_filter){
        .pids = {(struct number_range[]){{0, runner - 1}, {runner + 1, INT32_MAX}}, 2}};
    options.needs = query_needs(&query) | format->needs;
    options.threads = query.threads;
    options.progress_bytes = &bytes_read;

    const char *recording = saving->pairs->sides[side].recording.data;
    struct profile *profile = profile_new(1);
    struct answers answers = {profile, &plan->options->report, &saving->notes};
    mark_pair(profile, saving);
    saving->ok = read_inputs(profile, &(string_list){&recording, 1}, 0, &options, &saving->err) &&
                 profile_finish(profile, &saving->err);
    const struct input *input = profile->inputs.items;
    const struct report *report = NULL;
    if (saving->ok && input_samples_seen(input))
        saving->ok = (report = answers_report(&answers, format->make, &query, &saving->err));
    else if (saving->ok && saving->path)
        saving->ok = fail(&saving->err, "no samples were recorded: the command of --%s only slept",
                          pair_side_names[side]);
    if (report && saving->path)
        saving->ok = write_profile(report, format, saving->path, &saving->err);
    else if (report && input_samples_seen(input) >= LEAST_INSPECTED_SAMPLES)
        saving->broken_percent = health_measure(report->view, false).findings[FAULT_BROKEN].percent;
    for (size_t i = 0; i < input->notes.lines.count; i++)
        notes_add(&saving->notes, "%s", input->notes.lines.items[i]);
    runtimes_add_note(input, false, &saving->notes);
    runtimes_clean_up(input, false);
    answers_release(&answers);
    profile_free(profile);
}

static bool save_both(struct saved_runs *saved, struct saving *savings, struct error *err)
{
    bool ok = true;
    parallel_run(PAIR_SIDES, save_side, savings);
    for (struct saving *saving = savings; saving < savings + PAIR_SIDES; saving++) {
        for (size_t i = 0; i < saving->notes.lines.count; i++)
            notes_add(&saved->plan->notes, "%s", saving->notes.lines.items[i]);
        notes_release(&saving->notes);
        if (ok && !saving->ok)
            *err = saving->err;
        ok &= saving->ok;
    }
    return ok;
}

bool saved_runs_add(struct saved_runs *saved, const struct pairs *pairs, struct error *err)
{
    struct saving savings[PAIR_SIDES];
    for (size_t side = 0; side < PAIR_SIDES; side++) {
        struct buffer path = {0};
        buffer_printf(&path, "%s%03zu.pb.gz", saved->prefixes[side].data,
                      saved->paths[side].count + 1);
        savings[side] =
            (struct saving){saved, pairs, arena_copy(&saved->plan->strings, path.data, path.size)};
        ARRAY_PUSH(saved->paths[side], savings[side].path);
        buffer_release(&path);
    }
    return save_both(saved, savings, err);
}

bool saved_runs_inspect(struct saved_runs *saved, const struct pairs *pairs, double *broken_percent,
                        struct error *err)
{
    struct saving savings[PAIR_SIDES] = {{saved, pairs}, {saved, pairs}};
    bool ok = save_both(saved, savings, err);
    *broken_percent = MAX(savings[0].broken_percent, savings[1].broken_percent);
    return ok;
}
