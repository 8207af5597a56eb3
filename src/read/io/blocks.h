/* read/io/blocks.h: text cut into blocks that threads parse on their own.
 *
 * Threads take the input in chunks of one size, and each passes the unfinished end of its chunk to
 * the next. So the cuts fall in the same places at any thread count, from a file or a pipe. */
#ifndef READ_IO_BLOCKS_H
#define READ_IO_BLOCKS_H

#include "read/reader.h"

#define MAX_LINE_BYTES ((size_t)4 << 20)
#define MAX_SAMPLE_BYTES ((size_t)128 << 20)
#define BLOCK_PADDING ((size_t)64) /* readable bytes before and after a block, for wide loads */

struct block {
    struct span text; /* whole lines, except perhaps at the end of the input; no BOM */
    bool is_first;

    /* The parser sets these, counting lines from the block's start. */
    uint64_t lines; /* all of them, or on failure the number of the one at fault */
    struct incidents lost_events, unread_lines, cut_lines;
    unsigned fields;
};

struct block_format {
    /* Where the last block in `lines` can end, or 0. Lines that start before `fresh` have been
     * offered before. Calls come one at a time, in order. The last must take all that is
     * left, which may end inside a line. NULL ends a block at any line. */
    size_t (*cut)(void *context, struct span lines, size_t fresh, bool is_last);

    /* Blocks go to one thread until this holds. NULL means after the first block. */
    bool (*is_settled)(void *context);

    bool (*parse)(void *context, struct reader_thread *thread, struct block *block,
                  struct error *err);
};

/* Parses all of the input and adds up the blocks' counts in reading->input. Of several errors the
 * first in the input is given, with its line. */
bool blocks_read(struct reading *reading, const struct block_format *format, void *context,
                 struct error *err);

/* Counts `count` more incidents, on `line`. */
void incidents_add(struct incidents *incidents, uint64_t count, uint64_t line);

/* Warns that the input ends in the middle of that line. */
void note_cut_line(struct input *input, uint64_t line);

/* Text without the byte order mark that some editors put first. */
struct span without_bom(struct span text);

#endif
