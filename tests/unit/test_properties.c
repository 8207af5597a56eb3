/* Seeded random profiles, printed in random layouts, against what is known of them. */
#include <sys/mman.h>
#include <unistd.h>

#include "analyze/tree/call_tree.h"
#include "read/read.h"
#include "write/writers.h"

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

static void print_sample(struct buffer *text, const struct layout_choice *layout,
                         const struct made_sample *sample, uint64_t *seed)
{
    buffer_printf(text, layout->is_one_line ? "%16s " : "%s ", comms[sample->comm]);
    if (layout->has_tid)
        buffer_printf(text, "%5d ", (int)draw(seed, 3) * 20000 + 7);
    if (layout->has_time)
        buffer_printf(text, "%5d.%06d: %10d cpu-clock: ", 812, (int)draw(seed, 1000000), 250000);
    for (size_t i = sample->depth; i-- > 0;) {
        buffer_printf(text, "%s%s%16x %s", layout->is_one_line ? "" : layout->newline,
                      layout->is_one_line ? " " : layout->indent,
                      0x401000 + (unsigned)draw(seed, 9), names[sample->frames[i]]);
        if (layout->has_dso)
            buffer_printf(text, "+0x%x (/opt/a (b)/app)", (unsigned)draw(seed, 40));
        if (layout->has_srcline)
            buffer_printf(text, "%s  add.c:%d", layout->newline, (int)draw(seed, 5));
    }
    if (!layout->is_one_line)
        buffer_printf(text, "%s%s", layout->newline,
                      layout->has_registers ? " ABI:2    AX:0x9 " : "");
    buffer_printf(text, "%s", layout->newline);
}

static struct made make(uint64_t seed)
{
    struct layout_choice layout = {draw(&seed, 2),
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
                                     layout.is_one_line ? 1 : 1 + draw(&seed, MOST_DEPTH)};
        for (size_t i = 0; i < sample.depth; i++)
            sample.frames[i] = draw(&seed, 1 + draw(&seed, COUNT_OF(names)));
        print_sample(&made.text, &layout, &sample, &seed);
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
    struct select_options select;
    struct view view;
    struct selector *selector;
};

static void open_view(struct opened *opened, struct span bytes, size_t threads, size_t chunk_bytes)
{
    int fd = memfd_create("profile", 0);
    assert_int_equal(write(fd, bytes.data, bytes.size), bytes.size);
    static char path[64];
    snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    atomic_uint_fast64_t progress = 0;
    struct read_options options = {.needs = NEED_COMMS | NEED_THREADS | NEED_LINES,
                                   .threads = threads,
                                   .chunk_bytes = chunk_bytes,
                                   .progress_bytes = &progress};
    struct error err;
    opened->view = (struct view){profile_new(), .threads = threads};
    opened->selector = selector_new(&opened->select, &opened->view, &err);
    assert_true(read_inputs(opened->view.profile, &(string_list){(const char *[]){path}, 1},
                            &options, &err));
    assert_int_equal(opened->view.profile->inputs.items[0].unread_lines.count, 0);
    assert_true(
        weighing_settle(opened->view.profile, WEIGHT_SAMPLES, &opened->view.weighing, &err));
    assert_true(selector_run(opened->selector, &err));
    close(fd);
}

static void close_view(struct opened *opened)
{
    selector_free(opened->selector);
    view_release(&opened->view);
    profile_free(opened->view.profile);
}

static struct buffer exported(void (*export)(FILE *, const struct result *), struct span input,
                              enum grouping grouping, size_t threads, size_t chunk_bytes)
{
    struct opened opened = {.select.grouping = grouping};
    struct buffer bytes = {0};
    open_view(&opened, input, threads, chunk_bytes);
    FILE *out = open_memstream(&bytes.data, &bytes.size);
    export(out, &(struct result){&opened.view, &(struct write_options){.reverse = false}});
    fclose(out);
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
        struct opened opened = {.select.collapse_recursion = seed % 2};
        open_view(&opened, buffer_span(&made.text), 2, 300);
        cost_list functions = costs_of_functions(&opened.view, BY_SELF);
        uint64_t self = 0;
        for (size_t i = 0; i < functions.count; i++) {
            self += functions.items[i].self;
            if (!opened.select.collapse_recursion)
                assert_int_equal(functions.items[i].total,
                                 samples_with(&made, functions.items[i].name));
        }
        assert_int_equal(self, made.samples.count);
        free(functions.items);
        close_view(&opened);
        made_release(&made);
    }
}

/* The node that a stack ends at, or NULL. */
static const struct node *follow(const struct call_tree *tree, const struct view *view,
                                 const struct stack *stack, bool reverse)
{
    const struct node *node = &tree->root;
    for (uint32_t i = 0; node && i < stack->depth; i++)
        node = call_tree_child(tree, node,
                               stack_function(view, stack, reverse ? i : stack->depth - 1 - i));
    return node;
}

static void assert_node_adds_up(const struct node *node)
{
    uint64_t total = node->self;
    for (const struct node *child = node->first_child; child; child = child->next_sibling) {
        assert_true(!child->next_sibling || child->total >= child->next_sibling->total);
        total += child->total;
    }
    assert_int_equal(total, node->total);
}

TEST(a_pruned_tree_is_the_heavy_part_of_the_whole_tree)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct made made = make(seed);
        struct opened opened = {0};
        open_view(&opened, buffer_span(&made.text), 2, 300);
        const struct view *view = &opened.view;
        bool reverse = seed % 2;
        struct call_tree *whole = call_tree_build(view, &(struct tree_options){reverse, 0});
        struct call_tree *pruned = call_tree_build(view, &(struct tree_options){reverse, 2});
        const struct node *kept = &pruned->root;
        for (const struct node *node = &whole->root; node; node = node_next(node)) {
            assert_node_adds_up(node);
            if (view_percent(view, node->total) >= 2) {
                assert_true(kept && kept->name == node->name && kept->total == node->total &&
                            kept->depth == node->depth);
                kept = kept ? node_next(kept) : NULL;
            }
        }
        assert_null(kept);
        for (size_t i = 0; i < view->profile->stacks.count; i++) {
            const struct stack *stack = &view->profile->stacks.items[i];
            const struct node *end = follow(whole, view, stack, reverse);
            assert_true(end && end->depth == stack->depth && end->self >= stack->samples);
        }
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
        cmocka_unit_test(a_pruned_tree_is_the_heavy_part_of_the_whole_tree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
