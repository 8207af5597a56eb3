#include "symbols/kernel/kernel_list.h"

#include <unistd.h>

#include "base/files.h"
#include "base/interner.h"
#include "symbols/hex.h"
#include "symbols/symbol_table.h"

#define READ_BYTES ((size_t)64 << 10)
#define USUAL_BYTES ((size_t)16 << 20)
#define MAX_BYTES ((size_t)1 << 30)
#define MAX_FUNCTION_BYTES ((uint32_t)1 << 20)

/* The kernel lists its own code first, in order, so that part is searched where it lies. Its data
 * and its modules follow, in no order, and are put in a table if they are ever hit. */
struct kernel_list {
    int fd; /* -1 once all is read */
    struct buffer text;
    size_t code_bytes; /* up to the line of _etext; 0 if the order cannot be relied on */
    bool has_rest;
    struct symbol_table rest;
    struct interner names;
};

static void read_more(struct kernel_list *list)
{
    ssize_t count = read(list->fd, buffer_reserve(&list->text, READ_BYTES), READ_BYTES);
    list->text.size += (size_t)MAX(count, 0);
    if (count <= 0 || list->text.size > MAX_BYTES) {
        close(list->fd);
        list->fd = -1;
    }
}

/* Where the line starts that has the byte at `at`. */
static size_t line_start(const struct kernel_list *list, size_t at)
{
    const char *newline = span_find_last((struct span){list->text.data, at}, '\n');
    return newline ? (size_t)(newline + 1 - list->text.data) : 0;
}

/* Reads as far as the symbol, and gives the start of its line; without it, all and NULL. */
static const char *read_to(struct kernel_list *list, const char *name)
{
    struct buffer ending = {0};
    buffer_printf(&ending, " %s\n", name);
    const char *found = span_find(buffer_span(&list->text), buffer_text(&ending));
    while (list->fd >= 0 && !found) {
        size_t searched = list->text.size - MIN(list->text.size, ending.size);
        read_more(list);
        found = span_find(span_after(buffer_span(&list->text), searched), ending.data);
    }
    buffer_release(&ending);
    return found ? list->text.data + line_start(list, (size_t)(found - list->text.data)) : NULL;
}

static struct kernel_list *open_unread(const char *path)
{
    int fd = open_to_read(path);
    struct kernel_list *list = fd < 0 ? NULL : NEW(struct kernel_list, 1);
    if (list)
        list->fd = fd;
    return list;
}

struct kernel_list *kernel_list_open(const char *path, bool is_verbatim)
{
    struct kernel_list *list = open_unread(path);
    if (!list)
        return NULL;
    buffer_reserve(&list->text, USUAL_BYTES);
    const char *end = read_to(list, "_etext");
    list->code_bytes = end && is_verbatim ? (size_t)(end - list->text.data) : 0;
    return list;
}

void kernel_list_close(struct kernel_list *list)
{
    if (!list)
        return;
    if (list->fd >= 0)
        close(list->fd);
    buffer_release(&list->text);
    symbol_table_release(&list->rest);
    interner_release(&list->names);
    free(list);
}

/* ffffffff81000000 T _text
 * ffffffffc0a01230 t ext4_readdir<TAB>[ext4] */
struct line {
    uint64_t address;
    struct span name; /* with its module; empty for the kinds of symbol that perf leaves out */
    size_t end;
};

static struct line parse_line(const struct kernel_list *list, size_t start)
{
    struct span rest = span_after(buffer_span(&list->text), start), text = span_split(&rest, '\n');
    struct line line = {.end = list->text.size - rest.size};
    if (take_hex(&text, &line.address) && text.size > 2 && text.data[2] != '$' &&
        strchr("twdb", text.data[0] | 0x20))
        line.name = span_after(text, 2);
    return line;
}

uint64_t kernel_list_address(struct kernel_list *list, const char *name)
{
    const char *line = read_to(list, name);
    return line ? parse_line(list, (size_t)(line - list->text.data)).address : 0;
}

uint64_t kernel_list_live_address(const char *name)
{
    static _Atomic uint64_t address = UINT64_MAX;
    if (address == UINT64_MAX) {
        struct kernel_list *list = open_unread(LIVE_LIST);
        address = list ? kernel_list_address(list, name) : 0;
        kernel_list_close(list);
    }
    return address;
}

/* Of several names for one address, perf takes the last. */
static struct span find_in_code(const struct kernel_list *list, uint64_t address)
{
    size_t low = 0;
    for (size_t high = list->code_bytes; low < high;) {
        size_t middle = line_start(list, low + (high - low) / 2);
        struct line line = parse_line(list, middle);
        if (line.address <= address)
            low = line.end;
        else
            high = middle;
    }
    struct line line = {0};
    while (low > 0 && !line.name.size) {
        low = line_start(list, low - 1);
        line = parse_line(list, low);
    }
    return line.name;
}

/* Once each, since frames are cached by the address of their name. */
static const char *keep(struct kernel_list *list, struct span name)
{
    return interner_put(&list->names, name.data, name.size, NULL)->key;
}

static void read_rest(struct kernel_list *list)
{
    while (list->fd >= 0)
        read_more(list);
    for (struct line line = {.end = list->code_bytes}; line.end < list->text.size;) {
        line = parse_line(list, line.end);
        if (line.name.size)
            ARRAY_PUSH(list->rest.symbols, (struct symbol){
                                               .start = line.address,
                                               .name = keep(list, line.name),
                                               .size = MAX_FUNCTION_BYTES,
                                               .open_ended = true,
                                           });
    }
    symbol_table_seal(&list->rest);
    list->has_rest = true;
}

static struct span find_in_rest(struct kernel_list *list, uint64_t address)
{
    if (!list->has_rest)
        read_rest(list);
    const struct symbol *symbol = symbol_table_find(&list->rest, address);
    return span_of(symbol ? symbol->name : NULL);
}

const char *kernel_list_find(struct kernel_list *list, const char *module, uint64_t address)
{
    bool in_code =
        !module && list->code_bytes && address < parse_line(list, list->code_bytes).address;
    struct span owner = in_code ? find_in_code(list, address) : find_in_rest(list, address);
    if (!owner.size)
        return NULL;
    struct span name = span_split(&owner, '\t');
    return span_is(owner, module) ? keep(list, name) : NULL;
}
