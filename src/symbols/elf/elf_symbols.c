#include "symbols/elf/elf_symbols.h"

#include <limits.h>

struct section {
    uint64_t end;
    bool is_loaded, has_labels;
};

typedef ARRAY(struct section) section_list;

static section_list list_sections(const struct elf_file *file)
{
    section_list sections = {0};
    ARRAY_PUSH(sections, (struct section){0}); /* SHN_UNDEF */
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; sections.count < SHN_LORESERVE &&
                                  (section = elf_nextscn(file->elf, section)) &&
                                  gelf_getshdr(section, &header);) {
        const char *name = elf_file_section_name(file, &header);
        ARRAY_PUSH(sections, (struct section){header.sh_addr + header.sh_size,
                                              (header.sh_flags & SHF_ALLOC) != 0,
                                              strstr(name, "text") || strstr(name, "data")});
    }
    return sections;
}

static bool is_wanted(const GElf_Sym *symbol, const struct section *section)
{
    unsigned type = GELF_ST_TYPE(symbol->st_info), sight = GELF_ST_VISIBILITY(symbol->st_other);
    if (type == STT_NOTYPE)
        return section->has_labels && sight != STV_HIDDEN && sight != STV_INTERNAL;
    return type == STT_FUNC || type == STT_GNU_IFUNC || type == STT_OBJECT;
}

/* On Arm, $x and $d.1 only mark where code and data begin. */
static bool is_mapping_symbol(const struct elf_file *file, const char *name)
{
    return (file->machine == EM_ARM || file->machine == EM_AARCH64) && name[0] == '$' && name[1] &&
           strchr("adtx", name[1]) && (!name[2] || name[2] == '.');
}

static struct symbol convert(const struct elf_file *file, const GElf_Sym *symbol,
                             const struct section *section)
{
    bool is_thumb = file->machine == EM_ARM && GELF_ST_TYPE(symbol->st_info) == STT_FUNC;
    uint64_t start = symbol->st_value & ~(uint64_t)is_thumb;
    /* perf lets a sizeless symbol run on into the next section, so that _init claims the PLT. */
    uint64_t size = symbol->st_size ? symbol->st_size : section->end - MIN(start, section->end);
    unsigned binding = GELF_ST_BIND(symbol->st_info);
    return (struct symbol){
        .start = start,
        .size = (uint32_t)MIN(size, UINT32_MAX),
        .open_ended = !symbol->st_size,
        .binding = binding == STB_GLOBAL ? BINDING_GLOBAL
                   : binding == STB_WEAK ? BINDING_WEAK
                                         : BINDING_LOCAL,
    };
}

static void add_list(const struct elf_file *file, const char *list, const section_list *sections,
                     struct symbol_table *table)
{
    GElf_Shdr header;
    Elf_Data *symbols = elf_getdata(elf_file_section(file, list, &header), NULL);
    Elf_Data *names = symbols ? elf_getdata(elf_getscn(file->elf, header.sh_link), NULL) : NULL;
    if (!names || !names->d_buf || !names->d_size || ((char *)names->d_buf)[names->d_size - 1])
        return;

    ARRAY_RESERVE(table->symbols, table->symbols.count + symbols->d_size / sizeof(GElf_Sym));
    GElf_Sym entry;
    for (int i = 0; i < INT_MAX && gelf_getsym(symbols, i, &entry); i++) {
        if (!entry.st_name || entry.st_name >= names->d_size || entry.st_shndx >= sections->count)
            continue;
        const struct section *section = &sections->items[entry.st_shndx];
        const char *name = (char *)names->d_buf + entry.st_name;
        if (!section->is_loaded || !is_wanted(&entry, section) || is_mapping_symbol(file, name))
            continue;
        struct symbol symbol = convert(file, &entry, section);
        symbol.name = name;
        symbol.dynamic = header.sh_type == SHT_DYNSYM;
        ARRAY_PUSH(table->symbols, symbol);
    }
}

void elf_symbols_add(const struct elf_file *file, struct symbol_table *table)
{
    section_list sections = list_sections(file);
    add_list(file, ".symtab", &sections, table);
    add_list(file, ".dynsym", &sections, table);
    free(sections.items);
}
