/* read/perf_script/frame_cache.h: one thread's memory of the text that it has turned into frames.
 * Only what is new here takes the profile's lock. */
#ifndef READ_PERF_SCRIPT_FRAME_CACHE_H
#define READ_PERF_SCRIPT_FRAME_CACHE_H

#include "base/buffer.h"
#include "read/perf_script/header_cache.h"
#include "read/perf_script/line_cache.h"
#include "read/perf_script/syntax.h"

/* What a text means: the id of a frame or of a source line, with these bits. */
#define MEANS_INLINED LINE_CACHE_SPECIAL     /* it says that it is */
#define MEANS_PART (LINE_CACHE_SPECIAL << 1) /* the frame is not a line of its own */
#define MEANS_SRCLINE (LINE_CACHE_SPECIAL << 2)
#define MEANING_ID(meaning) ((meaning) & (LINE_CACHE_SPECIAL - 1))

struct frame_cache {
    struct profile *profile;
    struct line_index lines;
    struct line_cache *line_cache;
    ARRAY(frame_id) stack;
    struct header_cache headers;

    /* The rest is private. */
    struct interner symbols, variants, srcline_index;
    ARRAY(struct known_symbol) known_symbols;
    ARRAY(struct frame) srclines;
    struct buffer key;
};

struct frame_cache *frame_cache_new(struct profile *profile);
void frame_cache_free(struct frame_cache *cache);

/* Indexes a block's lines. */
void frame_cache_begin_block(struct frame_cache *cache, struct span text, bool has_dsos);

/* The meaning of a frame's text or a source line; both lie within the current block. `part` is
 * MEANS_PART or 0. The first fails on a frame that is not whole. */
bool frame_cache_frame(struct frame_cache *cache, const struct layout *layout, struct span line,
                       uint32_t part, uint32_t *meaning, struct error *err);
uint32_t frame_cache_srcline(struct frame_cache *cache, struct span line);

/* The meaning of a source line that has been read before, or 0. */
uint32_t frame_cache_known_srcline(const struct frame_cache *cache, struct span line);

/* Whether the source line names a file. */
bool frame_cache_has_file(const struct frame_cache *cache, uint32_t srcline);

/* The frame at that source line; the frame as inlined in `host`, whose dso it takes. */
frame_id frame_cache_at_srcline(struct frame_cache *cache, frame_id frame, uint32_t srcline);
frame_id frame_cache_inlined_in(struct frame_cache *cache, frame_id frame, frame_id host);

#endif
