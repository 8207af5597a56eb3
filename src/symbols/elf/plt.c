#include "symbols/elf/plt.h"

#include <limits.h>

#include "base/radix.h"

#define STUB_BYTES 16
#define ARM64_HEADER_BYTES 32
#define ARM_HEADER_BYTES 20
#define ARM_STUB_BYTES 12

void plt_init(struct plt *plt, const struct elf_file *file)
{
    static const char *const names[PLT_SECTIONS] = {".plt", ".plt.sec", ".plt.got"};
    *plt = (struct plt){.file = file};
    for (size_t i = 0; i < PLT_SECTIONS; i++)
        plt->sections[i].section = elf_file_section(file, names[i], &plt->sections[i].header);
}

void plt_release(struct plt *plt)
{
    free(plt->slots.items);
}

static const struct plt_section *section_at(const struct plt *plt, uint64_t address)
{
    for (size_t i = 0; i < PLT_SECTIONS; i++) {
        const struct plt_section *part = &plt->sections[i];
        if (part->section && address - part->header.sh_addr < part->header.sh_size)
            return part;
    }
    return NULL;
}

bool plt_contains(const struct plt *plt, uint64_t address)
{
    return section_at(plt, address) != NULL;
}

static bool get_relocation(Elf_Data *relocations, int index, GElf_Rela *out)
{
    GElf_Rel plain;
    if (!gelf_getrel(relocations, index, &plain))
        return gelf_getrela(relocations, index, out) != NULL;
    *out = (GElf_Rela){plain.r_offset, plain.r_info, 0};
    return true;
}

static void add_slots(struct plt *plt, const char *section, bool named_only)
{
    Elf *elf = plt->file->elf;
    GElf_Shdr header, list_header;
    Elf_Data *relocations = elf_getdata(elf_file_section(plt->file, section, &header), NULL);
    if (!relocations)
        return;
    Elf_Scn *list = elf_getscn(elf, header.sh_link);
    Elf_Data *symbols = gelf_getshdr(list, &list_header) ? elf_getdata(list, NULL) : NULL;

    GElf_Rela relocation;
    for (int i = 0; i < INT_MAX && get_relocation(relocations, i, &relocation); i++) {
        struct got_slot slot = {relocation.r_offset, NULL, (uint64_t)relocation.r_addend};
        int index = (int)GELF_R_SYM(relocation.r_info);
        GElf_Sym symbol;
        if (index && symbols && gelf_getsym(symbols, index, &symbol))
            slot.name = elf_strptr(elf, list_header.sh_link, symbol.st_name);
        if (slot.name || !named_only)
            ARRAY_PUSH(plt->slots, slot);
    }
}

static void read_slots(struct plt *plt)
{
    add_slots(plt, ".rela.plt", false);
    add_slots(plt, ".rel.plt", false);
    if (plt->file->machine == EM_X86_64)
        add_slots(plt, ".rela.dyn", true);
    ARRAY_RADIX_SORT(plt->slots);
    plt->slots_are_read = true;
}

/* [f3 0f 1e fa] [f2] ff 25 DISTANCE: endbr64; bnd jmp *DISTANCE(%rip)
 * The relocations need not be in the order of the stubs, so the stub is asked. */
static const struct got_slot *slot_of_x86_64_stub(const struct plt *plt,
                                                  const struct plt_section *part, uint64_t offset)
{
    uint64_t stub_bytes = part->header.sh_entsize ? part->header.sh_entsize : STUB_BYTES;
    offset -= offset % stub_bytes;
    const Elf_Data *code = elf_getdata(part->section, NULL);
    if (!code || !code->d_buf || offset >= code->d_size)
        return NULL;
    struct span stub = span_after((struct span){code->d_buf, code->d_size}, offset);
    span_drop_prefix(&stub, "\xf3\x0f\x1e\xfa");
    span_drop_prefix(&stub, "\xf2");
    int32_t distance;
    if (!span_drop_prefix(&stub, "\xff\x25") || stub.size < sizeof distance)
        return NULL;
    memcpy(&distance, stub.data, sizeof distance);
    uint64_t next = part->header.sh_addr + code->d_size - stub.size + sizeof distance;
    uint64_t address = next + (uint64_t)(int64_t)distance;
    size_t rank = ARRAY_RANK(plt->slots, address);
    return rank && plt->slots.items[rank - 1].address == address ? &plt->slots.items[rank - 1]
                                                                 : NULL;
}

/* A header, then a stub for each slot in order. Any other size means a layout not known here. */
static const struct got_slot *slot_by_position(const struct plt *plt,
                                               const struct plt_section *part, uint64_t offset)
{
    unsigned machine = plt->file->machine;
    uint64_t stub_bytes = machine == EM_ARM ? ARM_STUB_BYTES : STUB_BYTES;
    uint64_t header_bytes = machine == EM_ARM   ? ARM_HEADER_BYTES
                            : machine == EM_386 ? STUB_BYTES
                                                : ARM64_HEADER_BYTES;
    if (part != plt->sections || offset < header_bytes ||
        part->header.sh_size > header_bytes + (plt->slots.count + 1) * stub_bytes)
        return NULL;
    uint64_t index = (offset - header_bytes) / stub_bytes;
    return index < plt->slots.count ? &plt->slots.items[index] : NULL;
}

const char *plt_target(struct plt *plt, struct symbol_table *symbols, uint64_t address)
{
    const struct plt_section *part = section_at(plt, address);
    if (!part)
        return NULL;
    if (!plt->slots_are_read)
        read_slots(plt);
    uint64_t offset = address - part->header.sh_addr;
    const struct got_slot *slot = plt->file->machine == EM_X86_64
                                      ? slot_of_x86_64_stub(plt, part, offset)
                                      : slot_by_position(plt, part, offset);
    if (!slot || slot->name)
        return slot ? slot->name : NULL;
    const struct symbol *resolver = symbol_table_find(symbols, slot->resolver);
    return resolver && resolver->start == slot->resolver ? resolver->name : NULL;
}
