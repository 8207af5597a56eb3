/* Seeded random profiles, printed in random layouts, against what is known of them. */
#include <sys/mman.h>
#include <unistd.h>

#include "analyze/tree/call_tree.h"
#include "read/read.h"
#include "write/layouts.h"

#include "check.h"

#define SEEDS 60
#define MOST_DEPTH 12

static const char *const comms[] = {"app", "dd", "weaver 12", "a: b", "[pool 3]", "fourteen-bytes",
                                    "4711"};
static const char *const names[] = {
    "main", "add", "f(int)", "f", "f (2)", "A::operator()", "JS:~ /a b.js:1:1", "\xc3\xa9t\xc3\xa9",
    "f+",   "face"};

struct made_sample {
    size_t comm, depth, frames[MOST_DEPTH]; /* outermost first */
};

struct made {
    ARRAY(struct made_sample) samples;
    struct buffer text;
};

struct layout_choice {
    bool has_tid, has_time, has_dso, has_srcline, has_registers, is_one_line;
    const char *newline, *indent;
};

static void print_sample(struct buffer *text, const struct layout_choice *choice,
                         const struct made_sample *sample, uint64_t *seed)
{
    buffer_printf(text, choice->is_one_line ? "%16s " : "%s ", comms[sample->comm]);
    if (choice->has_tid)
        buffer_printf(text, "%5d ", (int)draw(seed, 3) * 20000 + 7);
    if (choice->has_time)
        buffer_printf(text, "%5d.%06d: %10d cpu-clock: ", 812, (int)draw(seed, 1000000), 250000);
    for (size_t i = sample->depth; i-- > 0;) {
        buffer_printf(text, "%s%s%16x %s", choice->is_one_line ? "" : choice->newline,
                      choice->is_one_line ? " " : choice->indent,
                      0x401000 + (unsigned)draw(seed, 9), names[sample->frames[i]]);
        if (choice->has_dso)
            buffer_printf(text, "+0x%x (/opt/a (b)/app)", (unsigned)draw(seed, 40));
        if (choice->has_srcline)
            buffer_printf(text, "%s  add.c:%d", choice->newline, (int)draw(seed, 5));
    }
    if (!choice->is_one_line)
        buffer_printf(text, "%s%s", choice->newline,
                      choice->has_registers ? " ABI:2    AX:0x9 " : "");
    buffer_printf(text, "%s", choice->newline);
}

static struct made make(uint64_t seed)
{
    struct layout_choice choice = {draw(&seed, 2),
                                   draw(&seed, 2),
                                   draw(&seed, 2),
                                   !draw(&seed, 4),
                                   !draw(&seed, 4),
                                   !draw(&seed, 6),
                                   draw(&seed, 4) ? "\n" : "\r\n",
                                   draw(&seed, 4) ? "\t" : "        "};
    struct made made = {0};
    for (size_t count = 1 + draw(&seed, 400); count--;) {
        struct made_sample sample = {draw(&seed, COUNT_OF(comms)),
                                     choice.is_one_line ? 1 : 1 + draw(&seed, MOST_DEPTH)};
        for (size_t i = 0; i < sample.depth; i++)
            sample.frames[i] = draw(&seed, 1 + draw(&seed, COUNT_OF(names)));
        print_sample(&made.text, &choice, &sample, &seed);
        ARRAY_PUSH(made.samples, sample);
    }
    return made;
}

static void made_release(struct made *made)
{
    free(made->samples.items);
    buffer_release(&made->text);
}

struct opened {
    struct query query;
    struct profile *profile;
    struct view *view;
};

