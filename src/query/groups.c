#include "query/groups.h"

struct process_name {
    bool is_first_thread;
    uint64_t samples;
    const char *comm;
};

static bool is_better_name(struct process_name a, struct process_name b)
{
    int order = COMPARE(a.is_first_thread, b.is_first_thread);
    order = order ? order : COMPARE(a.samples, b.samples);
    return (order ? order : compare_strings(b.comm, a.comm)) > 0;
}

/* Threads may have their own commands, and exec gives a new one. A process goes by the command with
 * the most samples, in its first thread if that has any. The result is by context. */
static const char **name_processes(const struct view *view)
{
    const struct profile *profile = view->profile;
    size_t count = profile->contexts.count;
    struct process_name *names = NEW(struct process_name, count),
                        *best = NEW(struct process_name, count);
    uint32_t *name_of = NEW(uint32_t, count), *process_of = NEW(uint32_t, count);
    struct interner name_index = {0}, process_index = {0};
    for (size_t i = 0; i < count; i++) {
        const struct context *context = &profile->contexts.items[i];
        const uintptr_t key[] = {(uintptr_t)context->pid, context->pid == context->tid,
                                 (uintptr_t)context->comm};
        name_of[i] = interner_put(&name_index, key, sizeof key, NULL)->value;
        process_of[i] = interner_put(&process_index, key, sizeof *key, NULL)->value;
        names[name_of[i]] = (struct process_name){key[1], 0, context->comm};
    }
    for (size_t i = 0; i < profile->rows.count; i++)
        names[name_of[profile->rows.items[i].context]].samples += profile->rows.items[i].samples;
    for (size_t i = 0; i < count; i++)
        if (names[name_of[i]].samples && is_better_name(names[name_of[i]], best[process_of[i]]))
            best[process_of[i]] = names[name_of[i]];

    const char **comms = NEW(const char *, count);
    for (size_t i = 0; i < count; i++)
        comms[i] = best[process_of[i]].comm;
    interner_release(&name_index);
    interner_release(&process_index);
    free(names);
    free(best);
    free(name_of);
    free(process_of);
    return comms;
}

/* `perf record --threads -o NAME` writes NAME/data. */
static struct span file_name(const struct input *input)
{
    struct span path = span_of(input->path);
    if (span_is(span_of(input->kind), "perf.data"))
        span_drop_suffix(&path, "/data");
    return span_basename(path);
}

static bool are_file_names_distinct(const struct profile *profile)
{
    struct interner names = {0};
    for (size_t i = 0; i < profile->inputs.count; i++) {
        struct span name = file_name(&profile->inputs.items[i]);
        interner_put(&names, name.data, name.size, NULL);
    }
    bool are_distinct = names.count == profile->inputs.count;
    interner_release(&names);
    return are_distinct;
}

frame_id *groups_add(struct view *view)
{
    const struct profile *profile = view->profile;
    enum grouping grouping = view->query->grouping;
    const char **comms = grouping == GROUP_PID ? name_processes(view) : NULL;
    bool uses_paths = grouping == GROUP_INPUT && !are_file_names_distinct(profile);
    frame_id *frames = NEW(frame_id, profile->contexts.count);
    struct buffer name = {0};
    for (size_t i = 0; i < profile->contexts.count; i++, name.size = 0) {
        const struct context *context = &profile->contexts.items[i];
        const struct input *input = &profile->inputs.items[context->run];
        int32_t number = grouping == GROUP_PID ? context->pid : context->tid;
        if (grouping == GROUP_INPUT)
            buffer_append(&name, uses_paths ? span_of(input->path) : file_name(input));
        else if (grouping == GROUP_COMM)
            buffer_add(&name, context->comm);
        else if (comms && comms[i] && number != NO_NUMBER)
            buffer_printf(&name, "%s %d", comms[i], number);
        else if (number != NO_NUMBER)
            buffer_printf(&name, "%d", number);
        frames[i] = view_add_frame(view, span_of(buffer_text(&name)), FRAME_GROUP);
    }
    buffer_release(&name);
    free((void *)comms);
    return frames;
}
