/* profile/profile.h: the one model, which every reader fills and which never changes afterwards.
 *
 * A row is the weight of one stack in one context. Strings, mappings, frames and contexts are each
 * stored once. Every string in the model comes from profile_string, so equal strings are equal
 * pointers, and NULL means "not known".
 * Ids depend on how threads were scheduled: no output may depend on their order.
 * The interning calls are safe on any thread; read the arrays only once reading is over. */
#ifndef PROFILE_PROFILE_H
#define PROFILE_PROFILE_H

#include <pthread.h>

#include "base/files.h"
#include "base/notes.h"

#define MAX_STACK_DEPTH 65536
#define MOST_DUMP_BYTES 65528 /* of a stack, that perf can save with a sample */
#define NO_FRAME UINT32_MAX
#define NO_NUMBER INT32_MIN /* for a pid, tid or cpu; -1 is a value that perf prints */
#define NO_TIME UINT64_MAX
#define UNTIMED_FROM_NS (UINT64_MAX << 32) /* perf gives such times to sums that have none */
#define NS_DIGITS 9
#define US_DIGITS 6
#define BLOCKED_NAME "[blocked]" /* the innermost frame of a wait */
#define PREEMPTED_NAME "[preempted]"
#define UNIT_NANOSECONDS "nanoseconds"
#define UNIT_BYTES "bytes"
#define UNIT_PARTS "samples/" /* and a power of ten, for counts with fractions */
#define WEIGHTS_OVERFLOW "the weights add up to more than the limit of 2^63 - 1"

typedef uint32_t frame_id;
typedef ARRAY(const char *) string_list;

/* What is kept of each sample beyond its event and its frames' names. Less kept means fewer rows.
 */
enum need {
    NEED_COMMS = 1 << 0,
    NEED_THREADS = 1 << 1, /* pid and tid */
    NEED_CPUS = 1 << 2,
    NEED_RUNS = 1 << 3,      /* which input it came from */
    NEED_TIMES = 1 << 4,     /* each sample, in profile.timed */
    NEED_INLINED = 1 << 5,   /* without this, a reader may leave inlined frames out */
    NEED_LINES = 1 << 6,     /* file and line, and when the binary was built */
    NEED_ADDRESSES = 1 << 7, /* each frame's, with its mapping's build id and extent */
    NEED_REPAIR = 1 << 8,    /* the callers that frameless functions hide */
    NEED_SLOTS = 1 << 9, /* as NEED_TIMES, but a row's samples that are close in time may be one */
};

/* A binary, the kernel, or other memory that holds code. All but the path may be unknown. */
struct mapping {
    const char *path; /* or a name in brackets */
    const char *build_id;
    int64_t built_ns;      /* since 1970 */
    uint64_t offset, size; /* of its code, in the file */
    uint64_t address;      /* of that, as the binary itself has it */
    uint64_t is_missing;   /* the file that ran was not at hand; this wide, to leave no padding */
};

enum frame_flag {
    FRAME_KERNEL = 1,
    FRAME_INLINED = 2, /* its code is part of the next frame out */
    FRAME_JIT = 4,
    FRAME_UNKNOWN = 8,   /* no symbol: the name is the dso in brackets */
    FRAME_GROUP = 16,    /* no function, but what --by puts above a stack */
    FRAME_PUT_BACK = 32, /* not recorded: a frameless function hid it */
};

struct frame {
    const char *name;    /* never NULL */
    const char *mangled; /* the name as recorded, where that differs */
    const struct mapping *mapping;
    const char *file;
    uint64_t address; /* an offset in the mapping's file, within the instruction; 0 if not known */
    uint32_t line;    /* 0 if not known */
    uint32_t flags;
};

/* The last two say what a stack showed before any of its frames were cut off or dropped. */
struct stack {
    const frame_id *frames; /* innermost first, at least one */
    uint32_t depth : 31, in_interrupt : 1;
    frame_id leaf; /* where the time was spent; NO_FRAME if that function has been cut off */
};

/* Whose samples these are, and of what. What is not needed (enum need) is left unknown. */
struct context {
    const char *event, *comm;
    int32_t pid, tid, cpu;
    uint32_t run; /* index in profile.inputs */
};

