/* The input is a binary, whose Go table is asked about each of its functions.
 * Seeds: tests/fuzz/go_table.s, since a real Go program is too large to be mutated well. */
#include "harness.h"
#include "symbols/go/go_table.h"

#define MOST_FUNCTIONS 16

static void ask(const struct go_module *module, uint64_t address, source_places *places)
{
    go_table_find(module, address, true, places);
    for (size_t i = 0; i < places->count; i++) {
        const struct source_place *place = &places->items[i];
        if ((i && !strlen(place->function)) || (place->line && !strlen(place->file)))
            abort();
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct elf_file *file =
        size ? elf_file_from_memory((struct span){(const char *)data, size}) : NULL;
    struct go_module module;
    struct symbol_table table = {0};
    source_places places = {0};
    if (file && go_module_find(file, &module))
        go_symbols_add(&module, &table);
    symbol_table_seal(&table);
    for (size_t i = 0; i < MIN(table.symbols.count, MOST_FUNCTIONS); i++) {
        const struct symbol *symbol = &table.symbols.items[i];
        if (!strlen(symbol->name))
            abort();
        ask(&module, symbol->start, &places);
        ask(&module, symbol->start + symbol->size / 2, &places);
    }
    free(places.items);
    symbol_table_release(&table);
    elf_file_close(file);
    return 0;
}
