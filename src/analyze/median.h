/* analyze/median.h: the middle of some numbers, which does not depend on their order. */
#ifndef ANALYZE_MEDIAN_H
#define ANALYZE_MEDIAN_H

#include "base/memory.h"

typedef ARRAY(double) number_list;

/* Empties the list, so that it can be filled again. The median of nothing is 0. */
double take_median(number_list *numbers);

#endif
