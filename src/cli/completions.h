/* cli/completions.h: the shells' completion scripts, from the option table. */
#ifndef CLI_COMPLETIONS_H
#define CLI_COMPLETIONS_H

#include <stdio.h>

struct shell {
    const char *name;
    void (*print_completions)(FILE *out);
};

/* Ends with a row whose name is NULL. */
extern const struct shell shells[];

#endif
