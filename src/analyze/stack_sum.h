/* analyze/stack_sum.h: a sum that counts each stack once, so that recursion does not inflate it. */
#ifndef ANALYZE_STACK_SUM_H
#define ANALYZE_STACK_SUM_H

#include "profile/profile.h"

struct stack_sum {
    uint64_t total;
    const struct stack *last_stack; /* NULL until one is added */
};

/* All additions for one stack must come before any for the next. */
static inline void stack_sum_add(struct stack_sum *sum, const struct stack *stack, uint64_t weight)
{
    sum->total += sum->last_stack != stack ? weight : 0;
    sum->last_stack = stack;
}

#endif
