/* The reports that are trees: `tree`, with or without a baseline, and `hotpath`. */
#include "analyze/tree/call_tree.h"
#include "write/text/cost_table.h"
#include "write/writers.h"

#define TREE_MIN_PERCENT 0.5
#define HOTPATH_MIN_PERCENT 5
#define HOT_SELF_PERCENT 10
#define NOTABLE_CHANGE_PERCENT 0.5
#define SITE_COLUMNS 20

const char *const tree_columns[] = {"depth",
                                    "name",
                                    "total",
                                    "self",
                                    "total_percent",
                                    "self_percent",
                                    "total_seconds",
                                    "self_seconds",
                                    "before",
                                    "before_percent",
                                    "after_percent",
                                    "change_percent",
                                    NULL};
const char *const hotpath_columns[] = {
    "depth",         "name",         "total", "self", "total_percent", "self_percent",
    "total_seconds", "self_seconds", "file",  "line", "source",        NULL};

static struct call_tree *build(const struct result *result, bool is_hotpath, bool with_bodies)
{
    const struct write_options *options = result->options;
    struct tree_options tree = {
        .reverse = options->reverse,
        .min_percent =
            percent_or(options->min_percent, is_hotpath ? HOTPATH_MIN_PERCENT : TREE_MIN_PERCENT),
        .max_depth = options->max_depth,
        .with_bodies = with_bodies && !options->reverse,
        .with_lines = is_hotpath && view_has_lines(result->view),
    };
    return call_tree_build(result->view, &tree);
}

static const struct frame *hot_line(const struct view *view, const struct node *node,
                                    bool has_lines)
{
    const struct frame *frame = &view->profile->frames.items[node->hot_frame];
    return has_lines && frame->file ? frame : NULL;
}

static void write_change(struct text *text, const struct view *view, const struct node *node)
{
    double before = view_baseline_percent(view, node->baseline_total);
    double after = view_percent(view, node->total), change = after - before;
    text_printf(text, STYLE_PLAIN, "%5.1f%% %5.1f%% ", before, after);
    text_printf(text,
                change >= NOTABLE_CHANGE_PERCENT    ? STYLE_RED
                : change <= -NOTABLE_CHANGE_PERCENT ? STYLE_GREEN
                                                    : STYLE_DIM,
                "%+6.1f%%  ", change);
}

void tree_text(FILE *out, const struct result *result)
{
    const struct view *view = result->view;
    struct call_tree *tree = build(result, false, true);
    struct text text = text_on(out, result);
    struct buffer dashes = {0};
    text_symbol_heading(&text, view);
    if (view->baseline_inputs) {
        text_printf(&text, STYLE_BOLD,
                    "before  after  change  (a mean run, in percent of the baseline)");
        text_newline(&text);
    }
    size_t rows = rows_to_write(result, SIZE_MAX, SIZE_MAX);
    for (const struct node *node = node_next(&tree->root); node && rows--; node = node_next(node)) {
        double percent = view_percent(view, node->total);
        while (dashes.size < 2 * (size_t)node->depth)
            buffer_append(&dashes, span_of("- "));
        if (view->baseline_inputs)
            write_change(&text, view, node);
        text_printf(&text, STYLE_DIM, "%.*s", 2 * (int)(node->depth - 1), dashes.data);
        if (!view->baseline_inputs)
            text_printf(&text, style_of_percent(percent), "%.1f%% ", percent);
        text_name(&text, style_of_function(view, (function_id)node->key.function), node->name, 0);
        text_newline(&text);
    }
    buffer_release(&dashes);
    text_end(&text);
    call_tree_free(tree);
}

static bool forks(const struct node *parent)
{
    return parent->first_child->next_sibling != NULL;
}

void hotpath_text(FILE *out, const struct result *result)
{
    const struct view *view = result->view;
    struct call_tree *tree = build(result, true, false);
    struct text text = text_on(out, result);
    struct source_files sources = {result->options->source_dir};
    ARRAY(int) indents = {0}; /* by depth */
    ARRAY_PUSH(indents, 0);
    bool has_lines = view_has_lines(view);
    text_symbol_heading(&text, view);
    text_cost_heading(&text, view, "function");

    size_t rows = rows_to_write(result, SIZE_MAX, SIZE_MAX);
    for (const struct node *node = node_next(&tree->root); node && rows--; node = node_next(node)) {
        bool is_fork = forks(node->key.parent);
        indents.count = node->depth;
        int indent = indents.items[node->depth - 1];
        ARRAY_PUSH(indents, indent + (is_fork ? 2 : 0));

        /* Among callers, a stack that ends is no time spent there. */
        uint64_t self = !result->options->reverse ? node->self : node->depth == 1 ? node->total : 0;
        const struct frame *site = hot_line(view, node, has_lines);
        enum style style = percent_of(self, view->shown.weight) > HOT_SELF_PERCENT ? STYLE_RED
                           : self                                                  ? STYLE_PLAIN
                                                                                   : STYLE_DIM;
        text_cost(&text, view, &(struct cost){.self = self, .total = node->total},
                  view->shown.weight);
        text_printf(&text, STYLE_DIM, "%*s%s ", indent, "", is_fork ? "\\" : "|");
        text_name(&text, style, node->name, site ? SITE_COLUMNS : 0);
        if (site) {
            text_printf(&text, STYLE_PLAIN, "  ");
            text_site(&text, &sources, site->file, site->line);
        }
        text_newline(&text);
    }
    free(indents.items);
    source_files_release(&sources);
    text_end(&text);
    call_tree_free(tree);
}

static void write_node(struct data *data, const struct view *view, const struct node *node)
{
    data_text(data, "name", node->name);
    data_weight(data, "total", node->total, view->shown.weight);
    data_weight(data, "self", node->self, view->shown.weight);
    if (view->baseline_inputs) {
        double before = view_baseline_percent(view, node->baseline_total);
        double after = view_percent(view, node->total);
        data_count(data, "before", node->baseline_total);
        data_real(data, "before_percent", before, 4);
        data_real(data, "after_percent", after, 4);
        data_real(data, "change_percent", after - before, 4);
    }
}

static void write_nodes(struct data *data, const struct result *result, bool is_hotpath)
{
    const struct view *view = result->view;
    struct call_tree *tree = build(result, is_hotpath, false);
    struct source_files sources = {result->options->source_dir};
    bool has_lines = is_hotpath && view_has_lines(view);
    size_t rows = rows_to_write(result, SIZE_MAX, SIZE_MAX), open_rows = 0;
    data_begin_list(data, "children");
    for (const struct node *node = node_next(&tree->root);; node = node_next(node)) {
        node = rows-- ? node : NULL;
        for (; open_rows >= (node ? node->depth : 1); open_rows--) {
            data_end_list(data);
            data_end_row(data);
        }
        if (!node)
            break;
        data_begin_row(data);
        write_node(data, view, node);
        const struct frame *site = hot_line(view, node, has_lines);
        if (site) {
            data_text(data, "file", site->file);
            data_count(data, "line", site->line);
            data_text(data, "source", source_line(&sources, site->file, site->line));
        }
        data_begin_list(data, "children");
        open_rows++;
    }
    data_end_list(data);
    source_files_release(&sources);
    call_tree_free(tree);
}

void tree_data(struct data *data, const struct result *result)
{
    write_nodes(data, result, false);
}

void hotpath_data(struct data *data, const struct result *result)
{
    write_nodes(data, result, true);
}
