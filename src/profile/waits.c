#include "profile/waits.h"

#include "base/buffer.h"
#include "profile/event.h"

#define IDLE_FACTOR 20 /* by which the busiest thread runs longer than an idle one */
#define LISTED_THREADS 16

enum state { STATE_UNSEEN, STATE_RUNNING, STATE_WAITING, STATE_NEW, STATE_ENDED };

struct thread {
    int32_t tid;
    enum state state;
    struct wait wait; /* while it runs: since when, and the stack at which it is about to leave */
    uint64_t running_ns, waiting_ns, wait_count;
    uint64_t clock_ns, longest_tick_ns;
};

struct loss {
    uint64_t from_ns, to_ns;
};

struct finder {
    const struct held *held;
    struct profile *profile;
    struct input *input;
    const char *clock;
    struct waits waits;

    struct interner thread_index, cpu_index;
    ARRAY(struct thread) threads;
    ARRAY(uint64_t) heard_ns;  /* by CPU: the time of its last record */
    ARRAY(struct loss) losses; /* by their ends; each starts as early as any after it */
    struct form_facts {
        uint32_t thread, cpu;
        bool is_switch;
    } * of_form;
};

static void study_forms(struct finder *finder)
{
    finder->of_form = NEW(struct form_facts, finder->held->forms.count);
    for (size_t i = 0; i < finder->held->forms.count; i++) {
        const struct sample *sample = &finder->held->forms.items[i].sample;
        bool is_new_thread, is_new_cpu;
        finder->of_form[i] = (struct form_facts){
            interner_put(&finder->thread_index, &sample->tid, sizeof sample->tid, &is_new_thread)
                ->value,
            interner_put(&finder->cpu_index, &sample->cpu, sizeof sample->cpu, &is_new_cpu)->value,
            event_is_switch(sample->event)};
        if (is_new_thread)
            ARRAY_PUSH(finder->threads, (struct thread){sample->tid, .wait.stack = NO_STACK});
        if (is_new_cpu)
            ARRAY_PUSH(finder->heard_ns, finder->input->first_ns);
    }
}

/* The kernel tells of a loss with the first record that fits into that CPU's buffer again. */
static void find_losses(struct finder *finder)
{
    const struct held *held = finder->held;
    for (size_t i = 0; i < held->records.count; i++) {
        const struct held_record *record = &held->records.items[i];
        uint64_t *heard_ns = &finder->heard_ns.items[finder->of_form[record->form].cpu];
        if (record->time_ns >= UNTIMED_FROM_NS)
            continue;
        if (held->forms.items[record->form].kind == HELD_LOSS)
            ARRAY_PUSH(finder->losses, (struct loss){*heard_ns, record->time_ns});
        *heard_ns = record->time_ns;
    }
    for (size_t i = finder->losses.count; i-- > 1;)
        finder->losses.items[i - 1].from_ns =
            MIN(finder->losses.items[i - 1].from_ns, finder->losses.items[i].from_ns);
}

static bool meets_loss(const struct finder *finder, const struct wait *wait)
{
    size_t low = 0, high = finder->losses.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (finder->losses.items[middle].to_ns > wait->start_ns)
            high = middle;
        else
            low = middle + 1;
    }
    return low < finder->losses.count && finder->losses.items[low].from_ns < wait->end_ns;
}

static void end_wait(struct finder *finder, struct thread *thread, uint64_t time_ns, bool is_sure)
{
    struct wait_facts *facts = &finder->input->waits;
    thread->wait.end_ns = MAX(time_ns, thread->wait.start_ns);
    uint64_t length_ns = thread->wait.end_ns - thread->wait.start_ns;
    if (!is_sure || meets_loss(finder, &thread->wait)) {
        facts->dropped_ns += length_ns;
        return;
    }
    ARRAY_PUSH(finder->waits.list, thread->wait);
    thread->waiting_ns += length_ns;
    thread->wait_count++;
    facts->all_ns += length_ns;
    facts->stackless_ns += thread->wait.stack == NO_STACK ? length_ns : 0;
}

static void set_running(struct thread *thread, uint64_t time_ns)
{
    thread->state = STATE_RUNNING;
    thread->wait = (struct wait){time_ns, .stack = NO_STACK};
}

static void stop_running(struct thread *thread, uint64_t time_ns)
{
    if (thread->state == STATE_RUNNING && time_ns > thread->wait.start_ns)
        thread->running_ns += time_ns - thread->wait.start_ns;
}

/* Any record of a thread but that of its return shows that it runs. */
static void follow(struct finder *finder, struct thread *thread, const struct held_record *record,
                   enum held_kind kind)
{
    if (kind == HELD_RESUMES && thread->state == STATE_UNSEEN && finder->held->knows_starts) {
        thread->state = STATE_WAITING;
        thread->wait =
            (struct wait){finder->input->first_ns, .form = record->form, .stack = NO_STACK};
    }
    if (thread->state == STATE_WAITING)
        end_wait(finder, thread, record->time_ns, kind == HELD_RESUMES);
    if (thread->state != STATE_RUNNING || kind == HELD_RESUMES)
        set_running(thread, record->time_ns);

