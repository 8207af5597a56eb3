/* cli/file_names.h: the format that the name of an output promises. */
#ifndef CLI_FILE_NAMES_H
#define CLI_FILE_NAMES_H

#include "write/write.h"

/* NULL if it promises none of ours. */
const struct format *format_of_name(const char *path);

/* Fails if it promises a kind of file that is not written, and names the nearest that is. */
bool check_name(const char *path, const struct format *format, struct error *err);

#endif
