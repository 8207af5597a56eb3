#include "symbols/go/go_table.h"

#define FIELD sizeof(uint32_t)
#define MAX_INLINED 256
#define NONE UINT32_MAX

/* The fields of runtime._func, after its start. It ends with a byte of flags, a spare one, and the
 * number of its data. Then come the offsets of its tables of values, and of its data. */
enum { NAME_FIELD, STACK_FIELD = 3, FILES_FIELD, LINES_FIELD, TABLE_COUNT_FIELD, UNIT_FIELD };
enum { TOP_FRAME_FLAG = 1 };
enum { INLINED_CALL_TABLE = 2 };
enum { INLINED_CALL_DATA = 3 };

struct go_function {
    const struct go_module *module;
    uint64_t start, next_start;
    struct span fields;
};

static uint32_t field(struct span fields, uint64_t index)
{
    return (uint32_t)go_number(fields, index * FIELD, FIELD);
}

/* NULL unless a string starts there. */
static const char *string_at(struct span strings, uint64_t offset)
{
    struct span rest = go_part(strings, offset);
    bool starts = rest.size && rest.data[0] && (!offset || !rest.data[-1]);
    return starts && memchr(rest.data, '\0', rest.size) ? rest.data : NULL;
}

/* The list has a start and an offset for each function, in order, and then the end of the last. */
static struct go_function function_at(const struct go_module *module, uint64_t index)
{
    size_t size = module->layout->has_addresses ? module->word_size : FIELD;
    uint64_t start = go_number(module->functions, 2 * index * size, size);
    uint64_t offset = go_number(module->functions, (2 * index + 1) * size, size);
    uint64_t next_start = go_number(module->functions, (2 * index + 2) * size, size);
    return (struct go_function){module, module->text + start, module->text + next_start,
                                go_part(go_part(module->functions, offset), size)};
}

void go_symbols_add(const struct go_module *module, struct symbol_table *table)
{
    for (uint64_t i = 0; i < module->function_count; i++) {
        struct go_function function = function_at(module, i);
        const char *name = string_at(module->names, field(function.fields, NAME_FIELD));
        uint64_t size = function.next_start - function.start;
        if (name && size <= UINT32_MAX)
            ARRAY_PUSH(table->symbols,
                       (struct symbol){function.start, 0, name, (uint32_t)size, BINDING_GLOBAL});
    }
}

static bool find_function(const struct go_module *module, uint64_t address,
                          struct go_function *found)
{
    uint64_t low = 0;
    for (uint64_t high = module->function_count + 1; low < high;) {
        uint64_t middle = low + (high - low) / 2;
        if (function_at(module, middle).start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    if (!low || low > module->function_count)
        return false;
    *found = function_at(module, low - 1);
    return true;
}

static uint32_t take_varint(struct span *rest)
{
    uint32_t value = 0;
    for (unsigned shift = 0, byte = 0x80; rest->size && (byte & 0x80) && shift < 32; shift += 7) {
        byte = (unsigned char)rest->data[0];
        *rest = span_after(*rest, 1);
        value |= (byte & 0x7f) << shift;
    }
    return value;
}

/* A table of values is pairs of a change, with its sign in its lowest bit, and the number of
 * instructions for which the result holds. It starts from -1, and a later change of 0 ends it. */
struct value_reader {
    struct span rest;
    size_t instruction_size;
    uint32_t value;
    uint64_t end; /* the distance from the function's start up to which `value` holds */
};

static struct value_reader values_of(const struct go_function *function, uint32_t table)
{
    const struct go_module *module = function->module;
    return (struct value_reader){table ? go_part(module->values, table) : span_of(NULL),
                                 module->instruction_size, NONE};
}

static bool next_value(struct value_reader *reader)
{
    uint32_t change = take_varint(&reader->rest);
    if (!reader->rest.size || (!change && reader->end))
        return false;
    reader->value += change & 1 ? ~(change >> 1) : change >> 1;
    reader->end += take_varint(&reader->rest) * reader->instruction_size;
    return true;
}

static uint32_t value_at(const struct go_function *function, uint32_t table, uint64_t distance)
{
    for (struct value_reader reader = values_of(function, table); next_value(&reader);)
        if (distance < reader.end)
            return reader.value;
    return NONE;
}

/* The list of functions counts padding as code. A table of values ends with the last instruction.
 */
static uint64_t bytes_covered(const struct go_function *function, uint32_t table)
{
    struct value_reader reader = values_of(function, table);
    while (next_value(&reader))
        continue;
    return reader.end;
}

bool go_frame_find(const struct go_module *module, uint64_t address, struct go_frame *frame)
{
    struct go_function function;
    size_t size = module->layout->function_size;
    if (!find_function(module, address, &function) || function.fields.size < size)
        return false;
    uint32_t table = field(function.fields, STACK_FIELD);
    *frame = (struct go_frame){function.start, function.start + bytes_covered(&function, table),
                               value_at(&function, table, address - function.start),
                               go_number(function.fields, size - 3, 1) & TOP_FRAME_FLAG};
    return frame->stack_bytes <= INT32_MAX && frame->end <= function.next_start;
}

static void set_line(struct source_place *place, const struct go_function *function,
                     uint64_t distance)
{
    const struct go_module *module = function->module;
    uint32_t file = value_at(function, field(function->fields, FILES_FIELD), distance);
    uint32_t line = value_at(function, field(function->fields, LINES_FIELD), distance);
    uint32_t unit = field(function->fields, UNIT_FIELD);
    if (file == NONE || line == NONE || unit == NONE)
        return;
    place->file = string_at(module->file_names, field(module->unit_files, (uint64_t)unit + file));
    place->line = place->file ? line : 0;
}

/* The name of the innermost function that is inlined there, or NULL. Moves *distance to an
 * instruction that stands for the call of it. */
static const char *leave_call(const struct go_function *function, uint64_t *distance)
{
    const struct go_module *module = function->module;
    const struct go_layout *layout = module->layout;
    struct span offsets = go_part(function->fields, layout->function_size);
    uint64_t table_count = field(function->fields, TABLE_COUNT_FIELD);
    if (table_count <= INLINED_CALL_TABLE ||
        go_number(function->fields, layout->function_size - 1U, 1) <= INLINED_CALL_DATA)
        return NULL;
    uint32_t calls = field(offsets, table_count + INLINED_CALL_DATA);
    uint32_t index = value_at(function, field(offsets, INLINED_CALL_TABLE), *distance);
    struct span call = go_part(module->function_data,
                               calls + (uint64_t)index * layout->call_size + layout->call_name_at);
    if (calls == NONE || index == NONE || call.size < 2 * FIELD)
        return NULL;
    *distance = field(call, 1);
    return string_at(module->names, field(call, 0));
}

void go_table_find(const struct go_module *module, uint64_t address, bool with_lines,
                   source_places *places)
{
    places->count = 0;
    ARRAY_PUSH(*places, (struct source_place){0});
    struct go_function function;
    if (!find_function(module, address, &function))
        return;
    /* The table leads outward, so each caller goes in front. */
    for (uint64_t distance = address - function.start;;) {
        if (with_lines)
            set_line(&places->items[0], &function, distance);
        if (places->count == MAX_INLINED ||
            !(places->items[0].function = leave_call(&function, &distance)))
            return;
        ARRAY_RESERVE(*places, places->count + 1);
        memmove(places->items + 1, places->items, places->count++ * sizeof *places->items);
        places->items[0] = (struct source_place){0};
    }
}
