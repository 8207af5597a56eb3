#include "report/trace.h"

#include <math.h>

#include "analyze/tree/call_tree.h"

#define MOST_SLICES 199999 /* viewers slow to a crawl not far beyond */

/* Which slices to keep. Of those exactly at the lower limit, only the first `ties` are. */
struct lengths {
    uint64_t least_ns, most_ns;
    size_t ties;
};

static uint64_t length_of(const struct slice *slice)
{
    return slice->end_ns - slice->start_ns;
}

static size_t count_between(const struct slicing *slicing, uint64_t least_ns, uint64_t most_ns)
{
    size_t count = 0;
    for (size_t i = 0; i < slicing->slices.count; i++)
        count += length_of(&slicing->slices.items[i]) >= least_ns &&
                 length_of(&slicing->slices.items[i]) <= most_ns;
    return count;
}

static struct lengths choose_lengths(const struct slicing *slicing, const struct report *report)
{
    const struct report_options *options = report->options;
    double duration = (double)slicing->duration_ns;
    struct lengths lengths = {(uint64_t)ceil(percent_or(options->min_percent, 0) / 100 * duration),
                              UINT64_MAX, SIZE_MAX};
    if (percent_or(options->max_percent, 100) < 100)
        lengths.most_ns = (uint64_t)(options->max_percent / 100 * duration);
    size_t count = count_between(slicing, lengths.least_ns, lengths.most_ns);
    if (options->min_percent >= 0 || count <= MOST_SLICES)
        return lengths;

    for (uint64_t too_long = slicing->duration_ns + 1; too_long - lengths.least_ns > 1;) {
        uint64_t middle = lengths.least_ns + (too_long - lengths.least_ns) / 2;
        *(count_between(slicing, middle, lengths.most_ns) > MOST_SLICES ? &lengths.least_ns
                                                                        : &too_long) = middle;
    }
    lengths.ties = MOST_SLICES - count_between(slicing, lengths.least_ns + 1, lengths.most_ns);
    notes_add(report->notes,
              "note: the shortest %zu of %zu slices, up to %.3f ms long, are left out; "
              "--min-percent 0 keeps all, and --time narrows the trace",
              count - MOST_SLICES, count, (double)lengths.least_ns / 1e6);
    return lengths;
}

/* The slices that the one in hand lies within, with their nodes as far as those are known. */
struct nesting {
    struct call_tree *tree;
    ARRAY(function_id) functions;
    ARRAY(struct node *) nodes; /* from the root */
};

static uint32_t frame_of(struct trace *trace, struct nesting *nesting)
{
    while (nesting->nodes.count <= nesting->functions.count) {
        struct node *parent = nesting->nodes.items[nesting->nodes.count - 1];
        function_id function = nesting->functions.items[parent->depth];
        struct node *node = call_tree_child(nesting->tree, parent, function);
        if (!node->number) {
            ARRAY_PUSH(trace->frames, (struct trace_frame){function, parent->number});
            node->number = (uint32_t)trace->frames.count;
        }
        ARRAY_PUSH(nesting->nodes, node);
    }
    return nesting->nodes.items[nesting->nodes.count - 1]->number;
}

static void keep_slices(struct trace *trace, struct track *track, struct lengths *lengths,
                        struct nesting *nesting)
{
    struct slice *slices = trace->slicing.slices.items;
    size_t first = track->first_slice;
    track->first_slice = trace->frame_of.count;
    for (size_t i = first; i < first + track->slice_count; i++) {
        nesting->functions.count = slices[i].depth;
        nesting->nodes.count = MIN(nesting->nodes.count, slices[i].depth + 1);
        ARRAY_PUSH(nesting->functions, slices[i].function);
        uint64_t length = length_of(&slices[i]);
        if (length < lengths->least_ns || length > lengths->most_ns ||
            (length == lengths->least_ns && !lengths->ties))
            continue;
        lengths->ties -= length == lengths->least_ns;
        slices[trace->frame_of.count] = slices[i];
        uint32_t frame = frame_of(trace, nesting);
        ARRAY_PUSH(trace->frame_of, frame);
    }
    track->slice_count = trace->frame_of.count - track->first_slice;
}

static void release_trace(struct report *report)
{
    slicing_release(&report->trace->slicing);
    free(report->trace->frame_of.items);
    free(report->trace->frames.items);
}

bool make_trace(struct report *report, struct error *err)
{
    (void)err;
    struct trace *trace = report->trace = arena_zeroed(&report->arena, sizeof *trace);
    report->release_part = release_trace;
    trace->slicing = slicing_of(report->view);
    struct lengths lengths = choose_lengths(&trace->slicing, report);
    struct nesting nesting = {call_tree_new(report->view, false)};
    ARRAY_PUSH(nesting.nodes, nesting.tree->root);
    for (size_t i = 0; i < trace->slicing.tracks.count; i++)
        keep_slices(trace, &trace->slicing.tracks.items[i], &lengths, &nesting);
    trace->slicing.slices.count = trace->frame_of.count;
    call_tree_free(nesting.tree);
    free(nesting.functions.items);
    free((void *)nesting.nodes.items);
    return true;
}
