/* symbols/demangle.h: the names that perf makes of a binary's symbols. */
#ifndef SYMBOLS_DEMANGLE_H
#define SYMBOLS_DEMANGLE_H

#include "base/buffer.h"

/* Appends the name of a C++ or Rust function without its parameters, an OCaml function or a Java
 * method; or else the symbol as it is. */
void demangle_as_perf(const char *symbol, struct buffer *out);

/* Appends a C++ function as it stands before the things declared in it: with its parameters, and
 * without its return type. */
void demangle_as_scope(const char *symbol, struct buffer *out);

/* Appends a C++ type. False if the symbol is NULL or not one. */
bool demangle_type(const char *symbol, struct buffer *out);

bool is_cpp_symbol(const char *symbol);

#endif
