#include "profile/held.h"

#include "base/radix.h"

struct held_part {
    struct interner form_index, stack_index;
    ARRAY(struct held_record) records;
    ARRAY(struct held_form) forms;
    ARRAY(struct stack) stacks;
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

void held_gather(struct held *held)
{
    for (size_t i = 0; i < held->parts.count; i++) {
        struct held_part *part = held->parts.items[i];
        for (size_t k = 0; k < part->records.count; k++) {
            part->records.items[k].form += (uint32_t)held->forms.count;
            part->records.items[k].stack += (uint32_t)held->stacks.count;
        }
        ARRAY_MOVE_ALL(held->records, part->records);
        ARRAY_MOVE_ALL(held->forms, part->forms);
        ARRAY_MOVE_ALL(held->stacks, part->stacks);
        *part = (struct held_part){part->form_index, part->stack_index};
    }
    ARRAY_RADIX_SORT(held->records);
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
