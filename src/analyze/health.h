/* analyze/health.h: the faults of a recording that make its profile mislead.
 * It is of the first event's stacks as they were read, before any frame is dropped. */
#ifndef ANALYZE_HEALTH_H
#define ANALYZE_HEALTH_H

#include "query/view.h"

enum fault {
    FAULT_UNKNOWN_CODE, /* the innermost frame has no symbol */
    FAULT_UNKNOWN_JIT,  /* the same in generated code; or a runtime names none of its program */
    FAULT_BROKEN,       /* the stack stops short of where its thread began */
    FAULT_TOO_DEEP,     /* it is cut at the recorder's depth limit */
    FAULT_DUMP_TOO_SMALL,
    FAULT_KINDS,
};

struct finding {
    const char *key;     /* for scripts */
    const char *symptom; /* what follows "12% of samples" */
    char cure[400];
    uint64_t samples;
    double percent;
    bool is_serious; /* common enough that the user should be told unasked */
};

struct health {
    struct finding findings[FAULT_KINDS];
    double unknown_frames_percent; /* of the frames of all samples */
    bool has_own_functions;        /* of a program that runs on a runtime */
    double mixed_percent; /* of the samples: those that have such functions, among others */
};

/* The share of unknown frames takes a pass over every frame, so it is 0 unless asked for. */
struct health health_measure(const struct view *view, bool counts_frames);

#endif
