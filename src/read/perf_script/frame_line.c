#include "read/perf_script/frame_line.h"

#define ADDRESS_DIGITS 16

/* The size of the address in "\t%16lx ", or 0 if the line starts otherwise. Loops over its blanks
 * and digits would end where no branch predictor can tell; this has no branch. */
static size_t usual_address_size(const char *columns)
{
    typedef uint8_t bytes __attribute__((vector_size(ADDRESS_DIGITS)));
    typedef uint64_t words __attribute__((vector_size(ADDRESS_DIGITS)));
    bytes here, next;
    memcpy(&here, columns, sizeof here);
    memcpy(&next, columns + 1, sizeof next);
    const bytes not_last = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0};
    bytes digits = (bytes)(((bytes)(here - '0') < 10) | ((bytes)(here - 'a') < 6));
    bytes ends = digits & (bytes)(next == ' ');
    words wrong = (words)((~digits & (bytes)(here != ' ')) | (not_last ^ ((ends & 1) ^ 1)));
    words ones = (words)(digits & 1);
    return wrong[0] | wrong[1] ? 0 : (ones[0] + ones[1]) * 0x0101010101010101u >> 56;
}

struct span frame_line_address(struct span line)
{
    size_t usual = line.size > ADDRESS_DIGITS + 1 && line.data[0] == '\t'
                       ? usual_address_size(line.data + 1)
                       : 0;
    if (usual)
        return (struct span){line.data + 1 + ADDRESS_DIGITS - usual, usual};
    struct span rest = span_trim_start(line);
    size_t size = 0;
    while (size < rest.size && is_hex(rest.data[size]))
        size++;
    bool is_word = size <= ADDRESS_DIGITS && (size == rest.size || is_blank(rest.data[size]));
    return (struct span){rest.data, is_word ? size : 0};
}

size_t frame_line_address_end(struct span line)
{
    bool tab_follows = line.size > COMM_COLUMNS && line.data[COMM_COLUMNS] == '\t';
    if (!line.size || !(is_blank(line.data[0]) || tab_follows))
        return 0;
    struct span address = frame_line_address(line);
    if (!address.size)
        return 0;
    size_t end = (size_t)(span_end(address) - line.data);
    if (memchr(line.data, '\t', end) || (tab_follows && end == COMM_COLUMNS))
        return SIZE_MAX;
    return is_blank(line.data[0]) ? end : 0;
}

/* Removes a final "+0x1f", and says whether there was one. */
static bool drop_offset(struct span *text)
{
    struct span stem = *text;
    while (stem.size && is_hex(span_end(stem)[-1]))
        stem.size--;
    bool found = stem.size < text->size && span_drop_suffix(&stem, "+0x");
    if (found)
        *text = stem;
    return found;
}

/* "libc.so.6" and "bin/loomd", but not "int, java.lang.String" or "..." */
static bool is_file_name(struct span text)
{
    bool has_mark = false, has_letter = false;
    for (size_t i = 0; i < text.size; i++) {
        char c = text.data[i];
        if (c == ' ' || c == ',' || c == '(' || c == ')')
            return false;
        has_mark |= c == '.' || c == '/';
        has_letter |= is_letter(c);
    }
    return has_mark && has_letter;
}

/* The "(" that opens the dso in text that starts with a blank and ends in ")", or NULL. Symbols and
 * paths both hold parentheses, so the surer signs go first. */
static const char *find_dso(struct span text)
{
    const char *last = NULL, *after_offset = NULL, *close = span_end(text) - 1;
    for (struct span left = text; left.size;) {
        const char *open = span_find_last(left, '(');
        if (!open)
            break;
        left = span_between(text.data, open);
        if (!is_blank(open[-1]))
            continue;
        struct span inside = span_between(open + 1, close), before = span_trim_end(left);
        drop_offset(&inside);
        if (span_starts_with(inside, "/") ||
            (span_starts_with(inside, "[") && span_ends_with(inside, "]")))
            return open;
        if (!after_offset && (drop_offset(&before) || span_ends_with(before, "[unknown]")))
            after_offset = open;
        last = last ? last : open;
    }
    if (after_offset || !last)
        return after_offset;
    struct span group = span_between(last + 1, close);
    return !group.size || span_is(group, "unknown") || is_file_name(group) ? last : NULL;
}

unsigned frame_line_read(struct span line, struct frame_text *frame)
{
    struct span address = frame_line_address(line);
    struct span text = span_between(span_end(address), span_end(line));
    *frame = (struct frame_text){
        .high_address = address.size == ADDRESS_DIGITS && address.data[0] >= '8',
        .inlined = span_drop_suffix(&text, " (inlined)"),
    };
    const char *open = span_ends_with(text, ")") ? find_dso(text) : NULL;
    if (open) {
        frame->dso = span_between(open + 1, span_end(text) - 1);
        drop_offset(&frame->dso);
        text = span_between(text.data, open);
    }
    frame->symbol = span_trim(text);
    drop_offset(&frame->symbol);
    return FIELD_IP | (frame->symbol.size ? FIELD_SYM : 0) | (open ? FIELD_DSO : 0);
}

void frame_line_holes(struct span line, const struct frame_text *frame, struct span holes[2])
{
    struct span after = span_between(span_end(frame->symbol), span_end(line));
    holes[0] = holes[1] = (struct span){after.data, 0};
    if (span_drop_prefix(&after, "+0x"))
        holes[0] = frame_line_address(after);
    struct span address = frame_line_address(line);
    if (line.data[0] == '\t' && span_end(address) == line.data + 1 + ADDRESS_DIGITS)
        holes[1] = (struct span){line.data + 2, ADDRESS_DIGITS - 1};
    else
        holes[1] = span_after(address, 1);
}

/* weave.c:108, weave.c:108 (discriminator 2), ??:0, libc.so.6[f8350], weave+201 */
bool srcline_read(struct span line, struct frame_text *frame)
{
    *frame = (struct frame_text){.inlined = span_drop_suffix(&line, " (inlined)")};
    if (!span_starts_with(line, "  "))
        return false;
    struct span text = span_trim(line);
    const char *discriminator = span_find(text, " (discriminator ");
    if (discriminator)
        text = span_between(text.data, discriminator);

    struct span file = text;
    while (file.size && is_digit(span_end(file)[-1]))
        file.size--;
    uint64_t number;
    if (!span_to_u64(span_after(text, file.size), &number) || number > UINT32_MAX)
        return span_ends_with(text, "]") || span_ends_with(text, ":?") || !text.size;
    if (!span_drop_suffix(&file, ":"))
        return span_ends_with(file, "+");
    if (!span_is(file, "??")) {
        frame->file = file;
        frame->line = (uint32_t)number;
    }
    return true;
}
