/* The `pprof` format, which is also how a profile is saved. profile/pprof.h has its words. */
#include <inttypes.h>
#include <libdeflate.h>

#include "analyze/overview.h"
#include "write/export/pprof_tables.h"
#include "write/layouts.h"

#define MOST_LABELS 5
#define FASTEST_LEVEL 1
#define READER_SLACK_BYTES ((size_t)1 << 20)

struct labels {
    bool is_made;
    size_t count;
    Pprof__Label values[MOST_LABELS];
};

struct pprof_writer {
    const struct view *view;
    struct packed_tables tables;
    struct buffer samples;
    struct labels *labels; /* by context */
    size_t *first_values;  /* by column: where its samples go, with its periods after them */
    ARRAY(int64_t) values; /* by sample type; all 0 between samples */
};

static void add_label(struct pprof_writer *writer, struct labels *labels, const char *key,
                      const char *text, int32_t number)
{
    if (!text && number == NO_NUMBER)
        return;
    Pprof__Label *label = &labels->values[labels->count++];
    pprof__label__init(label);
    label->key = packed_string(&writer->tables, key);
    label->text = packed_string(&writer->tables, text);
    label->number = text ? 0 : number;
    /* pprof drops a label that is 0 and has no unit, and the idle task has pid 0. */
    label->unit = !text && !number ? label->key : 0;
}

static void add_stack_labels(struct pprof_writer *writer, struct labels *labels,
                             const struct stack *stack)
{
    add_label(writer, labels, PPROF_IN_INTERRUPT, NULL, stack->in_interrupt ? 1 : NO_NUMBER);
    add_label(writer, labels, PPROF_CALLEES_CUT, NULL, stack->leaf == NO_FRAME ? 1 : NO_NUMBER);
}

static void add_sample(struct pprof_writer *writer, const struct distinct_row *row)
{
    const struct context *context = &writer->view->profile->contexts.items[row->context];
    struct labels *labels = &writer->labels[row->context];
    if (!labels->is_made) {
        labels->is_made = true;
        add_label(writer, labels, PPROF_COMM, context->comm, NO_NUMBER);
        add_label(writer, labels, PPROF_PID, NULL, context->pid);
        add_label(writer, labels, PPROF_TID, NULL, context->tid);
    }
    size_t context_labels = labels->count;
    add_stack_labels(writer, labels, &row->stack);
    Pprof__Label *pointers[MOST_LABELS];
    for (size_t i = 0; i < labels->count; i++)
        pointers[i] = &labels->values[i];

    uint32_t column = writer->view->column_of[row->context];
    int64_t *values = &writer->values.items[writer->first_values[column]];
    size_t period = writer->view->columns.items[column].weighing.period_unit ? 1 : 0;
    values[period] = (int64_t)row->amount.weight;
    values[0] = (int64_t)row->amount.samples;

    Pprof__Sample sample = PPROF__SAMPLE__INIT;
    packed_locations(&writer->tables, &row->stack, &sample);
    sample.n_values = writer->values.count;
    sample.values = writer->values.items;
    sample.n_labels = labels->count;
    sample.labels = pointers;
    Pprof__Profile part = PPROF__PROFILE__INIT;
    part.n_samples = 1;
    part.samples = &(Pprof__Sample *){&sample};
    pack_part(&writer->samples, &part);
    values[0] = values[period] = 0;
    labels->count = context_labels;
}

/* Of all events, where `column` is NULL. */
static void add_comment(struct pprof_writer *writer, const struct column *column,
                        const char *prefix, const char *value)
{
    struct buffer text = {0};
    if (column && column != first_column(writer->view))
        buffer_printf(&text, "%s: ", column->event);
    buffer_printf(&text, "%s%s", prefix, value);
    Pprof__Profile part = PPROF__PROFILE__INIT;
    part.n_comments = 1;
    part.comments = &(int64_t){packed_string(&writer->tables, buffer_text(&text))};
    pack_part(&writer->tables.bytes, &part);
    buffer_release(&text);
}

static void add_number(struct pprof_writer *writer, const struct column *column, const char *prefix,
                       uint64_t number)
{
    char digits[sizeof "18446744073709551615"];
    snprintf(digits, sizeof digits, "%" PRIu64, number);
    if (number)
        add_comment(writer, column, prefix, digits);
}

/* Those that were true of the input, and may not be of what the view has made of it. */
static unsigned spoilt_fields(const struct view *view)
{
    const struct query *query = view->query;
    bool moves_roots = view->symbol || query->skips.count || query->onlys.count ||
                       query->no_runtime || query->grouping || query->rename.rewrites.count ||
                       query->rename.granularity != BY_FUNCTION;
    return (moves_roots ? FIELD_ROOTS : 0) |
           (view->dropped_kinds & FRAME_PUT_BACK ? FIELD_REPAIRED : 0);
}

