#include "symbols/elf/elf_file.h"

#include <elfutils/libdwelf.h>
#include <pthread.h>
#include <unistd.h>

/* A JIT may leave more small files than a process can have mappings. */
#define MOST_COPIED_BYTES 8192

static void start_libelf(void)
{
    elf_version(EV_CURRENT);
}

static void need_libelf(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_libelf);
}

static void find_segments(struct elf_file *file)
{
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(file->elf, i, &segment); i++)
        if (segment.p_type == PT_LOAD)
            ARRAY_PUSH(file->segments,
                       (struct elf_segment){segment.p_offset, segment.p_filesz, segment.p_vaddr,
                                            segment.p_flags & PF_X});

    /* The files that `perf inject --jit` writes may have sections alone. */
    GElf_Shdr text;
    if (elf_file_section(file, ".text", &text))
        ARRAY_PUSH(file->segments,
                   (struct elf_segment){text.sh_offset, text.sh_size, text.sh_addr, true});
}

static struct elf_file *finish_opening(struct elf_file *file)
{
    GElf_Ehdr header;
    if (!file->elf || !gelf_getehdr(file->elf, &header)) {
        elf_file_close(file);
        return NULL;
    }
    file->machine = header.e_machine;
    const void *id;
    ssize_t id_size = dwelf_elf_gnu_build_id(file->elf, &id);
    if (id_size > 0)
        file->build_id = build_id_from(id, (size_t)id_size);
    find_segments(file);
    return file;
}

struct elf_file *elf_file_open(const char *path)
{
    int fd = open_regular(path);
    if (fd < 0)
        return NULL;
    need_libelf();
    struct elf_file *file = NEW(struct elf_file, 1);
    file->path = memory_checked(strdup(path));
    struct stat status;
    if (fstat(fd, &status) == 0 && status.st_size <= MOST_COPIED_BYTES) {
        file->image = memory_alloc((size_t)status.st_size, 1);
        ssize_t size = read(fd, file->image, (size_t)status.st_size);
        file->elf = elf_memory(file->image, (size_t)MAX(size, 0));
    } else {
        /* Private, because unpacking a section changes its header. */
        file->elf = elf_begin(fd, ELF_C_READ_MMAP_PRIVATE, NULL);
        elf_cntl(file->elf, ELF_C_FDDONE);
    }
    memory_check_errno();
    close(fd);
    return finish_opening(file);
}

struct elf_file *elf_file_from_memory(struct span bytes)
{
    need_libelf();
    struct elf_file *file = NEW(struct elf_file, 1);
    file->image = memcpy(memory_alloc(bytes.size, 1), bytes.data, bytes.size);
    file->elf = elf_memory(file->image, bytes.size);
    return finish_opening(file);
}

void elf_file_close(struct elf_file *file)
{
    if (!file)
        return;
    elf_end(file->elf);
    for (size_t i = 0; i < file->unpacked_sections.count; i++)
        free(file->unpacked_sections.items[i]);
    free(file->unpacked_sections.items);
    free(file->segments.items);
    free(file->image);
    free(file->path);
    free(file);
}

const char *elf_file_section_name(const struct elf_file *file, const GElf_Shdr *header)
{
    size_t names;
    const char *name = elf_getshdrstrndx(file->elf, &names) == 0
                           ? elf_strptr(file->elf, names, header->sh_name)
                           : NULL;
    return name ? name : "";
}

Elf_Scn *elf_file_section(const struct elf_file *file, const char *name, GElf_Shdr *header)
{
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));)
        if (gelf_getshdr(section, header) && header->sh_type != SHT_NOBITS &&
            strcmp(elf_file_section_name(file, header), name) == 0)
            return section;
    return NULL;
}

struct span elf_file_bytes(const struct elf_file *file, uint64_t address, uint64_t size)
{
    size_t file_size;
    const char *image = elf_rawfile(file->elf, &file_size);
    uint64_t offset;
    return image && elf_file_offset(file, address, &offset) && offset < file_size
               ? (struct span){image + offset, MIN(size, file_size - offset)}
               : span_of(NULL);
}

bool elf_file_offset(const struct elf_file *file, uint64_t address, uint64_t *offset)
{
    for (size_t i = 0; i < file->segments.count; i++) {
        const struct elf_segment *segment = &file->segments.items[i];
        if (address - segment->address < segment->size) {
            *offset = address - segment->address + segment->offset;
            return true;
        }
    }
    return false;
}

bool elf_file_address(const struct elf_file *file, uint64_t offset, uint64_t *address)
{
    for (size_t i = 0; i < file->segments.count; i++) {
        const struct elf_segment *segment = &file->segments.items[i];
        if (offset - segment->offset < segment->size) {
            *address = offset - segment->offset + segment->address;
            return true;
        }
    }
    return false;
}
