#include "symbols/elf/binary.h"

#include "symbols/elf/debug_file.h"
#include "symbols/elf/elf_symbols.h"
#include "symbols/elf/mini_debug.h"
#include "symbols/elf/plt.h"
#include "symbols/go/go_table.h"
#include "symbols/search.h"
#include "symbols/unwind/extents.h"

struct binary {
    const struct provenance *provenance;
    const struct identity *identity;
    struct elf_file *file, *symbol_file;
    struct symbol_table symbols;
    struct plt plt;
    struct extents extents;
    bool is_stripped; /* and no debug file has its symbols */

    unsigned uses;
    bool dwarf_was_sought, go_was_sought, is_go;
    struct debug_file debug_file;
    struct debug_info *debug_info;
    struct go_module go;
};

static bool is_go(struct binary *binary)
{
    if (!binary->go_was_sought)
        binary->is_go = go_module_find(binary->file, &binary->go);
    binary->go_was_sought = true;
    return binary->is_go;
}

/* What stripping has left, each of which has only some of the functions. */
static void add_remaining_symbols(struct binary *binary)
{
    binary->symbol_file = mini_debug_open(binary->file);
    if (binary->symbol_file)
        elf_symbols_add(binary->symbol_file, &binary->symbols);
    else if (is_go(binary))
        go_symbols_add(&binary->go, &binary->symbols);
    elf_symbols_add(binary->file, &binary->symbols);
}

struct binary *binary_new(struct elf_file *file, const struct provenance *provenance,
                          const struct identity *identity, unsigned uses)
{
    struct binary *binary = NEW(struct binary, 1);
    *binary = (struct binary){provenance, identity, file, .uses = uses};
    GElf_Shdr header;
    if (!elf_file_section(file, ".symtab", &header)) {
        binary->symbol_file = search_companion(provenance, identity, file, ".symtab");
        binary->is_stripped = !binary->symbol_file;
    }
    if (binary->is_stripped)
        add_remaining_symbols(binary);
    else
        elf_symbols_add(binary->symbol_file ? binary->symbol_file : file, &binary->symbols);
    symbol_table_seal(&binary->symbols);
    plt_init(&binary->plt, file);
    extents_init(&binary->extents, file);
    return binary;
}

void binary_free(struct binary *binary)
{
    if (!binary)
        return;
    debug_info_free(binary->debug_info);
    debug_file_close(&binary->debug_file);
    extents_release(&binary->extents);
    plt_release(&binary->plt);
    symbol_table_release(&binary->symbols);
    elf_file_close(binary->symbol_file);
    elf_file_close(binary->file);
    free(binary);
}

static struct debug_info *debug_info_of(struct binary *binary)
{
    if (binary->uses && !binary->dwarf_was_sought) {
        struct debug_file *debug = &binary->debug_file;
        debug_file_open(debug, binary->provenance, binary->identity, binary->file, binary->uses);
        const struct elf_file *file = debug->companion ? debug->companion : binary->file;
        if (debug->dwarf)
            binary->debug_info =
                debug_info_new(debug->dwarf, file->path, binary->uses & DEBUG_LINES);
        binary->dwarf_was_sought = true;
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
    else if (symbol && binary->uses && is_go(binary))
        go_table_find(&binary->go, address, binary->uses & DEBUG_LINES, places);
    else if (symbol || name)
        ARRAY_PUSH(*places, (struct source_place){0});
    if (places->count)
        places->items[0].function = symbol ? symbol->name : name;
}

uint64_t binary_function_start(struct binary *binary, uint64_t offset)
{
    uint64_t address;
    return elf_file_address(binary->file, offset, &address)
               ? extents_find(&binary->extents, address).start
               : 0;
}

bool binary_wants_debug_file(const struct binary *binary, const source_places *found)
{
    bool lacks_lines = (binary->uses & DEBUG_LINES) && binary->dwarf_was_sought &&
                       !binary->debug_info && !binary->is_go;
    return binary->file->build_id.size && binary->file->path &&
           (found->count ? lacks_lines : binary->is_stripped);
}
