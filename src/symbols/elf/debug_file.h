/* symbols/elf/debug_file.h: a binary's DWARF, wherever it is kept, opened with libdw.
 * Not safe for concurrent use. */
#ifndef SYMBOLS_ELF_DEBUG_FILE_H
#define SYMBOLS_ELF_DEBUG_FILE_H

#include <elfutils/libdw.h>

#include "symbols/elf/elf_file.h"

/* Only the sections for these uses are unpacked, which is most of the cost of opening. */
enum debug_use {
    DEBUG_SCOPES = 1, /* units, functions and inlined calls */
    DEBUG_LINES = 2,
    DEBUG_FRAMES = 4, /* .debug_frame */
};

/* All zeros is closed. */
struct debug_file {
    Dwarf *dwarf, *shared_dwarf;
    struct elf_file *companion, *supplement;
};

/* Leaves file->dwarf NULL if there is none. `binary` must outlive it, and serves one use only. */
void debug_file_open(struct debug_file *file, const struct provenance *provenance,
                     const struct identity *identity, struct elf_file *binary, unsigned uses);
void debug_file_close(struct debug_file *file);

#endif
