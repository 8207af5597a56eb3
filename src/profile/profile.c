#include "profile/profile.h"

struct profile *profile_new(void)
{
    struct profile *profile = NEW(struct profile, 1);
    pthread_mutexattr_t spin_first; /* it is held for less time than a sleep takes */
    pthread_mutexattr_init(&spin_first);
    pthread_mutexattr_settype(&spin_first, PTHREAD_MUTEX_ADAPTIVE_NP);
    pthread_mutex_init(&profile->lock, &spin_first);
    pthread_mutexattr_destroy(&spin_first);
    return profile;
}

void profile_free(struct profile *profile)
{
    if (!profile)
        return;
    for (size_t i = 0; i < profile->inputs.count; i++)
        notes_release(&profile->inputs.items[i].notes);
    for (size_t i = 0; i < profile->stack_storage.count; i++)
        arena_release(&profile->stack_storage.items[i]);
    free(profile->stack_storage.items);
    free(profile->frames.items);
    free(profile->owners.items);
    free(profile->stacks.items);
    free(profile->moments.items);
    free(profile->inputs.items);
    free(profile->census.items);
    interner_release(&profile->strings);
    interner_release(&profile->frame_index);
    interner_release(&profile->owner_index);
    pthread_mutex_destroy(&profile->lock);
    free(profile);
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
    struct interned *known = interner_put(&profile->frame_index, frame, sizeof *frame, &added);
    if (added) {
        known->value = (frame_id)profile->frames.count;
        ARRAY_PUSH(profile->frames, *frame);
    }
    frame_id id = known->value;
    pthread_mutex_unlock(&profile->lock);
    return id;
}

owner_id profile_owner(struct profile *profile, const struct owner *owner)
{
    bool added;
    pthread_mutex_lock(&profile->lock);
    owner_id id = interner_put(&profile->owner_index, owner, sizeof *owner, &added)->value;
    if (added)
        ARRAY_PUSH(profile->owners, *owner);
    pthread_mutex_unlock(&profile->lock);
    return id;
}

struct frame profile_frame_at(struct profile *profile, frame_id id)
{
    pthread_mutex_lock(&profile->lock);
    struct frame frame = profile->frames.items[id];
    pthread_mutex_unlock(&profile->lock);
    return frame;
}

bool frame_enters_interrupt(const struct frame *frame)
{
    /* On x86-64, on any processor, and on arm64. */
    static const char *const prefixes[] = {
        "asm_common_interrupt",      "asm_sysvec_", "handle_softirqs", "__do_softirq",
        "__softirqentry_text_start", "el0t_64_irq", "el1h_64_irq"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (span_starts_with(span_of(frame->name), prefixes[i]))
            return true;
    return false;
}
