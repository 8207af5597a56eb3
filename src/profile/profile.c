#include "profile/profile.h"

#include "base/radix.h"
#include "profile/sample.h"

const char *field_name(unsigned field)
{
    static const char *const names[] = {"comm",    "pid",       "tid",   "cpu",     "time",
                                        "period",  "event",     "ip",    "sym",     "dso",
                                        "srcline", "callchain", "roots", "repaired"};
    unsigned bit = (unsigned)__builtin_ctz(field);
    return bit < COUNT_OF(names) ? names[bit] : NULL;
}

struct profile *profile_new(size_t input_count)
{
    struct profile *profile = NEW(struct profile, 1);
    profile->inputs.items = NEW(struct input, input_count);
    profile->inputs.count = profile->inputs.capacity = input_count;
    pthread_mutexattr_t spin_first; /* it is held for less time than a sleep takes */
    pthread_mutexattr_init(&spin_first);
    pthread_mutexattr_settype(&spin_first, PTHREAD_MUTEX_ADAPTIVE_NP);
    pthread_mutex_init(&profile->lock, &spin_first);
    pthread_mutexattr_destroy(&spin_first);
    return profile;
}

void profile_forget_rows(struct profile *profile)
{
    while (profile->stack_storage.count)
        arena_release(&profile->stack_storage.items[--profile->stack_storage.count]);
    profile->stacks.count = profile->rows.count = profile->timed.count = 0;
}

static void input_release(struct input *input)
{
    for (size_t i = 0; i < input->metrics.count; i++)
        free(input->metrics.items[i]);
    free(input->metrics.items);
    interner_release(&input->metric_index);
    notes_release(&input->notes);
    free(input->jit_files.items);
}

void profile_free(struct profile *profile)
{
    if (!profile)
        return;
    for (size_t i = 0; i < profile->inputs.count; i++)
        input_release(&profile->inputs.items[i]);
    profile_forget_rows(profile);
    void *arrays[] = {
        profile->stack_storage.items, profile->frames.items,   profile->contexts.items,
        profile->stacks.items,        profile->rows.items,     profile->timed.items,
        profile->inputs.items,        profile->commands.items, (void *)profile->mappings.items};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
    interner_release(&profile->strings);
    interner_release(&profile->mapping_index);
    interner_release(&profile->frame_index);
    interner_release(&profile->context_index);
    arena_release(&profile->storage);
    pthread_mutex_destroy(&profile->lock);
    free(profile);
}

/* Until now, the weight of counts with fractions has been their number plus their shortfall. */
static bool scale_count(unsigned decimals, uint64_t samples, uint64_t *weight)
{
    uint64_t shortfall = (*weight - samples) / power_of_ten(MOST_DECIMALS - decimals);
    bool fits = !__builtin_mul_overflow(samples, power_of_ten(decimals), weight);
    *weight -= shortfall;
    return fits;
}

static int compare_metrics(const void *left, const void *right)
{
    return compare_strings((*(struct metric *const *)left)->event,
                           (*(struct metric *const *)right)->event);
}

bool profile_finish(struct profile *profile, struct error *err)
{
    for (struct input *input = profile->inputs.items;
         input < profile->inputs.items + profile->inputs.count; input++) {
        for (size_t i = 0; profile->decimals && i < input->metrics.count; i++)
            scale_count(profile->decimals, input->metrics.items[i]->counts.kept,
                        &input->metrics.items[i]->counts.weight);
        if (input->metrics.count > input->listed_metrics)
            qsort(input->metrics.items + input->listed_metrics,
                  input->metrics.count - input->listed_metrics, sizeof(struct metric *),
                  compare_metrics);
    }
    ARRAY_RADIX_SORT(profile->timed);
    for (size_t i = 0; profile->decimals && i < profile->timed.count; i++)
        scale_count(profile->decimals, profile->timed.items[i].samples,
                    &profile->timed.items[i].period);

    uint64_t samples = 0, weight = 0;
    for (size_t i = 0; i < profile->rows.count; i++) {
        struct row *row = &profile->rows.items[i];
        if ((profile->decimals && !scale_count(profile->decimals, row->samples, &row->weight)) ||
            !add_weight(&samples, row->samples) || !add_weight(&weight, row->weight))
            return fail(err, WEIGHTS_OVERFLOW "%s",
                        profile->decimals ? ", in units of their last decimal" : "");
    }
    return true;
}

const char *profile_string(struct profile *profile, struct span text)
{
    /* Later stages treat names as C strings, so a NUL must end one here too. */
    size_t size = text.size ? strnlen(text.data, text.size) : 0;
    pthread_mutex_lock(&profile->lock);
    const char *copy = interner_put(&profile->strings, size ? text.data : "", size, NULL)->key;
    pthread_mutex_unlock(&profile->lock);
    return copy;
}

