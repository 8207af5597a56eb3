#include "profile/row_table.h"

#include "base/hash.h"

enum { KEY_IN_INTERRUPT = 1, KEY_LACKS_LEAF = 2 };

static size_t key_bytes(const struct waiting_sample *sample)
{
    return (sample->depth + 1) * sizeof(frame_id);
}

static uint32_t add_row(struct row_table *table, uint32_t stack, uint32_t context)
{
    if (table->rows.count >= INT32_MAX)
        memory_exhausted();
    ARRAY_PUSH(table->rows, (struct row){stack, context});
    return (uint32_t)table->rows.count - 1;
}

static struct interned *index_row(struct row_table *table, uint32_t stack, uint32_t context,
                                  bool *is_new)
{
    return interner_put(&table->row_index, (uint32_t[]){stack, context}, sizeof(uint32_t[2]),
                        is_new);
}

static uint32_t other_row(struct row_table *table, uint32_t latest, uint32_t context)
{
    struct row row = table->rows.items[latest];
    bool is_new;
    index_row(table, row.stack, row.context, NULL)->value = latest;
    struct interned *known = index_row(table, row.stack, context, &is_new);
    if (is_new)
        known->value = add_row(table, row.stack, context);
    return known->value;
}

static uint32_t row_of(struct row_table *table, const struct waiting_sample *sample)
{
    const frame_id *key = table->waiting_frames.items + sample->first;
    struct interned *known =
        interner_find_hashed(&table->stack_index, key, key_bytes(sample), sample->hash);
    if (!known) {
        known = interner_add_hashed(&table->stack_index, key, key_bytes(sample), sample->hash,
                                    add_row(table, (uint32_t)table->stacks.count, sample->context));
        ARRAY_PUSH(table->stacks,
                   (struct stack){(const frame_id *)(void *)known->key, sample->depth & INT32_MAX,
                                  (key[sample->depth] & KEY_IN_INTERRUPT) != 0,
                                  key[sample->depth] & KEY_LACKS_LEAF ? NO_FRAME : key[0]});
    } else if (table->rows.items[known->value].context != sample->context) {
        known->value = other_row(table, known->value, sample->context);
    }
    return known->value;
}

/* Slots widen as more time is seen, so a row has only some hundreds for each doubling of that. */
static bool merge_timed(struct row_table *table, const struct timed_sample *timed)
{
    uint64_t end_ns = timed->time_ns + (timed->is_wait ? timed->period : 0);
    if (timed->time_ns < UNTIMED_FROM_NS) {
        table->least_ns = table->most_ns ? MIN(table->least_ns, timed->time_ns) : timed->time_ns;
        table->most_ns = MAX(table->most_ns, timed->time_ns);
    }
    if (timed->row == table->last_timed.count) {
        ARRAY_PUSH(table->last_timed, table->timed.count);
        return false;
    }
    struct timed_sample *last = &table->timed.items[table->last_timed.items[timed->row]];
    int shift = 63 - __builtin_clzll((table->most_ns - table->least_ns) / LEAST_SLOTS | 1);
    if (last->time_ns >> shift != end_ns >> shift || last->time_ns > timed->time_ns) {
        table->last_timed.items[timed->row] = table->timed.count;
        return false;
    }
    last->samples += timed->samples;
    last->period += timed->period;
    return true;
}

static void add_waiting_samples(struct row_table *table)
{
    struct waiting_sample *first = table->waiting, *end = first + table->waiting_count;
    for (struct waiting_sample *sample = first; sample < end; sample++) {
        sample->hash = hash_bytes(table->waiting_frames.items + sample->first, key_bytes(sample));
        interner_prefetch_slot(&table->stack_index, sample->hash);
    }
    for (struct waiting_sample *sample = first; sample < end; sample++) {
        const struct interned *likely =
            interner_prefetch_key(&table->stack_index, sample->hash, key_bytes(sample));
        if (likely)
            __builtin_prefetch(&table->rows.items[likely->value]);
    }
    for (struct waiting_sample *sample = first; sample < end; sample++) {
        sample->timed.row = row_of(table, sample);
        table->rows.items[sample->timed.row].samples += sample->timed.samples;
        table->rows.items[sample->timed.row].weight += sample->timed.period;
        if (table->keeps_times && !(table->merges_times && merge_timed(table, &sample->timed)))
            ARRAY_PUSH(table->timed, sample->timed);
    }
    table->waiting_count = table->waiting_frames.count = 0;
}

void row_table_add(struct row_table *table, const struct sample *sample, const frame_id *frames,
                   uint32_t depth, uint32_t context, struct timed_sample timed)
{
    size_t first = table->waiting_frames.count;
    ARRAY_RESERVE(table->waiting_frames, first + depth + 1);
    memcpy(table->waiting_frames.items + first, frames, depth * sizeof *frames);
    table->waiting_frames.items[first + depth] =
        (sample->in_interrupt ? KEY_IN_INTERRUPT : 0) | (sample->lacks_leaf ? KEY_LACKS_LEAF : 0);
    table->waiting_frames.count += depth + 1;
    table->waiting[table->waiting_count++] =
        (struct waiting_sample){first, depth, 0, context, timed};
    if (table->waiting_count == BATCH_SAMPLES)
        add_waiting_samples(table);
}

void row_table_end_contexts(struct row_table *table)
{
    add_waiting_samples(table);
    interner_release(&table->row_index);
}

void row_table_move(struct row_table *table, struct profile *profile)
{
    row_table_end_contexts(table);
    ARRAY_PUSH(profile->stack_storage, table->stack_index.keys);
    table->stack_index.keys = (struct arena){0};
    interner_release(&table->stack_index);
    free(table->waiting_frames.items);

    if (profile->rows.count + table->rows.count >= INT32_MAX)
        memory_exhausted();
    for (size_t i = 0; profile->stacks.count && i < table->rows.count; i++)
        table->rows.items[i].stack += (uint32_t)profile->stacks.count;
    for (size_t i = 0; i < table->timed.count; i++)
        table->timed.items[i].row += (uint32_t)profile->rows.count;
    ARRAY_MOVE_ALL(profile->stacks, table->stacks);
    ARRAY_MOVE_ALL(profile->rows, table->rows);
    ARRAY_MOVE_ALL(profile->timed, table->timed);
    free(table->last_timed.items);
    *table = (struct row_table){table->keeps_times, table->merges_times};
}
