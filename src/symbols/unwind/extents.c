#include "symbols/unwind/extents.h"

#include <dwarf.h>

#include "symbols/elf/elf_symbols.h"
#include "symbols/go/go_table.h"

/* .eh_frame_hdr, as every linker writes it: a version and three encodings, the place of .eh_frame,
 * a count, and then these, sorted. Both are distances from the section's start. */
struct index_entry {
    int32_t function, description;
};

#define INDEX_HEAD_BYTES 12
#define FUNCTION_SIZE_AT 12 /* in a description: after its length, its CIE and its start */

void extents_init(struct extents *extents, const struct elf_file *file)
{
    static const char layout[] = {1, DW_EH_PE_pcrel | DW_EH_PE_sdata4, DW_EH_PE_udata4,
                                  DW_EH_PE_datarel | DW_EH_PE_sdata4, '\0'};
    *extents = (struct extents){file};
    GElf_Shdr header;
    if (!elf_file_section(file, ".eh_frame_hdr", &header))
        return;
    struct span section = elf_file_bytes(file, header.sh_addr, header.sh_size);
    extents->index_address = header.sh_addr;
    if (section.size > INDEX_HEAD_BYTES && span_starts_with(section, layout))
        extents->index = span_after(section, INDEX_HEAD_BYTES);
}

void extents_release(struct extents *extents)
{
    symbol_table_release(&extents->symbols);
}

static struct index_entry entry_at(const struct extents *extents, size_t number)
{
    struct index_entry entry;
    memcpy(&entry, extents->index.data + number * sizeof entry, sizeof entry);
    return entry;
}

/* The last function in the index that starts at or before the address. */
static struct extent find_in_index(const struct extents *extents, uint64_t address)
{
    uint64_t base = extents->index_address;
    size_t low = 0;
    for (size_t high = extents->index.size / sizeof(struct index_entry); low < high;) {
        size_t middle = low + (high - low) / 2;
        if (base + (uint64_t)entry_at(extents, middle).function <= address)
            low = middle + 1;
        else
            high = middle;
    }
    if (!low)
        return (struct extent){0};
    struct index_entry entry = entry_at(extents, low - 1);
    uint32_t size = 0;
    struct span field = elf_file_bytes(
        extents->file, base + (uint64_t)entry.description + FUNCTION_SIZE_AT, sizeof size);
    memcpy(&size, field.data, field.size);
    return (struct extent){base + (uint64_t)entry.function, base + (uint64_t)entry.function + size};
}

/* Go's functions are in no such index. */
static struct extent find_in_go_table(struct extents *extents, uint64_t address)
{
    if (!extents->go_was_sought)
        extents->is_go = go_module_find(extents->file, &extents->go);
    extents->go_was_sought = true;
    struct go_frame frame;
    return extents->is_go && go_frame_find(&extents->go, address, &frame)
               ? (struct extent){frame.start, frame.end}
               : (struct extent){0};
}

/* A static program may have no index. */
static struct extent find_in_symbols(struct extents *extents, uint64_t address)
{
    if (!extents->symbols_are_read) {
        elf_symbols_add(extents->file, &extents->symbols);
        symbol_table_seal(&extents->symbols);
        extents->symbols_are_read = true;
    }
    const struct symbol *symbol = symbol_table_find(&extents->symbols, address);
    return symbol ? (struct extent){symbol->start, symbol->start + symbol->size}
                  : (struct extent){0};
}

struct extent extents_find(struct extents *extents, uint64_t address)
{
    struct extent extent = find_in_index(extents, address);
    if (address >= extent.end)
        extent = find_in_go_table(extents, address);
    return address < extent.end ? extent : find_in_symbols(extents, address);
}
