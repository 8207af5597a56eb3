/* read/perf_script/line_index.h: where a block's lines start, found in one pass.
 * Knowing them all in advance lets the parser fetch what later lines will need. */
#ifndef READ_PERF_SCRIPT_LINE_INDEX_H
#define READ_PERF_SCRIPT_LINE_INDEX_H

#include "base/memory.h"
#include "base/span.h"

/* All zeros is empty; free starts.items to release it. */
struct line_index {
    const char *text;
    size_t count;           /* of lines that end in a newline */
    ARRAY(uint32_t) starts; /* and one more, where the last of them ends */
};

void line_index_build(struct line_index *index, struct span text);

/* Without its newline. */
static inline struct span line_at(const struct line_index *index, size_t line)
{
    const uint32_t *starts = index->starts.items;
    return (struct span){index->text + starts[line], starts[line + 1] - starts[line] - 1};
}

#endif
