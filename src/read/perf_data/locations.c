#include "read/perf_data/locations.h"

#define FIRST_SLOT_COUNT 4096

static void index_location(struct locations *locations, location_id id)
{
    const struct location *location = &locations->all.items[id];
    uintptr_t owner = (uintptr_t)location->dso + location->is_return;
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
                          bool is_return)
{
    if (locations->all.count >= INT32_MAX)
        memory_exhausted();
    if (2 * locations->all.count >= locations->mask)
        grow(locations);
    location_id id = (location_id)locations->all.count;
    ARRAY_PUSH(locations->all, (struct location){dso, place, is_return});
    ARRAY_PUSH(locations->unnamed, id);
    index_location(locations, id);
    return id;
}

static void name_some(struct locations *locations, bool wait)
{
    size_t left = 0;
    const struct dso *busy = NULL;
    for (size_t i = 0; i < locations->unnamed.count; i++) {
        location_id id = locations->unnamed.items[i];
        struct location *location = &locations->all.items[id];
        if (location->dso != busy)
            location->frames =
                dso_frames(location->dso, location->place, location->is_return, wait);
        if (location->frames) {
            locations->fields |= location->frames->fields;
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
}
