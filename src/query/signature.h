/* query/signature.h: the parts of a function's name that has an argument list.
 *
 *     void Shop::price<long>(long, int) const [clone .isra.0]@plt
 *          '---function----'                                 '--' the tail
 *
 * Java's and .NET's names have the same shape. */
#ifndef QUERY_SIGNATURE_H
#define QUERY_SIGNATURE_H

#include "base/buffer.h"

struct signature {
    struct span function, tail;
    bool is_cpp;
};

/* False if the name has no argument list. */
bool signature_parse(struct span name, struct signature *signature);

/* Appends a C++ name as a perf that prints no argument lists has it. False, with nothing appended,
 * if the name is in that spelling already or is of another language. */
bool append_plain_name(struct span name, struct buffer *out);

/* The size of the operator that `rest` starts with, if it follows the word "operator" and might be
 * taken for a bracket. */
size_t operator_size(struct span before, struct span rest);

/* Passes over " const" and its like. */
struct span after_qualifiers(struct span rest);

#endif
