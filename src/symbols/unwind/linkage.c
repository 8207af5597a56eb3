#include "symbols/unwind/linkage.h"

#include <limits.h>

#define SLOT_BYTES sizeof(uint64_t)
#define HASH_HEAD_WORDS 4
#define VERSION_IS_HIDDEN 0x8000 /* new programs are not linked to it */

static Elf_Data *section_data(const struct elf_file *file, const char *name, GElf_Shdr *header)
{
    return elf_getdata(elf_file_section(file, name, header), NULL);
}

void linkage_init(struct linkage *linkage, const struct elf_file *file)
{
    GElf_Shdr header = {0};
    *linkage = (struct linkage){file};
    plt_init(&linkage->plt, file);
    linkage->hashes = section_data(file, ".gnu.hash", &header);
    linkage->versions = section_data(file, ".gnu.version", &header);
    linkage->symbols = section_data(file, ".dynsym", &header);
    linkage->names_section = header.sh_link;
}

void linkage_release(struct linkage *linkage)
{
    plt_release(&linkage->plt);
    free(linkage->slots.items);
}

struct destination linkage_follow_target(struct linkage *linkage, uint64_t target)
{
    if (!plt_contains(&linkage->plt, target))
        return (struct destination){target};
    /* With no symbols to look in, a stub for an indirect function leads nowhere that is known. */
    struct symbol_table no_symbols = {0};
    return (struct destination){.symbol = plt_target(&linkage->plt, &no_symbols, target)};
}

/* Returns its name, or NULL if there is no such symbol. */
static const char *get_symbol(const struct linkage *linkage, int index, GElf_Sym *symbol)
{
    return gelf_getsym(linkage->symbols, index, symbol)
               ? elf_strptr(linkage->file->elf, linkage->names_section, symbol->st_name)
               : NULL;
}

/* NULL if that is no slot of the table. */
static struct destination *slot_at(const struct linkage *linkage, uint64_t address)
{
    uint64_t index = (address - linkage->first_slot) / SLOT_BYTES;
    return index < linkage->slots.count ? &linkage->slots.items[index] : NULL;
}

/* A slot keeps the address that it has in the file, unless a relocation gives it another. */
static void read_slots(struct linkage *linkage)
{
    GElf_Shdr header;
    if (!elf_file_section(linkage->file, ".got", &header))
        return;
    linkage->first_slot = header.sh_addr;
    for (struct span rest = elf_file_bytes(linkage->file, header.sh_addr, header.sh_size);
         rest.size >= SLOT_BYTES; rest = span_after(rest, SLOT_BYTES)) {
        struct destination slot = {0};
        memcpy(&slot.address, rest.data, SLOT_BYTES);
        ARRAY_PUSH(linkage->slots, slot);
    }

    Elf_Data *relocations = section_data(linkage->file, ".rela.dyn", &header);
    GElf_Rela relocation;
    for (int i = 0; i < INT_MAX && gelf_getrela(relocations, i, &relocation); i++) {
        struct destination *slot = slot_at(linkage, relocation.r_offset);
        if (!slot)
            continue;
        *slot = (struct destination){0};
        if (GELF_R_TYPE(relocation.r_info) == R_X86_64_RELATIVE)
            slot->address = (uint64_t)relocation.r_addend;
        else if (GELF_R_TYPE(relocation.r_info) == R_X86_64_GLOB_DAT)
            slot->symbol = get_symbol(linkage, (int)GELF_R_SYM(relocation.r_info), &(GElf_Sym){0});
    }
}

struct destination linkage_follow_slot(struct linkage *linkage, uint64_t slot)
{
    if (!linkage->slots_are_read)
        read_slots(linkage);
    linkage->slots_are_read = true;
    const struct destination *known = slot_at(linkage, slot);
    return known ? *known : (struct destination){0};
}

/* .gnu.hash, in words of 32 bits:
 *     bucket_count first_symbol filter_size shift, filter[2 * filter_size], buckets, hashes
 * A bucket has the index of its first symbol. The last one's hash is odd. Past the end, so is this.
 */
static uint32_t hash_word(const Elf_Data *table, uint64_t index)
{
    uint32_t word = 1;
    if (index < table->d_size / sizeof word)
        memcpy(&word, (const char *)table->d_buf + index * sizeof word, sizeof word);
    return word;
}

static bool is_default_version(const struct linkage *linkage, int symbol)
{
    GElf_Versym version = 0;
    gelf_getversym(linkage->versions, symbol, &version);
    return !(version & VERSION_IS_HIDDEN);
}

bool linkage_find_export(const struct linkage *linkage, const char *name, uint64_t *address)
{
    const Elf_Data *table = linkage->hashes;
    if (!table || !hash_word(table, 0))
        return false;
    uint64_t bucket_count = hash_word(table, 0), first_symbol = hash_word(table, 1);
    uint64_t buckets = HASH_HEAD_WORDS + 2 * (uint64_t)hash_word(table, 2);
    uint64_t index = hash_word(table, buckets + elf_gnu_hash(name) % bucket_count);
    for (bool is_last = index < first_symbol; !is_last; index++) {
        GElf_Sym symbol;
        if (span_is(span_of(get_symbol(linkage, (int)index, &symbol)), name) &&
            symbol.st_shndx != SHN_UNDEF && is_default_version(linkage, (int)index)) {
            /* An indirect function's address is that of code which chooses one at run time. */
            *address = GELF_ST_TYPE(symbol.st_info) == STT_GNU_IFUNC ? 0 : symbol.st_value;
            return true;
        }
        is_last = hash_word(table, buckets + bucket_count + index - first_symbol) % 2;
    }
    return false;
}
