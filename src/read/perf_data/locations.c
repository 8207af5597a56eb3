#include "read/perf_data/locations.h"

#define FIRST_SLOT_COUNT 4096

static void index_location(struct locations *locations, location_id id)
{
    const struct location *location = &locations->all.items[id];
    uintptr_t owner = (uintptr_t)location->dso + location->kind;
    *locations_slot(locations, owner, location->place) =
        (struct location_slot){owner, location->place, id};
}

static void grow(struct locations *locations)
{
    size_t count = locations->slots ? 4 * (locations->mask + 1) : FIRST_SLOT_COUNT;
    free(locations->slots);
    locations->slots = NEW(struct location_slot, count);
    locations->mask = count - 1;
    for (location_id id = 0; id < locations->all.count; id++)
        index_location(locations, id);
}

location_id locations_add(struct locations *locations, struct dso *dso, uint64_t place,
                          enum location_kind kind)
{
    if (locations->all.count >= INT32_MAX)
        memory_exhausted();
    if (2 * locations->all.count >= locations->mask)
        grow(locations);
    location_id id = (location_id)locations->all.count;
    ARRAY_PUSH(locations->all, (struct location){dso, place, kind});
    ARRAY_PUSH(locations->unnamed, id);
    index_location(locations, id);
    return id;
}

/* What is inlined at the function's start has nothing to do with the call that it was in. */
static const struct frame_list *put_back(struct locations *locations,
                                         const struct frame_list *at_start)
{
    struct frame_list *list = arena_alloc(&locations->storage, sizeof *list + sizeof(frame_id));
    *list = (struct frame_list){1, FIELD_PUT_BACK};
    list->ids[0] = profile_put_back(locations->profile, at_start->ids[at_start->count - 1]);
    return list;
}

static const struct frame_list *frames_of(struct locations *locations,
                                          const struct location *location, bool wait)
{
    const struct frame_list *list =
        dso_frames(location->dso, location->place, location->kind == LOCATION_RETURN, wait);
    return list && location->kind == LOCATION_PUT_BACK ? put_back(locations, list) : list;
}

static void name_some(struct locations *locations, bool wait)
{
    size_t left = 0;
    const struct dso *busy = NULL;
    for (size_t i = 0; i < locations->unnamed.count; i++) {
        location_id id = locations->unnamed.items[i];
        struct location *location = &locations->all.items[id];
        if (location->dso != busy)
            location->frames = frames_of(locations, location, wait);
        if (location->frames) {
            locations->fields |= location->frames->fields;
            location->only_frame =
                location->frames->count == 1 ? location->frames->ids[0] : NO_FRAME;
        } else {
            busy = location->dso;
            locations->unnamed.items[left++] = id;
        }
    }
    locations->unnamed.count = left;
}

bool locations_name(struct locations *locations, bool wait)
{
    name_some(locations, false);
    if (wait)
        name_some(locations, true);
    return !locations->unnamed.count;
}

void locations_release(struct locations *locations)
{
    free(locations->all.items);
    free(locations->slots);
    free(locations->unnamed.items);
    arena_release(&locations->storage);
}
