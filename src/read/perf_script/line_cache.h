/* read/perf_script/line_cache.h: what whole lines meant when they were last seen.
 *
 * Nearly every frame line has come before, so this is where the reader spends its time. The key is
 * a cheap hash of the address and the length; a hit compares every byte, so a collision only costs
 * a miss. The cache has a fixed size and starts again when it is full. */
#ifndef READ_PERF_SCRIPT_LINE_CACHE_H
#define READ_PERF_SCRIPT_LINE_CACHE_H

#include "read/perf_script/line_index.h"

/* Values from here up end a run of line_cache_take_run. */
#define LINE_CACHE_SPECIAL ((uint32_t)1 << 28)

struct line_cache;

struct line_cache *line_cache_new(void);
void line_cache_free(struct line_cache *cache);

/* Looks up all of a block's lines at once, so that the memory accesses overlap. The block must
 * have BLOCK_PADDING, and `lines` must last until the next call. */
void line_cache_begin_block(struct line_cache *cache, const struct line_index *lines);

/* Writes the values of the known lines from number `first` on, and returns how many there were.
 * `values` has room for all of the block's lines. If a line with a special value ended the run,
 * that is left in *stopper; otherwise 0. */
size_t line_cache_take_run(const struct line_cache *cache, size_t first, uint32_t *values,
                           uint32_t *stopper);

/* For these two, `line` lies within the block. */
bool line_cache_find(const struct line_cache *cache, struct span line, uint32_t *value);
void line_cache_add(struct line_cache *cache, struct span line, uint32_t value);

#endif
