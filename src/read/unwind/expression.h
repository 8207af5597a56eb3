/* read/unwind/expression.h: the DWARF expressions in call-frame information. */
#ifndef READ_UNWIND_EXPRESSION_H
#define READ_UNWIND_EXPRESSION_H

#include "read/unwind/unwind.h"

/* *result is an address, unless *is_value. `cfa` may be NULL. False if the expression is damaged,
 * runs too long, or needs what the sample lacks. */
bool expression_evaluate(struct unwinder *unwinder, const Dwarf_Op *operations, size_t count,
                         const uint64_t *cfa, uint64_t *result, bool *is_value);

#endif
