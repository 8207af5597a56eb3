/* cli/option_values.h: the parsers that the option table lists, one for each kind of value.
 * Each stores at the row's offset. The caller names the option in an error. */
#ifndef CLI_OPTION_VALUES_H
#define CLI_OPTION_VALUES_H

#include "cli/options.h"

typedef bool option_parser(const struct option_row *row, const char *text, struct options *options,
                           struct error *err);

option_parser parse_flag;    /* bool */
option_parser parse_text;    /* const char * */
option_parser parse_list;    /* string_list */
option_parser parse_count;   /* size_t, at least 1 */
option_parser parse_choice;  /* int or an enum */
option_parser parse_percent; /* double, 0 to 100 */
option_parser parse_growth;  /* double, from 0 up */
option_parser parse_growth_or_off;
option_parser parse_seconds; /* double, above 0 */
option_parser parse_ranges;  /* number_ranges */
option_parser parse_time;    /* struct sample_filter */
option_parser parse_budget;  /* the selector's budgets and the gate's percentages */

#endif
