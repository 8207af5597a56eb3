#include "read/io/blocks.h"

#include <inttypes.h>

#include "base/parallel.h"

#define CHUNK_BYTES ((size_t)256 << 10) /* a chunk stays in the core's cache while it is parsed */
#define HEADROOM_BYTES ((size_t)32 << 10)

/* Incidents whose first line is counted from the start of the block with this ticket. */
struct placed {
    struct incidents incidents;
    uint64_t ticket;
};

struct feed {
    struct reading *reading;
    const struct block_format *format;
    void *context;
    size_t chunk_bytes;
    bool is_file;
    atomic_uint_fast64_t next_ticket;
    atomic_bool is_over; /* the end was read, or something failed */

    /* Whoever holds ticket number `turn` owns the stream and the carry. */
    atomic_uint_fast64_t turn;
    pthread_cond_t turn_passed;
    struct buffer carry;
    size_t open_line_bytes; /* of the carry, after its last newline */
    bool has_ended, has_started;

    pthread_mutex_t lock;
    ARRAY(uint32_t) line_counts; /* by ticket */
    struct placed lost_events, unread_lines, cut_lines, failures;
    struct error failure; /* the first one */
};

struct worker {
    char *chunk;         /* with HEADROOM_BYTES before it for the carry */
    struct buffer large; /* for a carry that does not fit there */
};

void incidents_add(struct incidents *incidents, uint64_t count, uint64_t line)
{
    if (count && !incidents->count)
        incidents->first_line = line;
    if (__builtin_add_overflow(incidents->count, count, &incidents->count))
        incidents->count = UINT64_MAX;
}

void note_cut_line(struct input *input, uint64_t line)
{
    notes_add(&input->notes,
              "warning: %s: line %" PRIu64 " is cut short, so its sample is left out", input->path,
              line);
}

struct span without_bom(struct span text)
{
    span_drop_prefix(&text, "\xef\xbb\xbf");
    return text;
}

static void await_turn(struct feed *feed, uint64_t ticket)
{
    if (feed->turn == ticket)
        return;
    pthread_mutex_lock(&feed->lock);
    while (feed->turn != ticket)
        pthread_cond_wait(&feed->turn_passed, &feed->lock);
    pthread_mutex_unlock(&feed->lock);
}

static void pass_turn(struct feed *feed)
{
    pthread_mutex_lock(&feed->lock);
    feed->turn++;
    pthread_mutex_unlock(&feed->lock);
    pthread_cond_broadcast(&feed->turn_passed);
}

static uint64_t count_lines(struct span text)
{
    uint64_t lines = 0;
    for (size_t i = 0; i < text.size; i++)
        lines += text.data[i] == '\n';
    return lines;
}

/* Chunks are far smaller than a line may be, so only a line that spans them can be too long. */
static bool check_limits(struct feed *feed, struct span chunk, struct block *block,
                         struct error *err)
{
    const char *newline = memchr(chunk.data, '\n', chunk.size);
    size_t line_bytes =
        feed->open_line_bytes + (newline ? (size_t)(newline - chunk.data) : chunk.size);
    if (line_bytes > MAX_LINE_BYTES) {
        block->lines = count_lines(buffer_span(&feed->carry)) + 1;
        return fail(err, "the line is longer than the limit of %zu MiB", MAX_LINE_BYTES >> 20);
    }
    if (feed->carry.size > MAX_SAMPLE_BYTES) {
        block->lines = 1;
        return fail(err, "a sample is longer than the limit of %zu MiB", MAX_SAMPLE_BYTES >> 20);
    }
    feed->open_line_bytes =
        newline ? (size_t)(span_end(chunk) - span_find_last(chunk, '\n')) - 1 : line_bytes;
    return true;
}

/* Puts the carry before the chunk, and keeps what follows the cut as the next carry. */
static void cut_block(struct feed *feed, struct worker *worker, size_t size, struct block *block)
{
    size_t carried = feed->carry.size;
    struct span text = {worker->chunk - MIN(carried, HEADROOM_BYTES), carried + size};
    bool is_large = carried > HEADROOM_BYTES;
    if (is_large) {
        buffer_append(&feed->carry, (struct span){worker->chunk, size});

        text = buffer_span(&feed->carry);
    } else {
        memcpy(worker->chunk - carried, buffer_span(&feed->carry).data, carried);
    }

    size_t bom = feed->has_started ? 0 : text.size - without_bom(text).size;
    struct span lines = {text.data + bom, text.size - bom};
    lines.size -= feed->has_ended ? 0 : MIN(lines.size, feed->open_line_bytes);
    size_t end = lines.size;
    if (feed->format->cut)
        end = feed->format->cut(feed->context, lines, MIN(carried, lines.size), feed->has_ended);

    block->text = (struct span){lines.data, end};
    block->is_first = !feed->has_started;
    feed->has_started |= end > 0;
    if (is_large && !end)
        return;
    if (is_large) {
        worker->large.size = 0;
        char *copy = buffer_reserve(&worker->large, text.size + 2 * BLOCK_PADDING) + BLOCK_PADDING;
        text.data = memcpy(copy, text.data, text.size);
        block->text.data = copy + bom;
    }
    feed->carry.size = 0;
    buffer_append(&feed->carry, end ? span_after(text, bom + end) : text);
}

