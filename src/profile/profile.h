/* profile/profile.h: the one model, which every reader fills and every report reads.
 *
 * Strings, frames and owners are each stored once. Every string in the model comes from
 * profile_string, so equal strings are equal pointers, and NULL means "not known".
 * Ids depend on how threads were scheduled: no output may depend on their order.
 * The three interning calls are safe on any thread; read the arrays only once reading is over. */
#ifndef PROFILE_PROFILE_H
#define PROFILE_PROFILE_H

#include <pthread.h>

#include "base/interner.h"
#include "base/memory.h"
#include "base/notes.h"

#define MAX_STACK_DEPTH 65536
#define UNIT_SAMPLES "samples"
#define UNIT_EVENTS "events" /* of an event that has no name */
#define UNIT_NANOSECONDS "nanoseconds"
#define NO_NUMBER INT32_MIN /* for a pid, tid or cpu; -1 is a value that perf prints */
#define WEIGHTS_OVERFLOW "the weights add up to more than the limit of 2^63 - 1"

typedef uint32_t frame_id;
typedef uint32_t owner_id;

enum frame_flag {
    FRAME_KERNEL = 1,
    FRAME_INLINED = 2, /* its code is part of the next frame out */
    FRAME_JIT = 4,
    FRAME_UNKNOWN = 8, /* no symbol: the name is the dso in brackets */
    FRAME_GROUP = 16,  /* no function, but the command or thread that --by puts above a stack */
};

struct frame {
    const char *name;    /* never NULL */
    const char *mangled; /* the name as recorded, where that differs */
    const char *dso, *file;
    uint32_t line; /* 0 if not known */
    uint32_t flags;
};

/* Whose samples these are. What the run does not need (enum need) is left unknown. */
struct owner {
    const char *comm;
    int32_t pid, tid;
    uint64_t input; /* index in profile.inputs, under NEED_RUNS */
};

/* Samples with the same frames and owner. Each reading thread keeps its own, so a profile may
 * list a stack more than once: add them up. */
struct stack {
    frame_id *frames; /* innermost first, at least one, with room for one more */
    uint32_t depth;
    owner_id owner;
    uint64_t samples, period;
};

/* One sample, or the several that one line of a saved profile stands for. */
struct moment {
    uint64_t time_ns, samples, period;
    size_t stack; /* index in profile.stacks */
};

/* What is kept of each sample beyond its frames' names. Less kept means fewer distinct stacks. */
enum need {
    NEED_COMMS = 1,
    NEED_THREADS = 2,  /* pid and tid */
    NEED_LINES = 4,    /* file and line */
    NEED_RUNS = 8,     /* which input it came from */
    NEED_MOMENTS = 16, /* each sample's time and stack; there is then one reading thread */
};

/* What an input's samples carry, named as in `perf script --fields`. */
enum field {
    FIELD_COMM = 1 << 0,
    FIELD_PID = 1 << 1,
    FIELD_TID = 1 << 2,
    FIELD_CPU = 1 << 3,
    FIELD_TIME = 1 << 4,
    FIELD_PERIOD = 1 << 5,
    FIELD_EVENT = 1 << 6,
    FIELD_IP = 1 << 7,
    FIELD_SYM = 1 << 8,
    FIELD_DSO = 1 << 9,
    FIELD_SRCLINE = 1 << 10,
    FIELD_CALLCHAIN = 1 << 11,
    FIELD_INLINED = 1 << 12,   /* some frame is inlined */
    FIELD_NO_PERIOD = 1 << 13, /* some sample has none */
};

/* How often something happened in an input, and on which line first (0 if it has no lines). */
struct incidents {
    uint64_t count, first_line;
};

/* The least and the most of some periods, and a divisor of them all. All zeros is none. */
struct period_range {
    uint64_t least, most, divisor;
    bool has_any;
};

/* What is known of one input as a whole. */
struct input {
    const char *path; /* as given, or "standard input" */
    const char *kind; /* "perf script", "pprof", ... */

    /* The reader sets these. */
    unsigned fields;          /* those of frames; the collectors add those of samples */
    const char *unit;         /* of its periods, where the event's name does not tell */
    bool weighs_samples;      /* has periods, but is weighed by samples unless the user says not */
    uint32_t max_stack;       /* the depth at which the recorder cuts stacks; 0 if not known */
    uint32_t dump_bytes;      /* the stack bytes saved with each DWARF sample */
    uint64_t dumps_too_small; /* kept samples whose stack outran those bytes */
    uint64_t duration_ns;     /* where the samples have no times to tell it */
    struct incidents lost_events, unread_lines;
    struct notes notes;

    /* The collectors set these: all samples, those of the chosen event, those that passed. */
    uint64_t samples_seen, samples_of_event, samples_kept;
    uint64_t first_time_ns, last_time_ns; /* of those of the event */
    struct period_range periods;          /* of those that passed */
};

/* How many samples had one event and command, whether or not they were kept. */
struct census_row {
    const char *event, *comm;
    uint64_t samples;
    bool of_event, of_command; /* passed --event; passed --exe */
};

struct profile {
    ARRAY(struct frame) frames;
    ARRAY(struct owner) owners;
    ARRAY(struct stack) stacks;
    ARRAY(struct moment) moments; /* in input order, under NEED_MOMENTS */
    ARRAY(struct input) inputs;
    ARRAY(struct census_row) census; /* a pair may come more than once */
    const char *event;               /* the one that counts; NULL if no input names any */

    pthread_mutex_t lock;
    struct interner strings, frame_index, owner_index;
    ARRAY(struct arena) stack_storage;
};

/* Adds to a sum of weights; false if that passes what a saved profile can hold. */
static inline bool add_weight(uint64_t *sum, uint64_t weight)
{
    return !__builtin_add_overflow(*sum, weight, sum) && *sum <= INT64_MAX;
}

struct profile *profile_new(void);
void profile_free(struct profile *profile);

/* The profile's own copy of `text`, ending in a NUL. */
const char *profile_string(struct profile *profile, struct span text);

/* The frame's strings must come from profile_string. */
frame_id profile_frame(struct profile *profile, const struct frame *frame);
owner_id profile_owner(struct profile *profile, const struct owner *owner);

/* A copy of a frame, for a reader that runs while others add frames. */
struct frame profile_frame_at(struct profile *profile, frame_id id);

/* Whether all within this frame is an interrupt's work, and none of the interrupted code's. */
bool frame_enters_interrupt(const struct frame *frame);

/* Orders two of its strings bytewise, with NULL as the empty one. */
static inline int compare_strings(const char *a, const char *b)
{
    return a == b ? 0 : strcmp(a ? a : "", b ? b : "");
}

#endif
