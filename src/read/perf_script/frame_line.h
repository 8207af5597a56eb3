/* read/perf_script/frame_line.h: the text of one frame, and of the source line below it.
 *
 *     <TAB>          40779a weave+0xc9 (/opt/loom/bin/loomd)
 *       weave.c:108 (inlined)
 *
 * Lines come here without their trailing blanks. */
#ifndef READ_PERF_SCRIPT_FRAME_LINE_H
#define READ_PERF_SCRIPT_FRAME_LINE_H

#include "profile/naming.h"

#define COMM_COLUMNS 16 /* of a sample without a call chain */

/* The hex word that a line starts with, after any blanks; empty if it starts otherwise. */
struct span frame_line_address(struct span line);

/* The column at which the line's leading address ends; 0 if it has none, and SIZE_MAX if a tab
 * precedes it or, as in old simpleperf's "%16x\t", follows it. */
size_t frame_line_address_end(struct span line);

/* Whether its address ends where no padded comm does. */
static inline bool frame_line_is_indented(struct span line)
{
    return frame_line_address_end(line) > COMM_COLUMNS;
}

/* Fills symbol, dso, high_address and inlined (as printed), and returns the set of enum field that
 * the line shows. It must start with an address. */
unsigned frame_line_read(struct span line, struct frame_text *frame);

/* The two parts of a line that was read so which do not matter to its frame: the digits of its
 * offset, and those of its address but for the kernel's bit. Either may be empty. */
void frame_line_holes(struct span line, const struct frame_text *frame, struct span holes[2]);

/* Fills file, line and inlined. The file is empty where perf found none. False if this is no
 * source line. */
bool srcline_read(struct span line, struct frame_text *frame);

#endif
