#include "symbols/elf/debug_file.h"

#include <elfutils/libdwelf.h>
#include <libdeflate.h>
#include <zstd.h>

#include "symbols/search.h"

#define COMPRESSED_WITH_ZSTD 2 /* ELFCOMPRESS_ZSTD, which older headers lack */
#define MAX_EXPANSION 1032     /* deflate can do no better, and DWARF is nowhere near */

static unsigned uses_of(struct span name)
{
    static const char *const of_scopes[] = {"info",    "types",  "abbrev",   "str",  "str_offsets",
                                            "aranges", "ranges", "rnglists", "addr", "line_str"};
    for (size_t i = 0; i < COUNT_OF(of_scopes); i++)
        if (span_is(name, of_scopes[i]))
            return DEBUG_SCOPES;
    return span_is(name, "line") ? DEBUG_LINES : span_is(name, "frame") ? DEBUG_FRAMES : 0;
}

static bool decompress(unsigned method, struct span packed, void *plain, size_t size)
{
    if (method == COMPRESSED_WITH_ZSTD)
        return ZSTD_decompress(plain, size, packed.data, packed.size) == size;
    struct libdeflate_decompressor *inflater = memory_checked(libdeflate_alloc_decompressor());
    bool whole = method == ELFCOMPRESS_ZLIB &&
                 libdeflate_zlib_decompress(inflater, packed.data, packed.size, plain, size,
                                            NULL) == LIBDEFLATE_SUCCESS;
    libdeflate_free_decompressor(inflater);
    return whole;
}

/* libdw would do this itself, but with zlib, which takes three times as long. */
static bool unpack(struct elf_file *file, Elf_Scn *section, GElf_Shdr *header)
{
    GElf_Chdr packing;
    Elf_Data *data = elf_getdata(section, NULL);
    size_t skipped = gelf_fsize(file->elf, ELF_T_CHDR, 1, EV_CURRENT);
    if (!data || !gelf_getchdr(section, &packing) || data->d_size < skipped ||
        packing.ch_size / MAX_EXPANSION > data->d_size)
        return false;
    void *plain = memory_alloc(packing.ch_size, 1);
    ARRAY_PUSH(file->unpacked_sections, plain);
    struct span packed = span_after((struct span){data->d_buf, data->d_size}, skipped);
    if (!decompress(packing.ch_type, packed, plain, packing.ch_size))
        return false;
    data->d_buf = plain;
    data->d_size = header->sh_size = packing.ch_size;
    data->d_type = ELF_T_BYTE;
    header->sh_flags &= ~(GElf_Xword)SHF_COMPRESSED;
    return true;
}

/* libdw passes over a section that has no contents. */
static Dwarf *begin_dwarf(struct elf_file *file, unsigned uses)
{
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
        if (!gelf_getshdr(section, &header) || !(header.sh_flags & SHF_COMPRESSED))
            continue;
        struct span name = span_of(elf_file_section_name(file, &header));
        if (!span_drop_prefix(&name, ".debug_"))
            continue;
        if (!(uses_of(name) & uses) || !unpack(file, section, &header))
            header.sh_type = SHT_NOBITS;
        gelf_update_shdr(section, &header);
    }
    return dwarf_begin_elf(file->elf, DWARF_C_READ, NULL);
}

static void open_supplement(struct debug_file *file, const struct provenance *provenance,
                            const struct elf_file *debug, unsigned uses)
{
    const char *link;
    const void *id_bytes;
    ssize_t id_size = dwelf_dwarf_gnu_debugaltlink(file->dwarf, &link, &id_bytes);
    if (id_size <= 0)
        return;
    struct build_id id = build_id_from(id_bytes, (size_t)id_size);
    file->supplement = search_supplement(provenance, debug, link, &id);
    file->shared_dwarf = file->supplement ? begin_dwarf(file->supplement, uses) : NULL;
    if (file->shared_dwarf) {
        dwarf_setalt(file->dwarf, file->shared_dwarf);
    } else {
        /* libdw would open whatever is at that path, and take names from it unchecked. */
        dwarf_end(file->dwarf);
        file->dwarf = NULL;
    }
}

void debug_file_open(struct debug_file *file, const struct provenance *provenance,
                     const struct identity *identity, struct elf_file *binary, unsigned uses)
{
    const char *needed = uses & DEBUG_SCOPES ? ".debug_info" : ".debug_frame";
    GElf_Shdr header;
    struct elf_file *debug = binary;
    if (!elf_file_section(binary, needed, &header))
        debug = file->companion = search_companion(provenance, identity, binary, needed);
    file->dwarf = debug ? begin_dwarf(debug, uses) : NULL;
    if (file->dwarf && uses & DEBUG_SCOPES)
        open_supplement(file, provenance, debug, uses);
}

void debug_file_close(struct debug_file *file)
{
    dwarf_end(file->dwarf);
    dwarf_end(file->shared_dwarf);
    elf_file_close(file->companion);
    elf_file_close(file->supplement);
    *file = (struct debug_file){0};
}
