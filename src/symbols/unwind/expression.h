/* symbols/unwind/expression.h: the DWARF expressions in call-frame information. */
#ifndef SYMBOLS_UNWIND_EXPRESSION_H
#define SYMBOLS_UNWIND_EXPRESSION_H

#include "symbols/unwind/unwind.h"

/* *result is an address, unless *is_value. `cfa` may be NULL. False if the expression is damaged,
 * runs too long, or needs what the sample lacks. */
bool expression_evaluate(struct unwinder *unwinder, const Dwarf_Op *operations, size_t count,
                         const uint64_t *cfa, uint64_t *result, bool *is_value);

#endif
