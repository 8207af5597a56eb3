#include "symbols/symbol_table.h"

#include "base/radix.h"
#include "symbols/demangle.h"

#define MAX_NESTED_SYMBOLS 1024 /* how far back an enclosing symbol is looked for */

void symbol_table_seal(struct symbol_table *table)
{
    ARRAY_RADIX_SORT(table->symbols);
    struct symbol *symbols = table->symbols.items;
    size_t count = table->symbols.count;

    /* Of the sizeless aliases in one list, perf stretches the last, which then beats the others. */
    uint64_t next_start = UINT64_MAX;
    for (size_t i = count; i-- > 0;) {
        struct symbol *symbol = &symbols[i];
        bool has_alias = i + 1 < count && symbol[1].start == symbol->start;
        if (i + 1 < count && !has_alias)
            next_start = symbol[1].start;
        if (symbol->open_ended && has_alias && symbol[1].dynamic == symbol->dynamic)
            symbol->size = 0;
        else if (symbol->open_ended)
            symbol->size = (uint32_t)MIN(symbol->size, next_start - symbol->start);
    }
    uint64_t reach = 0;
    for (size_t i = 0; i < count; i++)
        symbols[i].reach = reach = MAX(reach, symbols[i].start + MAX(symbols[i].size, 1));
}

/* Fewer leading underscores, then the longer name, both after demangling. */
static bool has_better_name(const struct symbol *rival, const struct symbol *best)
{
    if (strcmp(rival->name, best->name) == 0)
        return false;
    struct buffer ours = {0}, theirs = {0};
    demangle_as_perf(rival->name, &ours);
    demangle_as_perf(best->name, &theirs);
    int order = COMPARE(strspn(buffer_text(&theirs), "_"), strspn(buffer_text(&ours), "_"));
    if (!order)
        order = COMPARE(ours.size, theirs.size);
    buffer_release(&ours);
    buffer_release(&theirs);
    return order > 0;
}

static bool is_better(const struct symbol *rival, const struct symbol *best)
{
    if (!rival->size != !best->size)
        return rival->size > 0;
    if (rival->binding != best->binding)
        return rival->binding > best->binding;
    return has_better_name(rival, best);
}

/* Puts the best of the aliases that end at `last` there, and returns the index of their first. */
static size_t settle(struct symbol *symbols, size_t last)
{
    size_t first = last;
    while (first > 0 && symbols[first - 1].start == symbols[last].start)
        first--;
    if (!symbols[last].settled) {
        struct symbol best = symbols[first];
        for (size_t i = first + 1; i <= last; i++)
            if (is_better(&symbols[i], &best))
                best = symbols[i];
        best.reach = symbols[last].reach;
        best.settled = true;
        symbols[last] = best;
    }
    return first;
}

const struct symbol *symbol_table_find(struct symbol_table *table, uint64_t address)
{
    struct symbol *symbols = table->symbols.items;
    size_t end = ARRAY_RANK(table->symbols, address);
    for (int i = 0; i < MAX_NESTED_SYMBOLS && end > 0 && symbols[end - 1].reach > address; i++) {
        const struct symbol *symbol = &symbols[end - 1];
        end = settle(symbols, end - 1);
        if (address - symbol->start < MAX(symbol->size, 1))
            return symbol;
    }
    return NULL;
}

void symbol_table_release(struct symbol_table *table)
{
    free(table->symbols.items);
    *table = (struct symbol_table){0};
}