static void open_view(struct opened *opened, struct span bytes, size_t threads, size_t chunk_bytes)
{
    int fd = memfd_create("profile", 0);
    assert_int_equal(write(fd, bytes.data, bytes.size), bytes.size);
    static char path[64];
    snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    atomic_uint_fast64_t progress = 0;
    struct read_options options = {.needs = NEED_COMMS | NEED_THREADS | NEED_LINES | NEED_INLINED,
                                   .threads = threads,
                                   .chunk_bytes = chunk_bytes,
                                   .progress_bytes = &progress};
    struct error err;
    opened->profile = profile_new(1);
    assert_true(read_inputs(opened->profile, &(string_list){(const char *[]){path}, 1}, 0, &options,
                            &err) &&
                profile_finish(opened->profile, &err));
    assert_int_equal(opened->profile->inputs.items[0].unread_lines.count, 0);
    opened->query.threads = threads;
    opened->query.weight = WEIGHT_SAMPLES;
    assert_non_null(opened->view = view_new(opened->profile, &opened->query, &err));
    close(fd);
}

static void close_view(struct opened *opened)
{
    view_free(opened->view);
    profile_free(opened->profile);
}

static struct buffer exported(layout *export, struct span input, enum grouping grouping,
                              size_t threads, size_t chunk_bytes)
{
    const struct format *format = formats;
    while (format->write != export)
        format++;
    struct opened opened = {{.grouping = grouping, .is_for_saving = export == write_pprof}};
    open_view(&opened, input, threads, chunk_bytes);
    struct buffer bytes = {0};
    struct writer out = {open_memstream(&bytes.data, &bytes.size)};
    struct error err;
    struct report *report =
        report_new(format->make, opened.view, &(struct report_options){0}, NULL, &err);
    document_write(&(struct document){&out, .format = format, .report = report});
    fclose(out.stream);
    buffer_release(&out.text);
    report_free(report);
    close_view(&opened);
    return bytes;
}

static int compare_lines(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* What `sort | uniq -c` makes of the samples. */
static struct buffer expected_folded(const struct made *made)
{
    struct interner counts = {0};
    struct buffer line = {0}, all = {0};
    for (size_t i = 0; i < made->samples.count; i++, line.size = 0) {
        const struct made_sample *sample = &made->samples.items[i];
        buffer_printf(&line, "%s", comms[sample->comm]);
        for (size_t k = 0; k < sample->depth; k++)
            buffer_printf(&line, ";%s", names[sample->frames[k]]);
        bool added;
        struct interned *count = interner_put(&counts, line.data, line.size, &added);
        count->value = added ? 1 : count->value + 1;
    }
    string_list lines = {0};
    for (size_t i = 0; counts.slots && i <= counts.mask; i++, line.size = 0) {
        if (counts.slots[i].key) {
            buffer_printf(&line, "%s %u", counts.slots[i].key, counts.slots[i].value);
            ARRAY_PUSH(lines, arena_copy(&counts.keys, line.data, line.size));
        }
    }
    ARRAY_SORT(lines, compare_lines);
    for (size_t i = 0; i < lines.count; i++)
        buffer_printf(&all, "%s\n", lines.items[i]);
    free(lines.items);
    buffer_release(&line);
    interner_release(&counts);
    return all;
}

/* Releases the second. */
static void assert_same_bytes(const struct buffer *expected, struct buffer got)
{
    assert_int_equal(got.size, expected->size);
    assert_memory_equal(got.data, expected->data, got.size);
    buffer_release(&got);
}

TEST(any_split_into_blocks_gives_the_true_stacks)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct made made = make(seed);
        struct buffer expected = expected_folded(&made);
        uint64_t sizes = seed;
        for (size_t threads = 1; threads <= 4; threads++)
            assert_same_bytes(
                &expected,
                exported(write_folded, buffer_span(&made.text), GROUP_COMM, threads,
                         threads == 1 ? 0 : 1 + draw(&sizes, (uint64_t)1 << 3 * threads)));
        buffer_release(&expected);
        made_release(&made);
    }
}

TEST(saved_and_folded_profiles_read_back_whole)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct made made = make(seed);
        struct buffer expected = expected_folded(&made);
        struct buffer saved = exported(write_pprof, buffer_span(&made.text), GROUP_NONE, 1, 0);
        assert_same_bytes(&saved,
                          exported(write_pprof, buffer_span(&made.text), GROUP_NONE, 3, 200));
        assert_same_bytes(&expected, exported(write_folded, buffer_span(&saved), GROUP_COMM, 1, 0));
        assert_same_bytes(&expected,
                          exported(write_folded, buffer_span(&expected), GROUP_NONE, 3, 100));
        buffer_release(&saved);
        buffer_release(&expected);
        made_release(&made);
    }
}

