/* read/perf_script/margin.h: the marks that a terminal's right margin leaves on text.
 * A frame that ends in its (dso) is seen to be whole. Other lines show a cut or a wrap only by how
 * they end and at which column, so the widest line is taken for the margin. */
#ifndef READ_PERF_SCRIPT_MARGIN_H
#define READ_PERF_SCRIPT_MARGIN_H

#include "read/perf_script/line_index.h"

enum cut {
    CUT_NONE,
    CUT_POSSIBLE, /* all samples end at the margin, but perf may have printed just that */
    CUT_CERTAIN,
};

/* `lines` start an input whose frames have no dso. Sets *margin to the width of the widest. */
enum cut margin_find_cut(struct span lines, size_t *margin);

/* The column at which `line` was wrapped, or 0. The line below it is neither a frame nor a whole
 * header. *margin is 0 at first, and serves later calls with the same lines. */
size_t margin_find_wrap(const struct line_index *lines, size_t line, size_t *margin);

#endif