    const struct sample *form = &finder->held->forms.items[record->form].sample;
    if (kind == HELD_SAMPLE && form->event == finder->clock && form->has_period) {
        thread->clock_ns += record->period;
        thread->longest_tick_ns = MAX(thread->longest_tick_ns, record->period);
    } else if (kind == HELD_SAMPLE && finder->of_form[record->form].is_switch) {
        thread->wait.stack =
            finder->held->stacks.items[record->stack].depth ? record->stack : NO_STACK;
    } else if (kind == HELD_BLOCKS || kind == HELD_PREEMPTED) {
        stop_running(thread, record->time_ns);
        thread->state = STATE_WAITING;
        thread->wait = (struct wait){record->time_ns, 0, record->form, thread->wait.stack,
                                     kind == HELD_PREEMPTED};
    } else if (kind == HELD_ENDS || kind == HELD_STARTS) {
        stop_running(thread, record->time_ns);
        thread->state = kind == HELD_ENDS ? STATE_ENDED : STATE_NEW;
    }
}

/* Where whole CPUs are recorded, a thread's last switch is too. */
static bool has_died(const struct finder *finder, const struct thread *thread)
{
    const struct stack *stack = thread->wait.stack == NO_STACK
                                    ? &(struct stack){0}
                                    : &finder->held->stacks.items[thread->wait.stack];
    for (uint32_t level = 0; level < stack->depth; level++)
        if (strcmp(profile_frame_at(finder->profile, stack->frames[level]).name, "do_task_dead") ==
            0)
            return true;
    return false;
}

static int compare_busiest_first(const void *left, const void *right)
{
    const struct thread *a = left, *b = right;
    return a->running_ns != b->running_ns ? COMPARE(b->running_ns, a->running_ns)
                                          : COMPARE(a->tid, b->tid);
}

/* A thread's clock runs on a little after the record that it leaves, and starts again before the
 * record that it is back. So what the clock has over the time between waits, they have too. */
static void find_overlaps(struct finder *finder)
{
    for (size_t i = 0; i < finder->waits.list.count; i++) {
        struct wait *wait = &finder->waits.list.items[i];
        const struct thread *thread = &finder->threads.items[finder->of_form[wait->form].thread];
        uint64_t between_ns = thread->running_ns + thread->longest_tick_ns;
        if (thread->clock_ns > between_ns)
            wait->overlap_ns =
                (uint32_t)MIN((thread->clock_ns - between_ns) / thread->wait_count, UINT32_MAX);
    }
}

static void end_threads(struct finder *finder)
{
    for (size_t i = 0; i < finder->threads.count; i++)
        stop_running(&finder->threads.items[i], finder->input->last_ns);
    find_overlaps(finder);
    ARRAY_SORT(finder->threads, compare_busiest_first);

    struct wait_facts *facts = &finder->input->waits;
    struct buffer busy = {0};
    for (size_t i = 0; i < finder->threads.count; i++) {
        struct thread *thread = &finder->threads.items[i];
        if (thread->state == STATE_WAITING && !has_died(finder, thread))
            end_wait(finder, thread, finder->input->last_ns, true);
        finder->waits.running_ns += thread->running_ns;
        if (thread->running_ns < finder->threads.items->running_ns / IDLE_FACTOR) {
            facts->idle_ns += thread->waiting_ns;
            facts->idle_threads += thread->waiting_ns > 0;
        } else if (i < LISTED_THREADS) {
            buffer_printf(&busy, "%s%d", i ? "," : "", thread->tid);
        }
    }
    facts->busy_threads = profile_string(finder->profile, buffer_span(&busy));
    buffer_release(&busy);
}

struct waits waits_find(const struct held *held, struct profile *profile, struct input *input,
                        const char *clock)
{
    struct finder finder = {held, profile, input, clock};
    for (size_t i = 0; i < held->forms.count; i++)
        finder.waits.has_switches |=
            held->forms.items[i].kind >= HELD_BLOCKS && held->forms.items[i].kind <= HELD_RESUMES;
    if (!finder.waits.has_switches)
        return finder.waits;

    study_forms(&finder);
    find_losses(&finder);
    for (size_t i = 0; i < held->records.count; i++) {
        const struct held_record *record = &held->records.items[i];
        struct thread *thread = &finder.threads.items[finder.of_form[record->form].thread];
        enum held_kind kind = held->forms.items[record->form].kind;
        /* The idle task is no thread. One that has ended can only start again, as another. */
        if (thread->tid > 0 && kind != HELD_LOSS && record->time_ns < UNTIMED_FROM_NS &&
            (thread->state != STATE_ENDED || kind == HELD_STARTS))
            follow(&finder, thread, record, kind);
    }
    end_threads(&finder);

    interner_release(&finder.thread_index);
    interner_release(&finder.cpu_index);
    void *arrays[] = {finder.threads.items, finder.heard_ns.items, finder.losses.items,
                      finder.of_form};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
    return finder.waits;
}
