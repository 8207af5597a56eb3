#include "symbols/elf/debug_info.h"

#include <dwarf.h>

#include "base/radix.h"
#include "symbols/elf/entries.h"
#include "symbols/elf/source_name.h"
#include "symbols/elf/split_units.h"

/* Part of the code of a unit, a function or an inlined call. */
struct extent {
    uint64_t start, end;
    Dwarf_Die die;
};

typedef ARRAY(struct extent) extent_list;

/* What lies within a unit, a function or an inlined call. */
struct contents {
    extent_list extents;
    bool is_thorough;
};

struct listed_range {
    uint64_t start, end;
    Dwarf_Off unit;
};

struct debug_info {
    Dwarf *dwarf;
    bool with_lines;
    ARRAY(struct listed_range) listed; /* from .debug_aranges, which not all compilers write */
    struct contents unlisted_units;
    struct interner index; /* the address of an entry, to its place in `contents` */
    ARRAY(struct contents) contents;
    struct source_names *names;
    struct split_units splits;
};

/* A linker leaves the code that it has discarded at address 0. */
static bool is_code(uint64_t start, uint64_t end)
{
    return start > 0 && start < end;
}

struct debug_info *debug_info_new(Dwarf *dwarf, const char *path, bool with_lines)
{
    struct debug_info *info = NEW(struct debug_info, 1);
    info->dwarf = dwarf;
    info->with_lines = with_lines;
    info->splits.path = path;
    info->names = source_names_new();
    Dwarf_Aranges *ranges;
    size_t count;
    if (dwarf_getaranges(dwarf, &ranges, &count) != 0)
        count = 0;
    for (size_t i = 0; i < count; i++) {
        Dwarf_Addr start;
        Dwarf_Word size;
        Dwarf_Off unit;
        if (dwarf_getarangeinfo(dwarf_onearange(ranges, i), &start, &size, &unit) == 0 &&
            is_code(start, start + size))
            ARRAY_PUSH(info->listed, (struct listed_range){start, start + size, unit});
    }
    ARRAY_RADIX_SORT(info->listed);
    return info;
}

void debug_info_free(struct debug_info *info)
{
    if (!info)
        return;
    for (size_t i = 0; i < info->contents.count; i++)
        free(info->contents.items[i].extents.items);
    free(info->contents.items);
    free(info->listed.items);
    free(info->unlisted_units.extents.items);
    interner_release(&info->index);
    source_names_free(info->names);
    split_units_release(&info->splits);
    free(info);
}

static void add_extents(extent_list *extents, Dwarf_Die *die)
{
    /* Most entries are declarations, and these two tests need not decode them. */
    if (!dwarf_hasattr(die, DW_AT_low_pc) && !dwarf_hasattr(die, DW_AT_ranges))
        return;
    Dwarf_Addr base, start, end;
    for (ptrdiff_t at = 0; (at = dwarf_ranges(die, at, &base, &start, &end)) > 0;)
        if (is_code(start, end))
            ARRAY_PUSH(*extents, (struct extent){start, end, *die});
}

static bool find_extent(const extent_list *sorted, uint64_t address, Dwarf_Die *die)
{
    size_t rank = ARRAY_RANK(*sorted, address);
    if (!rank || address >= sorted->items[rank - 1].end)
        return false;
    *die = sorted->items[rank - 1].die;
    return true;
}

/* Lasts until the next call. */
static struct contents *contents_of(struct debug_info *info, const Dwarf_Die *die, bool *is_new)
{
    uint32_t index = interner_put(&info->index, &die->addr, sizeof die->addr, is_new)->value;
    if (*is_new)
        ARRAY_PUSH(info->contents, (struct contents){0});
    return &info->contents.items[index];
}

/* Reading even the first entry of every unit is slow, so those that are listed are passed over. */
static void find_unlisted_units(struct debug_info *info)
{
    struct interner listed = {0};
    for (size_t i = 0; i < info->listed.count; i++)
        interner_put(&listed, &info->listed.items[i].unit, sizeof(Dwarf_Off), NULL);

    Dwarf_Die unit;
    for (Dwarf_CU *next = NULL;
         dwarf_get_units(info->dwarf, next, &next, NULL, NULL, &unit, NULL) == 0;) {
        Dwarf_Off offset = dwarf_dieoffset(&unit);
        if (!interner_find(&listed, &offset, sizeof offset))
            add_extents(&info->unlisted_units.extents, &unit);
    }
    ARRAY_RADIX_SORT(info->unlisted_units.extents);
    info->unlisted_units.is_thorough = true;
    interner_release(&listed);
}

