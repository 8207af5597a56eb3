/* The reader of `perf script` text. docs/input.md describes what it takes. */
#include "profile/event.h"
#include "read/io/pasted.h"
#include "read/perf_script/damage.h"
#include "read/perf_script/frame_cache.h"
#include "read/perf_script/parser.h"

/* Either shows the layout. */
#define ENOUGH_SAMPLES 24
#define ENOUGH_BYTES ((size_t)1 << 20)

struct script {
    struct reading *reading;
    struct layout layout;
    bool is_refused;
    struct error refusal;
};

static size_t cut(void *context, struct span lines, size_t fresh, bool is_last)
{
    struct script *script = context;
    if (!script->layout.has_samples) {
        struct layout layout = {0};
        size_t samples = layout_probe(&layout, script->reading->profile, lines);
        if (samples && samples < ENOUGH_SAMPLES && lines.size < ENOUGH_BYTES && !is_last)
            return 0;
        script->layout = layout;
        script->is_refused =
            samples && !check_start(&layout, lines, script->reading->input, &script->refusal);
        script->reading->input->fields |= layout.frame_fields;
        if (samples)
            input_list_metric(script->reading->input, layout.first_event);
        reading_hold(script->reading, event_is_switch(layout.first_event) ||
                                          span_find(lines, " PERF_RECORD_SWITCH"));
    }
    return is_last ? lines.size : find_sample_boundary(&script->layout, lines, fresh);
}

static bool is_settled(void *context)
{
    const struct script *script = context;
    return script->layout.has_samples;
}

static bool parse(void *context, struct reader_thread *thread, struct block *block,
                  struct error *err)
{
    const struct script *script = context;
    if (script->is_refused) {
        *err = script->refusal;
        return false;
    }
    if (!thread->frame_cache)
        thread->frame_cache = frame_cache_new(script->reading->profile);
    return parse_block(&script->layout, script->reading, thread, block, err);
}

bool perf_script_read(struct reading *reading, struct error *err)
{
    static const struct block_format format = {cut, is_settled, parse};
    if (span_find_last(byte_stream_head(reading->in), '\0'))
        return fail(err, "this is binary data, but not perf.data or pprof, nor gzip, zstd or xz");
    if (text_has_lost_indentation(byte_stream_head(reading->in)))
        return fail(err, "the frames have lost the indentation that `perf script` gives them, and "
                         "no times tell the samples' first lines from them");

    struct script script = {reading};
    reading->input->max_stack = PERF_MAX_STACK;
    return blocks_read(reading, &format, &script, err);
}
