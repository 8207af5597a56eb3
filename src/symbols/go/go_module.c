#include "symbols/go/go_module.h"

#include <limits.h>

#define TEXT_WORD 22 /* of runtime.moduledata */

static const struct go_layout layouts[] = {
    {0xfffffffa, true, 36},              /* Go 1.16 */
    {0xfffffff0, false, 36, 38, 20, 12}, /* Go 1.18 */
    {0xfffffff1, false, 40, 40, 16, 4},  /* Go 1.20 */
};

struct span go_part(struct span bytes, uint64_t offset)
{
    return span_after(bytes, MIN(offset, bytes.size));
}

uint64_t go_number(struct span bytes, uint64_t offset, size_t size)
{
    uint64_t number = 0;
    struct span rest = go_part(bytes, offset);
    if (rest.size >= size)
        memcpy(&number, rest.data, size);
    return number;
}

/* magic32 0 0 instruction_size8 word_size8, then words: function_count file_count [text], and the
 * offsets of names, unit_files, file_names, values and functions. */
static bool read_table(struct span table, struct go_module *module)
{
    module->layout = NULL;
    for (size_t i = 0; i < COUNT_OF(layouts); i++)
        if (go_number(table, 0, 6) == layouts[i].magic)
            module->layout = &layouts[i];
    size_t word = module->word_size;
    if (!module->layout || go_number(table, 7, 1) != word)
        return false;
    module->instruction_size = go_number(table, 6, 1);
    module->function_count = go_number(table, 8, word);
    struct span *parts[] = {&module->names, &module->unit_files, &module->file_names,
                            &module->values, &module->functions};
    size_t first = 8 + (module->layout->has_addresses ? 2 : 3) * word;
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        *parts[i] = go_part(table, go_number(table, first + i * word, word));
    return module->function_count < module->functions.size / sizeof(uint64_t);
}

static struct span pointed_at(const struct elf_file *file, struct span words, size_t index,
                              size_t word_size)
{
    return elf_file_bytes(file, go_number(words, index * word_size, word_size), UINT64_MAX);
}

/* runtime.moduledata starts with the addresses of the table and of the names in it. */
static bool read_module(const struct elf_file *file, struct span words, struct go_module *module)
{
    size_t word = module->word_size;
    if (!read_table(pointed_at(file, words, 0, word), module) ||
        pointed_at(file, words, 1, word).data != module->names.data)
        return false;
    module->text = module->layout->has_addresses ? 0 : go_number(words, TEXT_WORD * word, word);
    module->function_data = module->layout->data_word
                                ? pointed_at(file, words, module->layout->data_word, word)
                                : span_of(NULL);
    return true;
}

/* In a program that can be loaded anywhere, lld leaves pointers for the loader to fill in. */
static void relocate(const struct elf_file *file, uint64_t address, struct buffer *data,
                     size_t word)
{
    GElf_Shdr header;
    Elf_Data *relocations = elf_getdata(elf_file_section(file, ".rela.dyn", &header), NULL);
    GElf_Rela entry;
    for (int i = 0; data->size && i < INT_MAX && gelf_getrela(relocations, i, &entry); i++)
        if (!GELF_R_SYM(entry.r_info) &&
            go_part(buffer_span(data), entry.r_offset - address).size >= word)
            memcpy(data->data + (entry.r_offset - address), &entry.r_addend, word);
}

static bool search_section(const struct elf_file *file, const char *name, struct go_module *module)
{
    GElf_Shdr header;
    if (!elf_file_section(file, name, &header))
        return false;
    struct buffer data = {0};
    buffer_append(&data, elf_file_bytes(file, header.sh_addr, header.sh_size));
    relocate(file, header.sh_addr, &data, module->word_size);
    bool found = false;
    for (size_t at = 0; at < data.size && !found; at += module->word_size)
        found = read_module(file, span_after(buffer_span(&data), at), module);
    buffer_release(&data);
    return found;
}

/* The table's section goes by several names, or by none after another linker than Go's, and from
 * Go 1.26 it does not tell where the code is. So it is found as the runtime finds it. */
bool go_module_find(const struct elf_file *file, struct go_module *module)
{
    *module = (struct go_module){.word_size = gelf_fsize(file->elf, ELF_T_ADDR, 1, EV_CURRENT)};
    return search_section(file, ".go.module", module) || search_section(file, ".noptrdata", module);
}
