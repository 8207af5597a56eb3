/* symbols/elf/source_name.h: the name of a function in DWARF.
 * g++ gives no linkage name to what only one file can see: lambdas, and whatever is static, local
 * or in an anonymous namespace. Such a name is put together from the entries around it, and spelled
 * as its symbol would be demangled. Not safe for concurrent use. */
#ifndef SYMBOLS_ELF_SOURCE_NAME_H
#define SYMBOLS_ELF_SOURCE_NAME_H

#include <elfutils/libdw.h>

struct source_name {
    const char *name;      /* mangled or not; NULL if there is none */
    const char *full_name; /* with its argument list, if it was put together; or NULL */
};

struct source_names;

struct source_names *source_names_new(void);
void source_names_free(struct source_names *names);

/* Of a function or an inlined call in `unit`. The strings last as long as `names` and the Dwarf. */
struct source_name source_name_of(struct source_names *names, Dwarf_Die *unit, Dwarf_Die *function);

#endif
