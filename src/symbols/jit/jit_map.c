#include "symbols/jit/jit_map.h"

#include "base/radix.h"
#include "profile/naming.h"
#include "symbols/hex.h"
#include "symbols/identity.h"

#define MAX_MAP_BYTES ((size_t)2 << 30)

const char jit_map_ambiguous[] = AMBIGUOUS_NAME;

/* 7f3a5c0012c0 1a8 JS:*walk /srv/app.js:3:11 */
bool jit_map_load(struct jit_map *map, const char *path)
{
    if (!read_regular(path, MAX_MAP_BYTES, &map->text))
        return false;
    struct span rest = {buffer_text(&map->text), map->text.size};
    while (rest.size) {
        struct span line = span_split(&rest, '\n');
        uint64_t start, size;
        if (!take_hex(&line, &start) || !take_hex(&line, &size))
            continue;
        line = span_trim(line);
        map->text.data[span_end(line) - map->text.data] = '\0';
        if (line.size)
            ARRAY_PUSH(map->entries, (struct jit_entry){start, start + MAX(size, 1), 0, line.data});
    }
    jit_map_seal(map);
    return true;
}

void jit_map_seal(struct jit_map *map)
{
    ARRAY_RADIX_SORT(map->entries);
    uint64_t reach = 0;
    for (size_t i = 0; i < map->entries.count; i++)
        map->entries.items[i].reach = reach = MAX(reach, map->entries.items[i].end);
}

const char *jit_map_find(const struct jit_map *map, uint64_t address)
{
    const char *name = NULL;
    const struct jit_entry *entries = map->entries.items;
    for (size_t i = ARRAY_RANK(map->entries, address); i-- > 0 && entries[i].reach > address;) {
        if (entries[i].end <= address)
            continue;
        if (name && strcmp(name, entries[i].name) != 0)
            return jit_map_ambiguous;
        name = entries[i].name;
    }
    return name;
}

void jit_map_release(struct jit_map *map)
{
    buffer_release(&map->text);
    free(map->entries.items);
}
