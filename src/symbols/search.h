/* symbols/search.h: find the files that belong to a recorded binary, and no others.
 * Servers are asked last, and only with --debuginfod. The caller closes what is returned. */
#ifndef SYMBOLS_SEARCH_H
#define SYMBOLS_SEARCH_H

#include "symbols/elf/elf_file.h"

/* Some of the problems that a file may have. */
extern const char search_missing[], search_replaced[], search_doubtful[], search_only_on_host[];

/* The binary that ran. Without one, *problem says why, as the words after its path, or is NULL if
 * it never was a binary on disk. */
struct elf_file *search_binary(const struct provenance *provenance, const struct identity *identity,
                               const char **problem);

/* Another copy of `binary`, or its separate debug file, that has the section; or NULL. */
struct elf_file *search_companion(const struct provenance *provenance,
                                  const struct identity *identity, const struct elf_file *binary,
                                  const char *section);

/* The file in which dwz keeps what `debug` shares with others; or NULL. */
struct elf_file *search_supplement(const struct provenance *provenance,
                                   const struct elf_file *debug, const char *link,
                                   const struct build_id *id);

#endif
