#include "symbols/elf/binary.h"

#include "symbols/elf/debug_file.h"
#include "symbols/elf/elf_symbols.h"
#include "symbols/elf/plt.h"
#include "symbols/search.h"

struct binary {
    const struct provenance *provenance;
    const struct identity *identity;
    struct elf_file *file, *symbol_file;
    struct symbol_table symbols;
    struct plt plt;

    unsigned uses; /* 0 once the DWARF has been looked for */
    struct debug_file debug_file;
    struct debug_info *debug_info;
};

struct binary *binary_new(struct elf_file *file, const struct provenance *provenance,
                          const struct identity *identity, unsigned uses)
{
    struct binary *binary = NEW(struct binary, 1);
    *binary = (struct binary){provenance, identity, file, .uses = uses};
    GElf_Shdr header;
    if (!elf_file_section(file, ".symtab", &header))
        binary->symbol_file = search_companion(provenance, identity, file, ".symtab");
    elf_symbols_add(binary->symbol_file ? binary->symbol_file : file, &binary->symbols);
    symbol_table_seal(&binary->symbols);
    plt_init(&binary->plt, file);
    return binary;
}

void binary_free(struct binary *binary)
{
    if (!binary)
        return;
    debug_info_free(binary->debug_info);
    debug_file_close(&binary->debug_file);
    plt_release(&binary->plt);
    symbol_table_release(&binary->symbols);
    elf_file_close(binary->symbol_file);
    elf_file_close(binary->file);
    free(binary);
}

static struct debug_info *debug_info_of(struct binary *binary)
{
    if (binary->uses) {
        debug_file_open(&binary->debug_file, binary->provenance, binary->identity, binary->file,
                        binary->uses);
        if (binary->debug_file.dwarf)
            binary->debug_info =
                debug_info_new(binary->debug_file.dwarf, binary->uses & DEBUG_LINES);
        binary->uses = 0;
    }
    return binary->debug_info;
}

/* A call may be the last instruction of its function. But a signal handler returns to the first
 * instruction of a trampoline that never called it, and before that there is only padding. */
static const struct symbol *symbol_at(struct binary *binary, uint64_t *address, bool is_return)
{
    const struct symbol *here = symbol_table_find(&binary->symbols, *address);
    if (!is_return)
        return here;
    const struct symbol *before = symbol_table_find(&binary->symbols, *address - 1);
    if (before && (before == here || !before->open_ended)) {
        --*address;
        return before;
    }
    return here;
}

void binary_find(struct binary *binary, uint64_t offset, bool is_return, source_places *places,
                 bool *is_stub)
{
    places->count = 0;
    *is_stub = false;
    uint64_t address;
    if (!elf_file_address(binary->file, offset - is_return, &address))
        return;
    address += is_return;

    const char *name = plt_target(&binary->plt, &binary->symbols, address);
    *is_stub = name != NULL;
    const struct symbol *symbol = name ? NULL : symbol_at(binary, &address, is_return);
    if (symbol && debug_info_of(binary))
        debug_info_find(binary->debug_info, address, places);
    else if (symbol || name)
        ARRAY_PUSH(*places, (struct source_place){0});
    if (places->count)
        places->items[0].function = symbol ? symbol->name : name;
}
