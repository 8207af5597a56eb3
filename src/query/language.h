/* query/language.h: the languages that run on a runtime, and which of them a frame belongs to. */
#ifndef QUERY_LANGUAGE_H
#define QUERY_LANGUAGE_H

#include "profile/profile.h"

enum { LANGUAGE_COUNT = 9 };

/* What a language does not have is NULL. The first four are regular expressions. */
struct language {
    const char *functions;  /* the names of a program's own, as runtimes and profilers write them */
    const char *sources;    /* the endings of its files */
    const char *binaries;   /* the runtime's files */
    const char *engine;     /* the runtime's functions, for input that names no files */
    const char *names_cure; /* what makes the runtime name the program's functions */
    const char *stacks_cure; /* what lets a stack go on through the code that it generates */
};

extern const struct language languages[LANGUAGE_COUNT];

struct frame_language {
    const struct language *language; /* NULL for none */
    bool is_own;                     /* a function of the program's, and not of the runtime's */
};

struct language_finder;

struct language_finder *language_finder_new(void);

/* NULL is fine. */
void language_finder_free(struct language_finder *language_finder);

struct frame_language language_finder_ask(struct language_finder *language_finder,
                                          const struct frame *frame);

#endif