frame_id profile_frame(struct profile *profile, const struct frame *frame)
{
    bool added;
    pthread_mutex_lock(&profile->lock);
    frame_id id = interner_put(&profile->frame_index, frame, sizeof *frame, &added)->value;
    if (added)
        ARRAY_PUSH(profile->frames, *frame);
    pthread_mutex_unlock(&profile->lock);
    return id;
}

uint32_t profile_context(struct profile *profile, const struct context *context)
{
    bool added;
    pthread_mutex_lock(&profile->lock);
    uint32_t id = interner_put(&profile->context_index, context, sizeof *context, &added)->value;
    if (added)
        ARRAY_PUSH(profile->contexts, *context);
    pthread_mutex_unlock(&profile->lock);
    return id;
}

const struct mapping *profile_mapping(struct profile *profile, const struct mapping *mapping)
{
    bool added;
    pthread_mutex_lock(&profile->lock);
    uint32_t id = interner_put(&profile->mapping_index, mapping, sizeof *mapping, &added)->value;
    if (added)
        ARRAY_PUSH(profile->mappings, memcpy(arena_alloc(&profile->storage, sizeof *mapping),
                                             mapping, sizeof *mapping));
    mapping = profile->mappings.items[id];
    pthread_mutex_unlock(&profile->lock);
    return mapping;
}

struct frame profile_frame_at(struct profile *profile, frame_id id)
{
    pthread_mutex_lock(&profile->lock);
    struct frame frame = profile->frames.items[id];
    pthread_mutex_unlock(&profile->lock);
    return frame;
}

frame_id profile_put_back(struct profile *profile, frame_id id)
{
    struct frame frame = profile_frame_at(profile, id);
    frame.address = frame.line = 0;
    frame.flags |= FRAME_PUT_BACK;
    return profile_frame(profile, &frame);
}

struct metric *input_metric(struct input *input, const char *event)
{
    bool added;
    uint32_t id =
        interner_put(&input->metric_index, (const void *)&event, sizeof event, &added)->value;
    if (added) {
        struct metric *metric = NEW(struct metric, 1);
        *metric =
            (struct metric){input, event, .max_stack = input->max_stack, .counts = NO_SAMPLES};
        ARRAY_PUSH(input->metrics, metric);
    }
    return input->metrics.items[id];
}

struct metric *input_list_metric(struct input *input, const char *event)
{
    struct metric *metric = input_metric(input, event);
    input->listed_metrics = input->metrics.count;
    return metric;
}

void input_list_first(struct input *input, const char *event)
{
    struct metric *metric = input_metric(input, event), **metrics = input->metrics.items;
    size_t at = 0;
    while (metrics[at] != metric)
        at++;
    input->listed_metrics += at >= input->listed_metrics;
    for (; at > 0; at--)
        metrics[at] = metrics[at - 1];
    metrics[0] = metric;
    for (uint32_t i = 0; i < input->metrics.count; i++)
        interner_find(&input->metric_index, (const void *)&metrics[i]->event, sizeof(char *))
            ->value = i;
}

struct time_span input_span(const struct input *input)
{
    if (input->last_ns)
        return (struct time_span){input->first_ns, input->last_ns};
    struct time_span span = {NO_TIME, 0};
    for (size_t i = 0; i < input->metrics.count; i++) {
        const struct sample_counts *counts = &input->metrics.items[i]->counts;
        if (counts->first_time_ns < UNTIMED_FROM_NS)
            span = (struct time_span){MIN(span.first_ns, counts->first_time_ns),
                                      MAX(span.last_ns, counts->last_time_ns)};
    }
    return span;
}

uint64_t input_samples_seen(const struct input *input)
{
    uint64_t seen = 0;
    for (size_t i = 0; i < input->metrics.count; i++)
        seen += input->metrics.items[i]->counts.seen;
    return seen;
}

bool frame_enters_interrupt(const struct frame *frame)
{
    /* On x86-64, before and since Linux 5.8, and on arm64. A softirq is the interrupt's only if it
     * runs beneath one of these, and otherwise that of the system call which raised it. */
    static const char *const prefixes[] = {"asm_common_interrupt", "asm_sysvec_",
                                           "apic_timer_interrupt", "ret_from_intr",
                                           "el0t_64_irq",          "el1h_64_irq"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (span_starts_with(span_of(frame->name), prefixes[i]))
            return true;
    return false;
}

void sample_counts_add(struct sample_counts *sum, const struct sample_counts *more)
{
    sum->fields |= more->fields;
    sum->seen += more->seen;
    sum->kept += more->kept;
    sum->weight += more->weight;
    sum->dumps_too_small += more->dumps_too_small;
    sum->dumps_with_gaps += more->dumps_with_gaps;
    sum->first_time_ns = MIN(sum->first_time_ns, more->first_time_ns);
    sum->last_time_ns = MAX(sum->last_time_ns, more->last_time_ns);
    sum->start_ns = MIN(sum->start_ns, more->start_ns);
    sum->end_ns = MAX(sum->end_ns, more->end_ns);
    sum->least_period = MIN(sum->least_period, more->least_period);
    sum->most_period = MAX(sum->most_period, more->most_period);
}
