#include "symbols/elf/split_units.h"

#include <dwarf.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/files.h"
#include "symbols/elf/entries.h"

/* The skeletons' file, opened once more. */
struct split_view {
    Elf *elf;
    Dwarf *dwarf;
};

/* libdw checks that the file has the unit with the skeleton's id. */
static bool ask_libdw(Dwarf_Die *skeleton, Dwarf_Die *split)
{
    Dwarf_Die found = {0};
    dwarf_cu_info(skeleton->cu, NULL, NULL, NULL, &found, NULL, NULL, NULL);
    if (found.addr)
        *split = found;
    return found.addr != NULL;
}

/* libdw has no call that names a .dwo file. But it looks for one from the directory of whatever the
 * ELF descriptor refers to. So once the file is mapped, that is made a neighbour in the directory.
 */
static struct split_view open_view(const char *path, const char *neighbour)
{
    struct split_view view = {0};
    int fd = open_regular(path), anchor = open(neighbour, O_PATH | O_NOFOLLOW | O_CLOEXEC);
    if (fd >= 0 && anchor >= 0)
        view.elf = elf_begin(fd, ELF_C_READ_MMAP_PRIVATE, NULL);
    if (elf_rawfile(view.elf, NULL) && dup3(anchor, fd, O_CLOEXEC) == fd)
        view.dwarf = dwarf_begin_elf(view.elf, DWARF_C_READ, NULL);
    elf_cntl(view.elf, ELF_C_FDDONE);
    if (fd >= 0)
        close(fd);
    if (anchor >= 0)
        close(anchor);
    return view;
}

/* `path` is a directory, which ends in a slash. */
static bool try_directory(struct split_units *splits, struct buffer *path, const char *name,
                          Dwarf_Off offset, Dwarf_Die *split)
{
    size_t directory_size = path->size;
    buffer_add(path, name);
    if (!file_times_of(buffer_text(path), &(struct file_times){0}))
        return false;
    bool is_new;
    uint32_t index = interner_put(&splits->view_index, path->data, directory_size, &is_new)->value;
    path->size = directory_size + strcspn(name, "/");
    if (is_new)
        ARRAY_PUSH(splits->views, open_view(splits->path, buffer_text(path)));
    Dwarf_Die skeleton;
    return dwarf_offdie(splits->views.items[index].dwarf, offset, &skeleton) &&
           ask_libdw(&skeleton, split);
}

/* Tries ever shorter ends of the recorded directory, below each directory above the binary. */
static void search(struct split_units *splits, Dwarf_Die *skeleton, Dwarf_Die *split)
{
    const char *name = entry_text(skeleton, DW_AT_dwo_name);
    name = name ? name : entry_text(skeleton, DW_AT_GNU_dwo_name);
    char *binary = splits->path && name && name[0] != '/' ? realpath(splits->path, NULL) : NULL;
    struct buffer recorded = {0}, path = {0};
    buffer_printf(&recorded, "%s/.", span_of(entry_text(skeleton, DW_AT_comp_dir)).data);
    struct span above = span_of(binary);
    bool found = false;
    for (const char *slash; !found && (slash = span_find_last(above, '/'));) {
        above = span_between(above.data, slash);
        for (struct span end = buffer_span(&recorded); !found && end.size; span_split(&end, '/')) {
            path.size = 0;
            buffer_printf(&path, "%.*s/%.*s/", SPAN_ARGS(above), SPAN_ARGS(end));
            found = try_directory(splits, &path, name, dwarf_dieoffset(skeleton), split);
        }
    }
    buffer_release(&recorded);
    buffer_release(&path);
    free(binary);
}

Dwarf_Die split_units_resolve(struct split_units *splits, Dwarf_Die *unit)
{
    uint8_t type;
    if (dwarf_cu_info(unit->cu, NULL, &type, NULL, NULL, NULL, NULL, NULL) != 0 ||
        type != DW_UT_skeleton)
        return *unit;
    bool is_new;
    Dwarf_Off offset = dwarf_dieoffset(unit);
    uint32_t index = interner_put(&splits->unit_index, &offset, sizeof offset, &is_new)->value;
    if (is_new) {
        Dwarf_Die split = *unit;
        if (!ask_libdw(unit, &split))
            search(splits, unit, &split);
        ARRAY_PUSH(splits->units, split);
    }
    return splits->units.items[index];
}

void split_units_release(struct split_units *splits)
{
    for (size_t i = 0; i < splits->views.count; i++) {
        dwarf_end(splits->views.items[i].dwarf);
        elf_end(splits->views.items[i].elf);
    }
    free(splits->views.items);
    free(splits->units.items);
    interner_release(&splits->unit_index);
    interner_release(&splits->view_index);
}