/* Each reading thread keeps its own stacks and rows, so a pair may come more than once. */
struct row {
    uint32_t stack, context;
    uint64_t samples;
    uint64_t weight; /* the samples' periods, or without those their count */
};

/* With NEED_SLOTS, samples are merged only within an aligned slot of a power of two nanoseconds, of
 * which at least this many fit between the first and the last kept sample. */
#define LEAST_SLOTS 256

/* One sample, or the several that one line of a saved profile stands for. */
struct timed_sample {
    uint64_t order; /* of the input, and then within it */
    uint64_t time_ns, samples, period;
    uint32_t row;
    bool is_wait; /* it lasts for its period */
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
    FIELD_IP = 1 << 7, /* or something else that tells the kernel's frames */
    FIELD_SYM = 1 << 8,
    FIELD_DSO = 1 << 9,
    FIELD_SRCLINE = 1 << 10,
    FIELD_CALLCHAIN = 1 << 11,
    FIELD_ROOTS = 1 << 12, /* stacks end where the recorder stopped, under the names that it gave */
    FIELD_REPAIRED = 1 << 13,  /* hidden callers have been put back, if there were any */
    FIELD_PUT_BACK = 1 << 14,  /* and there were */
    FIELD_INLINED = 1 << 15,   /* some frame is inlined */
    FIELD_NO_PERIOD = 1 << 16, /* some sample has none */
};

/* The name of one of those, or NULL. */
const char *field_name(unsigned field);

/* What the collectors count. The kept samples are those that passed the filters. */
struct sample_counts {
    unsigned fields;
    uint64_t seen, kept, weight;          /* the last is of those kept */
    uint64_t first_time_ns, last_time_ns; /* of those seen */
    uint64_t start_ns, end_ns;            /* of those kept; a wait ends after its period */
    uint64_t least_period, most_period;   /* of those kept */
    uint64_t dumps_too_small;             /* kept samples whose stack outran dump_bytes */
    uint64_t dumps_with_gaps; /* those of them where an untouched page ended the dump early */
};

#define NO_SAMPLES                                                                                 \
    ((struct sample_counts){                                                                       \
        .first_time_ns = NO_TIME, .start_ns = NO_TIME, .least_period = UINT64_MAX})

void sample_counts_add(struct sample_counts *sum, const struct sample_counts *more);

/* One event of one input. */
struct metric {
    const struct input *input;
    const char *event;
    const char *unit;       /* of its periods, where the event's name does not tell */
    uint32_t max_stack;     /* the depth at which the recorder cuts stacks; 0 if not known */
    uint32_t dump_bytes;    /* the stack bytes saved with each DWARF sample */
    unsigned lacked_fields; /* by some of the inputs that it was saved from */
    struct sample_counts counts;
};

/* How often something happened in an input, and on which line first (0 if it has no lines). */
struct incidents {
    uint64_t count, first_line;
};

/* What a user should know of the waits that were worked out for an input. */
struct wait_facts {
    uint64_t all_ns, stackless_ns, idle_ns; /* the last is that of threads that hardly ran */
    uint64_t dropped_ns;                    /* beside lost records; not in the others */
    size_t idle_threads;
    const char *busy_threads; /* as --tid takes them */
};

/* Where a process has named its generated code. */
struct jit_file {
    int32_t pid;
    const char *path;
};

/* What is known of one input as a whole. */
struct input {
    const char *path;   /* as given, or "standard input" */
    const char *kind;   /* "perf script", "pprof", ... */
    int64_t written_ns; /* when its file was; 0 for a pipe */

    /* Those that the input lists, in its order, and then the others by name. */
    ARRAY(struct metric *) metrics;
    struct interner metric_index; /* by event */
    size_t listed_metrics;

    unsigned fields;       /* those of frames */
    uint32_t max_stack;    /* for the metrics that it does not list */
    bool weighs_samples;   /* has periods, but is weighed by samples unless the user says not */
    bool has_large_counts; /* that are more likely periods than numbers of samples */
    uint64_t duration_ns;  /* where the samples have no times to tell it */
    const char *pair;      /* the same for the two runs that were recorded as a pair; or NULL */
    uint64_t executions;   /* of its command, for one of those */
    uint64_t first_ns,
        last_ns; /* of all its records, where it has more than samples; otherwise 0 */
    struct wait_facts waits;
    struct incidents lost_events, unread_lines;
    ARRAY(struct jit_file) jit_files; /* they need not exist */
    struct notes notes;
};