static bool find_unit(struct debug_info *info, uint64_t address, Dwarf_Die *unit)
{
    size_t rank = ARRAY_RANK(info->listed, address);
    if (rank && address < info->listed.items[rank - 1].end)
        return dwarf_offdie(info->dwarf, info->listed.items[rank - 1].unit, unit) != NULL;
    if (!info->unlisted_units.is_thorough)
        find_unlisted_units(info);
    return find_extent(&info->unlisted_units.extents, address, unit);
}

/* Lists the extents of the entries with the tag `wanted` below `root`, in order.
 * Only the entries for which `enters` holds are looked into. */
static void collect(extent_list *extents, Dwarf_Die *root, int wanted, bool (*enters)(int tag))
{
    extents->count = 0;
    struct entry_walk walk;
    for (Dwarf_Die *die = entry_walk_first(&walk, root, enters); die; die = entry_walk_next(&walk))
        if (dwarf_tag(die) == wanted)
            add_extents(extents, die);
    ARRAY_RADIX_SORT(*extents);
}

static bool is_namespace(int tag)
{
    return tag == DW_TAG_namespace || tag == DW_TAG_module;
}

static bool may_hold_functions(int tag)
{
    return is_namespace(tag) || tag == DW_TAG_subprogram || tag == DW_TAG_lexical_block ||
           tag_is_class(tag);
}

/* Types are most of a unit and seldom hold code, so they are searched only after a miss. */
static bool find_function(struct debug_info *info, Dwarf_Die *unit, uint64_t address,
                          Dwarf_Die *function)
{
    bool is_new;
    struct contents *contents = contents_of(info, unit, &is_new);
    if (is_new)
        collect(&contents->extents, unit, DW_TAG_subprogram, is_namespace);
    if (!contents->is_thorough && !find_extent(&contents->extents, address, function)) {
        collect(&contents->extents, unit, DW_TAG_subprogram, may_hold_functions);
        contents->is_thorough = true;
    }
    return find_extent(&contents->extents, address, function);
}

/* Moves *scope to the call that was inlined into it at the address. */
static bool enter_call(struct debug_info *info, Dwarf_Die *scope, uint64_t address)
{
    bool is_new;
    extent_list *calls = &contents_of(info, scope, &is_new)->extents;
    if (is_new)
        collect(calls, scope, DW_TAG_inlined_subroutine, tag_is_block);
    return find_extent(calls, address, scope);
}

static void set_call_site(struct source_place *place, Dwarf_Die *unit, Dwarf_Die *call)
{
    Dwarf_Attribute attribute;
    Dwarf_Word file, line;
    Dwarf_Files *files;
    if (dwarf_formudata(dwarf_attr(call, DW_AT_call_file, &attribute), &file) == 0 &&
        dwarf_formudata(dwarf_attr(call, DW_AT_call_line, &attribute), &line) == 0 &&
        dwarf_getsrcfiles(unit, &files, NULL) == 0) {
        place->file = dwarf_filesrc(files, file, NULL, NULL);
        place->line = (uint32_t)line;
    }
}

static void set_own_line(struct source_place *place, Dwarf_Die *unit, uint64_t address)
{
    Dwarf_Line *row = dwarf_getsrc_die(unit, address);
    int line;
    if (dwarf_lineno(row, &line) == 0) {
        place->file = dwarf_linesrc(row, NULL, NULL);
        place->line = (uint32_t)line;
    }
}

static void add_inlined_calls(struct debug_info *info, Dwarf_Die *unit, uint64_t address,
                              source_places *places)
{
    Dwarf_Die entries = split_units_resolve(&info->splits, unit), scope;
    if (!find_function(info, &entries, address, &scope))
        return;

    for (int depth = 0; depth < MAX_NESTING && enter_call(info, &scope, address); depth++) {
        struct source_name name = source_name_of(info->names, &entries, &scope);
        if (!name.name)
            continue;
        if (info->with_lines)
            set_call_site(&places->items[places->count - 1], unit, &scope);
        ARRAY_PUSH(*places, (struct source_place){name.name, name.full_name});
    }
}

void debug_info_find(struct debug_info *info, uint64_t address, source_places *places)
{
    places->count = 0;
    ARRAY_PUSH(*places, (struct source_place){0});
    Dwarf_Die unit;
    if (!find_unit(info, address, &unit))
        return;
    add_inlined_calls(info, &unit, address, places);
    if (!info->with_lines)
        return;
    set_own_line(&places->items[places->count - 1], &unit, address);
    const char *directory = entry_text(&unit, DW_AT_comp_dir);
    for (size_t i = 0; i < places->count; i++)
        places->items[i].directory = directory;
}