static bool take_block(struct feed *feed, struct worker *worker, uint64_t ticket,
                       struct block *block, struct error *err)
{
    struct byte_stream *in = feed->reading->in;
    size_t size = 0;
    bool ok = !feed->is_file || byte_stream_read_at(in, ticket * feed->chunk_bytes, worker->chunk,
                                                    feed->chunk_bytes, &size, err);
    await_turn(feed, ticket);
    if (!feed->has_ended) {
        ok =
            ok &&
            (feed->is_file || byte_stream_read(in, worker->chunk, feed->chunk_bytes, &size, err)) &&
            check_limits(feed, (struct span){worker->chunk, size}, block, err);
        feed->has_ended = !ok || size < feed->chunk_bytes;
        if (feed->has_ended)
            feed->is_over = true;
        if (ok)
            cut_block(feed, worker, size, block);
    }
    pass_turn(feed);
    return ok;
}

/* Returns whether these are the first in the input so far. */
static bool place(struct placed *all, uint64_t ticket, struct incidents more)
{
    bool is_first = more.count && (!all->incidents.count || ticket < all->ticket);
    incidents_add(&all->incidents, more.count, 0);
    if (is_first)
        *all = (struct placed){{all->incidents.count, more.first_line}, ticket};
    return is_first;
}

static struct incidents in_whole_input(const struct feed *feed, const struct placed *placed)
{
    struct incidents incidents = placed->incidents;
    for (uint64_t ticket = 0; incidents.first_line && ticket < placed->ticket; ticket++)
        incidents.first_line += feed->line_counts.items[ticket];
    return incidents;
}

static void work_on_block(struct feed *feed, struct worker *worker, size_t thread)
{
    uint64_t ticket = feed->next_ticket++;
    struct block block = {0};
    struct error err;
    collector_set_order(feed->reading->threads[thread].collector, ticket);
    bool ok = take_block(feed, worker, ticket, &block, &err) &&
              (!block.text.size ||
               feed->format->parse(feed->context, &feed->reading->threads[thread], &block, &err));
    if (!ok)
        feed->is_over = true;

    pthread_mutex_lock(&feed->lock);
    while (feed->line_counts.count <= ticket)
        ARRAY_PUSH(feed->line_counts, 0);
    feed->line_counts.items[ticket] = (uint32_t)block.lines;
    feed->reading->input->fields |= block.fields;
    place(&feed->lost_events, ticket, block.lost_events);
    place(&feed->unread_lines, ticket, block.unread_lines);
    place(&feed->cut_lines, ticket, block.cut_lines);
    if (place(&feed->failures, ticket, (struct incidents){!ok, block.lines}))
        feed->failure = err;
    pthread_mutex_unlock(&feed->lock);
}

static bool is_settled(const struct feed *feed)
{
    return feed->has_started &&
           (!feed->format->is_settled || feed->format->is_settled(feed->context));
}

static void work(struct feed *feed, size_t thread, bool until_settled)
{
    char *memory = memory_alloc(HEADROOM_BYTES + feed->chunk_bytes + 2 * BLOCK_PADDING, 1);
    struct worker worker = {.chunk = memory + BLOCK_PADDING + HEADROOM_BYTES};
    while (!feed->is_over && !(until_settled && is_settled(feed)))
        work_on_block(feed, &worker, thread);
    buffer_release(&worker.large);
    free(memory);
}

static void work_to_the_end(void *feed, size_t thread)
{
    work(feed, thread, false);
}

bool blocks_read(struct reading *reading, const struct block_format *format, void *context,
                 struct error *err)
{
    uint64_t file_bytes;
    struct feed feed = {
        .reading = reading,
        .format = format,
        .context = context,
        .chunk_bytes = reading->options->chunk_bytes ? reading->options->chunk_bytes : CHUNK_BYTES,
        .is_file = byte_stream_is_file(reading->in, &file_bytes),
        .turn_passed = PTHREAD_COND_INITIALIZER,
        .lock = PTHREAD_MUTEX_INITIALIZER,
    };
    work(&feed, 0, true);
    if (!feed.is_over) {
        /* A thread's empty caches cost as much as parsing several chunks. */
        uint64_t useful = feed.is_file ? 1 + file_bytes / (4 * feed.chunk_bytes) : UINT64_MAX;
        parallel_run(MIN(reading->thread_count, useful), work_to_the_end, &feed);
    }

    struct input *input = reading->input;
    input->lost_events = in_whole_input(&feed, &feed.lost_events);
    input->unread_lines = in_whole_input(&feed, &feed.unread_lines);
    if (feed.cut_lines.incidents.count)
        note_cut_line(input, in_whole_input(&feed, &feed.cut_lines).first_line);
    struct incidents failures = in_whole_input(&feed, &feed.failures);
    if (failures.count)
        *err = feed.failure;
    if (failures.first_line)
        error_prefix(err, "line %" PRIu64, failures.first_line);
    free(feed.line_counts.items);
    buffer_release(&feed.carry);
    return !failures.count;
}
