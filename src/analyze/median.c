#include "analyze/median.h"

static int compare_numbers(const void *left, const void *right)
{
    return COMPARE(*(const double *)left, *(const double *)right);
}

double take_median(number_list *numbers)
{
    size_t count = numbers->count;
    ARRAY_SORT(*numbers, compare_numbers);
    numbers->count = 0;
    return count ? (numbers->items[(count - 1) / 2] + numbers->items[count / 2]) / 2 : 0;
}
