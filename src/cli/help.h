/* cli/help.h: the usage and --help, from the tables of options, reports and formats. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include <stdio.h>

void print_usage(FILE *out);
void print_help(FILE *out);

#endif
