/* read/kinds.h: the kinds of input, told apart by their content. */
#ifndef READ_KINDS_H
#define READ_KINDS_H

#include "read/reader.h"

struct input_kind {
    const char *name;
    bool (*recognize)(struct span head); /* NULL for the kind that takes the rest */
    bool (*read)(struct reading *reading, struct error *err);
};

const struct input_kind *input_kind_of(struct span head);

#endif
