/* read/perf_script/line_cache.h: what lines meant when they were last seen.
 *
 * Nearly every frame line is like one that has come before, so this is where the reader spends its
 * time. A cheap hash of a line's address leads to a pattern: the text of an earlier line, with
 * holes where its address and offset were. A hit compares every other byte, so a collision only
 * costs a miss. All of a function's lines share a few patterns, which therefore stay in the
 * processor's cache. The cache has a fixed size, and starts again when it is full. */
#ifndef READ_PERF_SCRIPT_LINE_CACHE_H
#define READ_PERF_SCRIPT_LINE_CACHE_H

#include "read/perf_script/line_index.h"

/* Values from here up end a run of line_cache_take_run. */
#define LINE_CACHE_SPECIAL ((uint32_t)1 << 28)

typedef uint32_t pattern_id; /* 0 is none */

struct line_cache;

struct line_cache *line_cache_new(void);
void line_cache_free(struct line_cache *cache);

/* Looks up all of a block's lines at once, so that the memory accesses overlap. The block must
 * have BLOCK_PADDING. `ends_in_symbol` is a hint: its frames have no dso.
 * Returns true if the cache has started again, which ends all pattern ids. */
bool line_cache_begin_block(struct line_cache *cache, const struct line_index *lines,
                            bool ends_in_symbol);

/* Writes the values of the known lines from number `first` on, and returns how many there were.
 * `values` has room for all of the block's lines. If a line with a special value ended the run,
 * that is left in *stopper; otherwise 0. */
size_t line_cache_take_run(const struct line_cache *cache, size_t first, uint32_t *values,
                           uint32_t *stopper);

/* For the rest, `line` lies within the block. */
bool line_cache_find(const struct line_cache *cache, struct span line, uint32_t *value);

/* Remembers a line by `likely`, if that fits it and has this value, and otherwise by a new pattern
 * with `holes`, which are parts of the line. Returns the pattern, or 0 if there was no room. */
pattern_id line_cache_add(struct line_cache *cache, struct span line, uint32_t value,
                          pattern_id likely, const struct span holes[2]);

#endif
