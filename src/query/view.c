#include "query/view.h"

#include "base/parallel.h"
#include "profile/event.h"
#include "query/columns.h"
#include "query/derive.h"
#include "query/rows.h"

/* The first input with samples that has the field, or that lacks it; or NULL. */
static const struct input *first_input(const struct view *view, unsigned field, bool has_it)
{
    for (size_t i = 0; i < view->profile->inputs.count; i++) {
        const struct metric *metric = first_column(view)->metrics[i];
        if (metric && metric->counts.kept && has_it == !!(metric_fields(metric) & field))
            return metric->input;
    }
    return NULL;
}

/* Stacks with a kind of frame would neither merge nor compare with the same stacks without it. */
static void choose_dropped_kinds(struct view *view)
{
    const struct query *query = view->query;
    const struct {
        unsigned flag;
        bool is_unwanted;
        unsigned present, possible; /* an input has such frames; it would, if there were any */
        const char *has, *lacks, *option;
    } kinds[] = {
        {FRAME_INLINED, query->no_inline, FIELD_INLINED, FIELD_INLINED, "inlined frames",
         "has none", "--no-inline"},
        {FRAME_PUT_BACK, query->no_repair, FIELD_PUT_BACK, FIELD_REPAIRED, "callers put back",
         "cannot be repaired", "--no-repair"},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const struct input *with = first_input(view, kinds[i].present, true),
                           *without = first_input(view, kinds[i].possible, false);
        bool is_implied = !kinds[i].is_unwanted && query->agrees_on_inlining && with && without;
        if (is_implied)
            notes_add(&view->notes, "note: %s has %s and %s %s, so %s applies to all", with->path,
                      kinds[i].has, without->path, kinds[i].lacks, kinds[i].option);
        view->dropped_kinds |= kinds[i].is_unwanted || is_implied ? kinds[i].flag : 0;
    }
}

struct view *view_new(const struct profile *profile, const struct query *query, struct error *err)
{
    struct view *view = NEW(struct view, 1);
    *view = (struct view){profile, query};
    view->symbol = query->use != SYMBOLS_COUNTED ? query->symbols.items[0] : NULL;
    struct frame_rules rules;
    bool ok = frame_rules_init(&rules, query, err) && columns_choose(view, err);
    if (ok)
        choose_dropped_kinds(view);
    ok = ok && frame_rules_apply(&rules, view, err);
    if (ok) {
        struct derived_stacks derived = stacks_derive(view, rules.all_marks);
        rows_select(view, &rules, &derived);
        free(derived.marks);
    }
    frame_rules_release(&rules);
    if (!ok)
        view_free(view);
    return ok ? view : NULL;
}

void view_free(struct view *view)
{
    if (!view)
        return;
    for (size_t i = 0; i < view->symbols.count; i++)
        free(view->symbols.items[i].functions.items);
    for (size_t i = 0; i < view->budgets.count; i++)
        free(view->budgets.items[i].functions.items);
    for (size_t i = 0; i < view->frame_storage.count; i++)
        arena_release(&view->frame_storage.items[i]);
    void *arrays[] = {view->symbols.items,   view->budgets.items,     view->columns.items,
                      view->column_of,       view->function_of.items, view->marks.items,
                      view->functions.items, view->own_frames.items,  view->frame_storage.items};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
    interner_release(&view->function_index);
    arena_release(&view->arena);
    notes_release(&view->notes);
    free(view);
}

const char *view_name_frame(struct view *view, struct span name, uint32_t flags)
{
    /* A group's key takes in its NUL, which keeps it apart from a function of that name. */
    bool added;
    const struct interned *known =
        interner_put(&view->function_index, name.data, name.size + !!(flags & FRAME_GROUP), &added);
    if (added)
        ARRAY_PUSH(view->functions, (struct function){known->key});
    view->functions.items[known->value].flags |= flags;
    ARRAY_PUSH(view->function_of, known->value);
    ARRAY_PUSH(view->marks, 0);
    return known->key;
}

frame_id view_add_frame(struct view *view, struct span name, uint32_t flags)
{
    const char *shown = view_name_frame(view, name, flags);
    ARRAY_PUSH(view->own_frames, (struct frame){shown, .flags = flags});
    return (frame_id)view->function_of.count - 1;
}

struct row_range view_share(const struct view *view, size_t thread)
{
    size_t count = view->row_count, threads = view_threads(view, count);
    if (!count)
        return (struct row_range){0};
    return (struct row_range){view->rows + parallel_share(count, thread, threads),
                              view->rows + parallel_share(count, thread + 1, threads)};
}

double column_percent(const struct column *column, uint64_t weight)
{
    const struct column *baseline = column->baseline;
    if (!baseline || !baseline->shown.weight)
        return percent_of(weight, column->shown.weight);
    return percent_of(weight, baseline->shown.weight) * (double)baseline->run_count /
           (double)column->run_count;
}

double column_counts_of(const struct column *column, double weight, double samples)
{
    bool is_measured = column->weighing.by_period && event_has_waits(column->event);
    double milliseconds = is_measured ? weight * column->weighing.seconds_per_weight * 1000 : 0;
    return MAX(MAX(samples, milliseconds), 1);
}

void amount_settle(const struct view *view, struct amount *amount)
{
    uint64_t parts = power_of_ten(view->profile->decimals);
    if (parts > 1 && amount->samples)
        amount->samples = MAX((amount->weight + parts / 2) / parts, 1);
}

struct field_sets column_fields(const struct view *view, const struct column *column)
{
    struct field_sets sets = {~0U, 0};
    for (size_t i = 0; i < view->profile->inputs.count; i++) {
        if (column->metrics[i] && column->metrics[i]->counts.kept) {
            sets.all &= metric_fields(column->metrics[i]);
            sets.any |= metric_fields(column->metrics[i]);
        }
    }
    return sets;
}

int compare_functions(const struct view *view, function_id a, function_id b)
{
    const struct function *left = &view->functions.items[a], *right = &view->functions.items[b];
    int order = compare_strings(left->name, right->name);
    return order ? order : COMPARE(left->flags & FRAME_GROUP, right->flags & FRAME_GROUP);
}

static int compare_shares(const void *left, const void *right, void *view)
{
    const struct function_share *a = left, *b = right;
    return a->weight != b->weight ? COMPARE(b->weight, a->weight)
                                  : compare_functions(view, a->function, b->function);
}

void function_shares_sort(const struct view *view, struct function_share *shares, size_t count)
{
    if (count)
        qsort_r(shares, count, sizeof *shares, compare_shares, (void *)view);
}
