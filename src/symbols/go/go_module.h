/* symbols/go/go_module.h: where a Go program keeps the table by which it prints its own stacks.
 * Stripping leaves that table, .gopclntab, in place. Go 1.16 and later, little-endian. */
#ifndef SYMBOLS_GO_GO_MODULE_H
#define SYMBOLS_GO_GO_MODULE_H

#include "symbols/elf/elf_file.h"

/* What changes with the table's magic number. */
struct go_layout {
    uint32_t magic;
    bool has_addresses;    /* a function starts at an address, not at a distance from `text` */
    uint8_t function_size; /* of its description, after that start */
    uint8_t data_word;     /* of the module, which points at `function_data`; 0 if none does */
    uint8_t call_size, call_name_at; /* of an inlined call's description */
};

/* The spans lie in the file, and each may run on beyond its own part. */
struct go_module {
    const struct go_layout *layout;
    size_t word_size, instruction_size;
    uint64_t text, function_count;
    struct span names, unit_files, file_names, values, functions, function_data;
};

/* False if the file has none. */
bool go_module_find(const struct elf_file *file, struct go_module *module);

/* The number of `size` bytes at an offset; 0 if that is beyond the end. */
uint64_t go_number(struct span bytes, uint64_t offset, size_t size);

/* What follows an offset; empty if that is beyond the end. */
struct span go_part(struct span bytes, uint64_t offset);

#endif
