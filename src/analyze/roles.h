/* analyze/roles.h: what each of a profile's frames is, for judging its stacks. */
#ifndef ANALYZE_ROLES_H
#define ANALYZE_ROLES_H

#include "query/language.h"

enum role {
    ROLE_ENTRY = 1 << 0,          /* a thread starts there */
    ROLE_MAY_START = 1 << 1,      /* it has no name, and is in a binary where threads start */
    ROLE_THREAD_LIBRARY = 1 << 2, /* the same, where that binary is a library */
    ROLE_WILD = 1 << 3,           /* an address in no mapping */
    ROLE_UNKNOWN = 1 << 4,
    ROLE_KERNEL = 1 << 5,
    ROLE_JIT = 1 << 6,
    ROLE_MISSING = 1 << 7, /* its binary was not at hand */
    ROLE_ADDED = 1 << 8,   /* inlined or put back, so not one that the recorder saw */
    ROLE_OWN = 1 << 9,     /* a function of a program that runs on a runtime */
};

struct frame_role {
    uint16_t roles;
    uint16_t languages; /* the bit of its language's index, if it has one */
};

struct roles {
    struct frame_role *of;             /* by frame id; free it */
    unsigned languages, own_languages; /* of any frame, and of those with ROLE_OWN */
};

struct roles roles_find(const struct profile *profile);

bool is_in_c_library(const struct frame *frame);

#endif