/* How many samples had one event and command, whether or not they were kept. */
struct command_count {
    const char *event, *comm;
    uint64_t samples;
    bool is_wanted; /* by --exe */
};

struct profile {
    ARRAY(struct frame) frames;
    ARRAY(struct context) contexts;
    ARRAY(struct stack) stacks;
    ARRAY(struct row) rows;
    ARRAY(struct timed_sample) timed; /* in input order */
    ARRAY(struct input) inputs;
    ARRAY(struct command_count) commands; /* a pair may come more than once */
    unsigned
        decimals; /* of the counts, where some have fractions: weights are then in such parts */

    pthread_mutex_t lock;
    struct interner strings, mapping_index, frame_index, context_index;
    ARRAY(const struct mapping *) mappings;
    struct arena storage;
    ARRAY(struct arena) stack_storage;
};

/* Adds to a sum of weights; false if that passes what a saved profile can hold. */
static inline bool add_weight(uint64_t *sum, uint64_t weight)
{
    return !__builtin_add_overflow(*sum, weight, sum) && *sum <= INT64_MAX;
}

static inline uint64_t power_of_ten(unsigned exponent)
{
    uint64_t power = 1;
    while (exponent--)
        power *= 10;
    return power;
}

struct profile *profile_new(size_t input_count);
void profile_free(struct profile *profile);

/* Ends the reading. Fails if the weights overflow. */
bool profile_finish(struct profile *profile, struct error *err);

/* Drops the rows and their stacks, for a reader that hands them over as it goes. */
void profile_forget_rows(struct profile *profile);

/* The profile's own copy of `text`, ending in a NUL. */
const char *profile_string(struct profile *profile, struct span text);

/* The strings in these must come from profile_string. */
const struct mapping *profile_mapping(struct profile *profile, const struct mapping *mapping);
frame_id profile_frame(struct profile *profile, const struct frame *frame);
uint32_t profile_context(struct profile *profile, const struct context *context);

/* A copy of a frame, for a reader that runs while others add frames. */
struct frame profile_frame_at(struct profile *profile, frame_id id);

/* That frame's function as a caller that was put back: in no known call, so without a line. */
frame_id profile_put_back(struct profile *profile, frame_id id);

/* Finds the metric or adds it; `event` may be NULL. One thread at a time for each input. The second
 * is for the events that an input lists, and must come before its samples are counted. */
struct metric *input_metric(struct input *input, const char *event);
struct metric *input_list_metric(struct input *input, const char *event);

/* Of all its events. */
uint64_t input_samples_seen(const struct input *input);

/* A set of enum field. */
static inline unsigned metric_fields(const struct metric *metric)
{
    return (metric->counts.fields | metric->input->fields) & ~metric->lacked_fields;
}

static inline const char *frame_dso(const struct frame *frame)
{
    return frame->mapping ? frame->mapping->path : NULL;
}

/* When the input starts and ends; the first is NO_TIME if it has no times. */
struct time_span {
    uint64_t first_ns, last_ns;
};

struct time_span input_span(const struct input *input);

/* Makes that event the input's default. */
void input_list_first(struct input *input, const char *event);

static inline bool frame_is_wait(const struct frame *frame)
{
    return frame->name[0] == '[' &&
           (strcmp(frame->name, BLOCKED_NAME) == 0 || strcmp(frame->name, PREEMPTED_NAME) == 0);
}

static inline bool frame_is_preemption(const struct frame *frame)
{
    return strcmp(frame->name, PREEMPTED_NAME) == 0;
}

/* Whether all within this frame is the work of a hardware interrupt, and none of the program's. */
bool frame_enters_interrupt(const struct frame *frame);

/* Orders two of its strings bytewise, with NULL as the empty one. */
static inline int compare_strings(const char *a, const char *b)
{
    return a == b ? 0 : strcmp(a ? a : "", b ? b : "");
}

#endif