static uint64_t samples_with(const struct made *made, const char *name)
{
    uint64_t count = 0;
    for (size_t i = 0; i < made->samples.count; i++) {
        bool has = false;
        for (size_t k = 0; k < made->samples.items[i].depth; k++)
            has |= strcmp(names[made->samples.items[i].frames[k]], name) == 0;
        count += has;
    }
    return count;
}

TEST(self_weights_add_up_and_recursion_counts_once)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct made made = make(seed);
        struct opened opened = {.query.collapse_recursion = seed % 2};
        open_view(&opened, buffer_span(&made.text), 2, 300);
        struct arena arena = {0};
        site_list functions = costs_of_functions(opened.view, BY_SELF, &arena);
        uint64_t self = 0;
        for (size_t i = 0; i < functions.count; i++) {
            self += functions.items[i].costs->self;
            if (!opened.query.collapse_recursion)
                assert_int_equal(
                    functions.items[i].costs->total,
                    samples_with(&made, function_name(opened.view, functions.items[i].function)));
        }
        assert_int_equal(self, made.samples.count);
        free(functions.items);
        arena_release(&arena);
        close_view(&opened);
        made_release(&made);
    }
}

/* The node that a stack ends at, or NULL. */
static const struct node *follow(struct call_tree *tree, const struct stack *stack, bool reverse)
{
    struct node *node = tree->root;
    for (uint32_t i = 0, depth = stack->depth; node && i < depth; i++)
        node = call_tree_child(tree, node,
                               stack_function(tree->view, stack, reverse ? i : depth - 1 - i));
    return node;
}

static void assert_node_adds_up(const struct node *node)
{
    uint64_t total = node->costs->self;
    for (const struct node *child = node->first_child; child; child = child->next_sibling) {
        assert_true(!child->next_sibling ||
                    child->costs->total >= child->next_sibling->costs->total);
        total += child->costs->total;
    }
    assert_int_equal(total, node->costs->total);
}

static void assert_is_heavy_part(const struct call_tree *part, const struct call_tree *whole,
                                 double min_percent)
{
    const struct node *kept = part->root;
    for (const struct node *node = whole->root; node; node = node_next(node)) {
        assert_node_adds_up(node);
        if (cost_share(whole->view, node->costs, BY_TOTAL) >= min_percent) {
            assert_true(kept && kept->key.function == node->key.function &&
                        kept->costs->total == node->costs->total && kept->depth == node->depth);
            kept = kept ? node_next(kept) : NULL;
        }
    }
    assert_null(kept);
}

TEST(a_pruned_tree_is_the_heavy_part_of_the_whole_tree_and_expands_to_it)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct made made = make(seed);
        struct opened opened = {0};
        open_view(&opened, buffer_span(&made.text), 2, 300);
        const struct view *view = opened.view;
        bool reverse = seed % 2;
        struct call_tree *whole = call_tree_new(view, reverse),
                         *pruned = call_tree_new(view, reverse);
        call_tree_grow(whole, 0, (struct tree_limits){0});
        call_tree_grow(pruned, 0, (struct tree_limits){2});
        assert_is_heavy_part(pruned, whole, 2);
        for (const struct row *row = view->rows; row < view->rows + view->row_count; row++) {
            const struct node *end = follow(pruned, row_stack(view, row), reverse);
            assert_true(end && end->depth == row_stack(view, row)->depth &&
                        end->costs->self >= row->samples);
        }
        assert_is_heavy_part(pruned, whole, 0);
        call_tree_free(whole);
        call_tree_free(pruned);
        close_view(&opened);
        made_release(&made);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_split_into_blocks_gives_the_true_stacks),
        cmocka_unit_test(saved_and_folded_profiles_read_back_whole),
        cmocka_unit_test(self_weights_add_up_and_recursion_counts_once),
        cmocka_unit_test(a_pruned_tree_is_the_heavy_part_of_the_whole_tree_and_expands_to_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
