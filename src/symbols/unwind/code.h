/* symbols/unwind/code.h: what a binary's machine code tells of its frames and its calls.
 * A function "has a frame" while the frame pointer points at its own return address, which is
 * what puts its caller in a chain of frame pointers. Not safe for concurrent use. */
#ifndef SYMBOLS_UNWIND_CODE_H
#define SYMBOLS_UNWIND_CODE_H

#include "symbols/unwind/linkage.h"
#include "symbols/unwind/rules.h"

/* What the instructions of one function come to. */
struct routine {
    uint64_t offset; /* of its start, in the file */
    bool sets_frame, makes_calls;
    size_t exit_count;
    struct destination exits[]; /* of its tail calls, and of its jumps to its own cold parts */
};

struct code;

/* Borrows the rules. NULL unless their file is of that architecture. */
struct code *code_new(struct rules *rules, const struct architecture *architecture);

/* Ends the life of its routines too. NULL is fine. */
void code_free(struct code *code);

/* Whether it is sure that the function at an offset in the file has no frame there. A return
 * address stands for the call before it. */
bool code_lacks_frame(struct code *code, uint64_t offset, bool is_return);

/* Where the call leads that returns to an offset in the file. */
struct destination code_call_before(struct code *code, uint64_t offset);

/* The function around a link-time address, or NULL. */
const struct routine *code_routine(struct code *code, uint64_t address);

/* As linkage_find_export. */
bool code_find_export(const struct code *code, const char *name, uint64_t *address);

#endif
