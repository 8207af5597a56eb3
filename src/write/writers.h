/* write/writers.h: the functions that the tables of reports and formats list, a file for each. */
#ifndef WRITE_WRITERS_H
#define WRITE_WRITERS_H

#include "write/write.h"

#define DECLARE_REPORT(name)                                                                       \
    void name##_text(FILE *out, const struct result *result);                                      \
    void name##_data(struct data *data, const struct result *result);                              \
    extern const char *const name##_columns[]

DECLARE_REPORT(tree);
DECLARE_REPORT(summary);
DECLARE_REPORT(functions);
DECLARE_REPORT(lines);
DECLARE_REPORT(about);
DECLARE_REPORT(hotpath);
DECLARE_REPORT(info);
DECLARE_REPORT(compare);
void compare_markdown(FILE *out, const struct result *result);

void write_folded(FILE *out, const struct result *result);
void write_svg(FILE *out, const struct result *result);
void write_html(FILE *out, const struct result *result);
void write_callgrind(FILE *out, const struct result *result);
void write_chrome(FILE *out, const struct result *result);
void write_pprof(FILE *out, const struct result *result);

#endif
