/* write/gzip.h: one gzip member, compressed on several threads. */
#ifndef WRITE_GZIP_H
#define WRITE_GZIP_H

#include <stdio.h>

#include "base/span.h"

/* The bytes written are the same at any thread count. */
void write_gzip(FILE *out, struct span bytes, size_t threads);

#endif
