/* symbols/demangle.h: the names that perf makes of a binary's symbols. */
#ifndef SYMBOLS_DEMANGLE_H
#define SYMBOLS_DEMANGLE_H

#include "base/buffer.h"

/* Appends the name of a C++ or Rust function without its parameters, an OCaml function or a Java
 * method; or else the symbol as it is. */
void demangle_as_perf(const char *symbol, struct buffer *out);

#endif
