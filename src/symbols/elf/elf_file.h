/* symbols/elf/elf_file.h: one ELF file, open through libelf. It holds no descriptor.
 * Not safe for concurrent use. */
#ifndef SYMBOLS_ELF_ELF_FILE_H
#define SYMBOLS_ELF_ELF_FILE_H

#include <gelf.h>

#include "base/memory.h"
#include "symbols/identity.h"

struct elf_segment {
    uint64_t offset, size, address;
    bool is_code;
};

struct elf_file {
    Elf *elf;
    char *path;  /* NULL for an image in memory */
    char *image; /* the bytes of such an image, or of a small file */
    unsigned machine;
    struct build_id build_id;
    ARRAY(struct elf_segment) segments;
    ARRAY(void *) unpacked_sections;
};

/* Both return NULL for what is not ELF. The second copies the bytes. */
struct elf_file *elf_file_open(const char *path);
struct elf_file *elf_file_from_memory(struct span bytes);

/* NULL is fine. */
void elf_file_close(struct elf_file *file);

/* "" if it has no name. */
const char *elf_file_section_name(const struct elf_file *file, const GElf_Shdr *header);

/* The first section of that name that has contents, or NULL. */
Elf_Scn *elf_file_section(const struct elf_file *file, const char *name, GElf_Shdr *header);

/* The bytes that are loaded at a link-time address: `size` of them, or as many as there are. */
struct span elf_file_bytes(const struct elf_file *file, uint64_t address, uint64_t size);

/* The offset in the file of the byte at a link-time address. False if it has none. */
bool elf_file_offset(const struct elf_file *file, uint64_t address, uint64_t *offset);

/* The link-time address of the byte at `offset` in the file. False if that byte is not loaded. */
bool elf_file_address(const struct elf_file *file, uint64_t offset, uint64_t *address);

#endif