/* What `info`, the warnings and the checks of options need to know of an event's samples. */
static void add_event_facts(struct pprof_writer *writer, const struct column *column)
{
    struct stack_limits limits = overview_limits(writer->view, column);
    add_number(writer, column, PPROF_MAX_STACK, limits.max_stack);
    add_number(writer, column, PPROF_DUMP_BYTES, limits.dump_bytes);
    add_number(writer, column, PPROF_DUMPS_TOO_SMALL, limits.dumps_too_small);
    add_number(writer, column, PPROF_DUMPS_WITH_GAPS, limits.dumps_with_gaps);

    struct field_sets sets = column_fields(writer->view, column);
    unsigned fields = (sets.all | (sets.any & FIELD_SRCLINE)) & PPROF_SAVED_FIELDS;
    fields &= ~spoilt_fields(writer->view);
    struct buffer names = {0};
    for (unsigned field = 1; field_name(field); field *= 2)
        if (fields & field)
            buffer_printf(&names, "%s%s", names.size ? " " : "", field_name(field));
    add_comment(writer, column, PPROF_FIELDS, buffer_text(&names));
    buffer_release(&names);
}

static void add_facts(struct pprof_writer *writer)
{
    const struct profile *profile = writer->view->profile;
    bool has_large_counts = false;
    for (size_t i = 0; i < profile->inputs.count; i++)
        has_large_counts |= profile->inputs.items[i].has_large_counts;
    add_number(writer, NULL, PPROF_LOST_EVENTS, overview_lost_events(profile));
    add_number(writer, NULL, PPROF_LARGE_COUNTS, has_large_counts);
    if (profile->inputs.count == 1 && profile->inputs.items->pair) {
        add_comment(writer, NULL, PPROF_PAIR, profile->inputs.items->pair);
        add_number(writer, NULL, PPROF_EXECUTIONS, profile->inputs.items->executions);
    }
    if (writer->tables.has_built_times)
        add_comment(writer, NULL, PPROF_BUILT, buffer_text(&writer->tables.built));
    if (writer->tables.escaped.size)
        add_comment(writer, NULL, PPROF_ESCAPED, buffer_text(&writer->tables.escaped));
}

static void add_sample_types(struct pprof_writer *writer, const struct column *column)
{
    const char *event = column->event, *unit = column->weighing.period_unit;
    bool is_first = column == first_column(writer->view);
    bool is_count = !unit || strcmp(unit, event ? event : UNIT_EVENTS) == 0;
    struct buffer name = {0};
    buffer_printf(&name, "%s%s", is_first ? PPROF_SAMPLES : PPROF_SAMPLES_OF,
                  is_first ? "" : event);
    Pprof__ValueType samples = PPROF__VALUE_TYPE__INIT, periods = PPROF__VALUE_TYPE__INIT;
    samples.type = packed_string(&writer->tables, buffer_text(&name));
    samples.unit = packed_string(&writer->tables, PPROF_UNIT_COUNT);
    periods.type = packed_string(&writer->tables, event ? event : PPROF_PERIOD);
    periods.unit = is_count ? samples.unit : packed_string(&writer->tables, unit);
    buffer_release(&name);

    Pprof__Profile part = PPROF__PROFILE__INIT;
    part.n_sample_types = unit ? 2 : 1;
    part.sample_types = (Pprof__ValueType *[]){&samples, &periods};
    if (is_first) {
        part.duration_ns = (int64_t)overview_duration_ns(writer->view);
        part.period_type = &periods;
        part.period = (int64_t)column->weighing.tick;
        part.default_sample_type = column->weighing.by_period ? periods.type : samples.type;
    }
    pack_part(&writer->tables.bytes, &part);
    writer->first_values[column_index(writer->view, column)] = writer->values.count;
    for (size_t i = 0; i < part.n_sample_types; i++)
        ARRAY_PUSH(writer->values, 0);
}

static void append_gzip(struct buffer *out, struct span bytes)
{
    struct libdeflate_compressor *compressor =
        memory_checked(libdeflate_alloc_compressor(FASTEST_LEVEL));
    size_t room = libdeflate_gzip_compress_bound(compressor, bytes.size);
    out->size += libdeflate_gzip_compress(compressor, bytes.data, bytes.size,
                                          buffer_reserve(out, room), room);
    libdeflate_free_compressor(compressor);
}

void write_pprof(const struct document *document)
{
    const struct view *view = document->report->view;
    const struct stack_listing *listing = document->report->stacks;
    struct pprof_writer writer = {view, .labels = NEW(struct labels, view->profile->contexts.count),
                                  .first_values = NEW(size_t, view->columns.count)};
    packed_tables_init(&writer.tables, document->report);
    for (size_t i = 0; i < view->columns.count; i++) {
        add_sample_types(&writer, &view->columns.items[i]);
        add_event_facts(&writer, &view->columns.items[i]);
    }
    for (size_t i = 0; i < listing->rows.count; i++)
        add_sample(&writer, &listing->rows.items[i]);
    add_facts(&writer);

    /* With the tables first, a reader needs no more than those in memory. */
    if (writer.tables.bytes.size > PPROF_MAX_TABLE_BYTES - READER_SLACK_BYTES ||
        writer.values.count > PPROF_MAX_SAMPLE_TYPES) {
        document->out->problem = "it would have more names or events than can be read back";
    } else {
        buffer_append(&writer.tables.bytes, buffer_span(&writer.samples));
        buffer_release(&writer.samples);
        append_gzip(&document->out->text, buffer_span(&writer.tables.bytes));
    }
    buffer_release(&writer.samples);
    packed_tables_release(&writer.tables);
    free(writer.labels);
    free(writer.first_values);
    free(writer.values.items);
}
