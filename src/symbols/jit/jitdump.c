#include "symbols/jit/jitdump.h"

#include <sys/mman.h>
#include <unistd.h>

#include "base/cursor.h"
#include "base/files.h"
#include "base/interner.h"
#include "base/radix.h"

#define JITDUMP_MAGIC 0x4a695444 /* JiTD */
#define FLAG_PROCESSOR_TIME 1    /* its times are the processor's own counter */
#define MOST_CODE_BYTES UINT32_MAX

enum { RECORD_LOAD, RECORD_MOVE };

struct file_header {
    uint32_t magic, version, size, machine, unused, pid;
    uint64_t time, flags;
};

struct record_header {
    uint32_t type, size; /* with this header */
    uint64_t time;
};

/* The name follows, and then the code. */
struct load_record {
    uint32_t pid, tid;
    uint64_t unused, start, size, index;
};

struct move_record {
    uint32_t pid, tid;
    uint64_t unused, old_start, start, size, index;
};

struct function {
    uint64_t place, size;
    const char *name;
};

struct parser {
    struct jitdump *dump;
    struct jit_map *map;
    struct interner index; /* a function's index in the file, to its place in `functions` */
    ARRAY(struct function) functions;
    uint64_t next_place;
};

static void add_load(struct parser *parser, const struct function *function, uint64_t time_ns,
                     uint64_t start)
{
    bool is_timed = parser->dump->is_timed;
    uint64_t place = is_timed ? function->place : start;
    ARRAY_PUSH(parser->dump->loads,
               (struct jit_load){is_timed ? time_ns : 0, start, start + function->size, place});
    ARRAY_PUSH(parser->map->entries,
               (struct jit_entry){place, place + function->size, 0, function->name});
}

static void read_load(struct parser *parser, uint64_t time_ns, struct cursor *body)
{
    struct load_record load;
    cursor_copy(body, &load, sizeof load);
    struct span name = cursor_text(body);
    if (!name.size || !load.size || load.size > MOST_CODE_BYTES)
        return;
    struct function function = {parser->next_place, load.size, name.data};
    parser->next_place += load.size;
    interner_put(&parser->index, &load.index, sizeof load.index, NULL)->value =
        (uint32_t)parser->functions.count;
    ARRAY_PUSH(parser->functions, function);
    add_load(parser, &function, time_ns, load.start);
}

static void read_move(struct parser *parser, uint64_t time_ns, struct cursor *body)
{
    struct move_record move;
    cursor_copy(body, &move, sizeof move);
    const struct interned *known = interner_find(&parser->index, &move.index, sizeof move.index);
    if (!body->overran && known && known->value < parser->functions.count)
        add_load(parser, &parser->functions.items[known->value], time_ns, move.start);
}

/* Most of a dump is code, which is not worth keeping. */
static void copy_names(struct jit_map *map)
{
    for (size_t i = 0; i < map->entries.count; i++) {
        const char *name = map->entries.items[i].name;
        buffer_append(&map->text, (struct span){name, strlen(name) + 1});
    }
    const char *copy = map->text.data;
    for (size_t i = 0; i < map->entries.count; i++, copy += strlen(copy) + 1)
        map->entries.items[i].name = copy;
}

bool jitdump_parse(struct span bytes, bool wants_times, struct jitdump *dump, struct jit_map *map)
{
    struct cursor file = {bytes};
    struct file_header header;
    cursor_copy(&file, &header, sizeof header);
    if (!file.overran && (header.magic != JITDUMP_MAGIC || header.size < sizeof header))
        return false;
    cursor_take(&file, header.size - sizeof header, 1);
    dump->is_timed = wants_times && !(header.flags & FLAG_PROCESSOR_TIME);

    struct parser parser = {dump, map};
    while (file.rest.size) {
        struct record_header record;
        cursor_copy(&file, &record, sizeof record);
        struct cursor body = {cursor_take(&file, record.size - sizeof record, 1)};
        if (record.type == RECORD_LOAD)
            read_load(&parser, record.time, &body);
        else if (record.type == RECORD_MOVE)
            read_move(&parser, record.time, &body);
    }
    dump->is_cut = file.overran;
    ARRAY_RADIX_SORT(dump->loads);
    copy_names(map);
    jit_map_seal(map);
    interner_release(&parser.index);
    free(parser.functions.items);
    return true;
}

bool jitdump_load(const char *path, bool wants_times, struct jitdump *dump, struct jit_map *map)
{
    int fd = open_regular(path);
    if (fd < 0)
        return false;
    size_t size = (size_t)MAX(lseek(fd, 0, SEEK_END), 0);
    char *bytes = size ? mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0) : "";
    close(fd);
    if (bytes == MAP_FAILED)
        return false;
    bool ok = jitdump_parse((struct span){bytes, size}, wants_times, dump, map);
    if (size)
        munmap(bytes, size);
    return ok;
}
