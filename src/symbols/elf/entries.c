#include "symbols/elf/entries.h"

#include <dwarf.h>

#include "base/radix.h"

/* Entries lie in the order of the walk, so one that goes back is damage, and might loop. */
static Dwarf_Die *current(struct entry_walk *walk)
{
    if (!walk->depth || (char *)walk->path[walk->depth - 1].addr <= walk->last)
        return NULL;
    walk->last = walk->path[walk->depth - 1].addr;
    return &walk->path[walk->depth - 1];
}

Dwarf_Die *entry_walk_first(struct entry_walk *walk, Dwarf_Die *root, bool (*enters)(int tag))
{
    walk->enters = enters;
    walk->last = root->addr;
    walk->depth = dwarf_child(root, &walk->path[0]) == 0;
    return current(walk);
}

Dwarf_Die *entry_walk_next(struct entry_walk *walk)
{
    Dwarf_Die *die = &walk->path[walk->depth - 1];
    if (walk->depth < MAX_NESTING && walk->enters(dwarf_tag(die)) && dwarf_child(die, die + 1) == 0)
        walk->depth++;
    else
        while (dwarf_siblingof(die, die) != 0 && --walk->depth)
            die--;
    return current(walk);
}

bool tag_is_block(int tag)
{
    return tag == DW_TAG_lexical_block || tag == DW_TAG_try_block || tag == DW_TAG_catch_block;
}

bool tag_is_class(int tag)
{
    return tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type ||
           tag == DW_TAG_enumeration_type;
}

const char *entry_text(Dwarf_Die *die, unsigned attribute)
{
    Dwarf_Attribute value;
    return dwarf_formstring(dwarf_attr_integrate(die, attribute, &value));
}

bool entry_reference(Dwarf_Die *die, unsigned attribute, Dwarf_Die *target)
{
    Dwarf_Attribute value;
    return dwarf_formref_die(dwarf_attr_integrate(die, attribute, &value), target) != NULL;
}

struct child {
    uint64_t address;
    Dwarf_Die die;
};

/* The children of an entry, and those of the blocks among them. */
struct family {
    ARRAY(struct child) children;
};

/* Lasts until the next call. */
static const struct family *family_of(struct parents *parents, Dwarf_Die *parent)
{
    bool is_new;
    uint32_t index =
        interner_put(&parents->index, &parent->addr, sizeof parent->addr, &is_new)->value;
    if (is_new) {
        struct family family = {0};
        struct entry_walk walk;
        for (Dwarf_Die *die = entry_walk_first(&walk, parent, tag_is_block); die;
             die = entry_walk_next(&walk))
            ARRAY_PUSH(family.children, (struct child){(uintptr_t)die->addr, *die});
        ARRAY_PUSH(parents->families, family);
    }
    return &parents->families.items[index];
}

bool parents_find(struct parents *parents, Dwarf_Die *die, Dwarf_Die *parent)
{
    if (!dwarf_diecu(die, parent, NULL, NULL))
        return false;
    for (int depth = 0; depth < MAX_NESTING; depth++) {
        const struct family *family = family_of(parents, parent);
        size_t rank = ARRAY_RANK(family->children, (uintptr_t)die->addr);
        if (!rank || family->children.items[rank - 1].die.addr == die->addr)
            return rank > 0;
        *parent = family->children.items[rank - 1].die;
    }
    return false;
}

void parents_release(struct parents *parents)
{
    for (size_t i = 0; i < parents->families.count; i++)
        free(parents->families.items[i].children.items);
    free(parents->families.items);
    interner_release(&parents->index);
}
