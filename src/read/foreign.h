/* read/foreign.h: files that people take for a profile that this program reads. */
#ifndef READ_FOREIGN_H
#define READ_FOREIGN_H

#include "base/span.h"

/* What a file that starts so is, and what to do about it; NULL if it is none of these. */
const char *foreign_file_advice(struct span head);

#endif
