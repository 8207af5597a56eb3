#include "profile/held.h"

#include "base/radix.h"

struct held_part {
    struct interner form_index, stack_index;
    ARRAY(struct held_record) records;
    ARRAY(struct held_form) forms;
    ARRAY(struct stack) stacks;
    uint32_t first_form, first_stack; /* among those of all parts */
};

struct held_part *held_add_part(struct held *held)
{
    ARRAY_PUSH(held->parts, NEW(struct held_part, 1));
    return held->parts.items[held->parts.count - 1];
}

static uint32_t form_of(struct held_part *part, enum held_kind kind, const struct sample *sample)
{
    const uint64_t key[] = {(uintptr_t)sample->event, (uintptr_t)sample->comm,
                            (uint64_t)(uint32_t)sample->pid << 32 | (uint32_t)sample->tid,
                            (uint64_t)(uint32_t)sample->cpu << 32 | (unsigned)kind << 8 |
                                sample->has_period | sample->has_chain << 1 |
                                sample->outran_dump << 2 | sample->dump_met_gap << 3 |
                                sample->in_interrupt << 4 | sample->lacks_leaf << 5,
                            sample->count};
    bool is_new;
    uint32_t form = interner_put(&part->form_index, key, sizeof key, &is_new)->value;
    if (is_new)
        ARRAY_PUSH(part->forms, (struct held_form){*sample, kind});
    return form;
}

static uint32_t stack_of(struct held_part *part, const frame_id *frames, size_t depth)
{
    bool is_new;
    const struct interned *known = interner_put(
        &part->stack_index, depth ? (const void *)frames : "", depth * sizeof *frames, &is_new);
    if (is_new)
        ARRAY_PUSH(part->stacks, (struct stack){(const frame_id *)(void *)known->key,
                                                (uint32_t)depth & INT32_MAX});
    return known->value;
}

void held_add(struct held_part *part, enum held_kind kind, const struct sample *sample,
              uint64_t order, const frame_id *frames, size_t depth)
{
    ARRAY_PUSH(part->records,
               (struct held_record){order, sample->time_ns, sample->period,
                                    form_of(part, kind, sample),
                                    kind == HELD_SAMPLE ? stack_of(part, frames, depth) : 0});
}

/* The part whose next record is the earliest. */
static size_t earliest_part(const struct held *held, const size_t *taken)
{
    size_t earliest = 0;
    uint64_t least = UINT64_MAX;
    for (size_t i = 0; i < held->parts.count; i++) {
        const struct held_part *part = held->parts.items[i];
        if (taken[i] < part->records.count && part->records.items[taken[i]].order <= least) {
            least = part->records.items[taken[i]].order;
            earliest = i;
        }
    }
    return earliest;
}

/* Each part is mostly in order already, so they are sorted apart and then merged. */
void held_gather(struct held *held)
{
    size_t count = 0, *taken = NEW(size_t, held->parts.count);
    for (size_t i = 0; i < held->parts.count; i++) {
        struct held_part *part = held->parts.items[i];
        ARRAY_RADIX_SORT(part->records);
        count += part->records.count;
        part->first_form = (uint32_t)held->forms.count;
        part->first_stack = (uint32_t)held->stacks.count;
        ARRAY_MOVE_ALL(held->forms, part->forms);
        ARRAY_MOVE_ALL(held->stacks, part->stacks);
    }
    held->records.items = memory_alloc(count, sizeof *held->records.items);
    for (held->records.capacity = count; held->records.count < count;) {
        size_t index = earliest_part(held, taken);
        const struct held_part *part = held->parts.items[index];
        struct held_record record = part->records.items[taken[index]++];
        record.form += part->first_form;
        record.stack += part->first_stack;
        held->records.items[held->records.count++] = record;
    }
    for (size_t i = 0; i < held->parts.count; i++) {
        struct held_part *part = held->parts.items[i];
        free(part->records.items);
        *part = (struct held_part){part->form_index, part->stack_index};
    }
    free(taken);
}

void held_release(struct held *held)
{
    for (size_t i = 0; i < held->parts.count; i++) {
        struct held_part *part = held->parts.items[i];
        interner_release(&part->form_index);
        interner_release(&part->stack_index);
        void *arrays[] = {part->records.items, part->forms.items, part->stacks.items, part};
        for (size_t k = 0; k < COUNT_OF(arrays); k++)
            free(arrays[k]);
    }
    free((void *)held->parts.items);
    free(held->records.items);
    free(held->forms.items);
    free(held->stacks.items);
}
