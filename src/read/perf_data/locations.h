/* read/perf_data/locations.h: one thread's numbering of the places in code that it has met.
 * A place gets its number at once and its frames later, so that a thread can walk on while another
 * loads the symbols. Set the profile, and zero the rest. */
#ifndef READ_PERF_DATA_LOCATIONS_H
#define READ_PERF_DATA_LOCATIONS_H

#include "symbols/dso.h"

typedef uint32_t location_id;

#define NO_LOCATION UINT32_MAX

enum location_kind {
    LOCATION_SAMPLED,  /* an instruction that was interrupted */
    LOCATION_RETURN,   /* a return address, which stands for the call before it */
    LOCATION_PUT_BACK, /* the start of a function, which stands for some call in it */
};

struct location {
    struct dso *dso;
    uint64_t place;
    enum location_kind kind;
    frame_id only_frame;     /* of `frames`, to spare a look there; NO_FRAME if they are several */
    const struct rule *rule; /* NULL until it is needed */
    const struct frame_list *frames; /* NULL until it is named */
};

struct location_slot {
    uintptr_t owner; /* the dso's address, plus the kind; 0 in a free slot */
    uint64_t place;
    location_id id;
};

struct locations {
    struct profile *profile;
    ARRAY(struct location) all;
    struct location_slot *slots;
    size_t mask;
    ARRAY(location_id) unnamed;
    unsigned fields; /* of all the frames so far */
    struct arena storage;
};

/* For the next call, which it follows on a miss. */
location_id locations_add(struct locations *locations, struct dso *dso, uint64_t place,
                          enum location_kind kind);

static inline struct location_slot *locations_slot(const struct locations *locations,
                                                   uintptr_t owner, uint64_t place)
{
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    for (size_t i = (place + (owner << 17)) * golden_ratio >> 32;; i++) {
        struct location_slot *slot = &locations->slots[i & locations->mask];
        if ((slot->place == place && slot->owner == owner) || !slot->owner)
            return slot;
    }
}

/* Runs for every frame of every sample, which is why it is not an interner. */
static inline location_id locations_intern(struct locations *locations, struct dso *dso,
                                           uint64_t place, enum location_kind kind)
{
    const struct location_slot *slot =
        locations->slots ? locations_slot(locations, (uintptr_t)dso + kind, place) : NULL;
    return slot && slot->owner ? slot->id : locations_add(locations, dso, place, kind);
}

/* Gives frames to the locations that lack them, and says whether all have them now. Unless told to
 * `wait`, it leaves out those in dsos that other threads are busy with. */
bool locations_name(struct locations *locations, bool wait);

void locations_release(struct locations *locations);

#endif
