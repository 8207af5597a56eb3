/* The reports that are trees: `tree` and `hotpath`. */
#include "analyze/tree/call_tree.h"
#include "report/report.h"

#define TREE_MIN_PERCENT 0.5
#define HOTPATH_MIN_PERCENT 5
#define BODY_NAME "<body>"

static struct call_tree *grow(const struct report *report, double min_percent)
{
    struct call_tree *tree = call_tree_new(report->view, report->view->query->reverse);
    call_tree_grow(tree, 0, (struct tree_limits){min_percent, report->options->max_depth});
    return tree;
}

static struct cost *copy_costs(struct report *report, const struct node *node)
{
    size_t bytes = report->view->columns.count * sizeof(struct cost);
    return memcpy(arena_alloc(&report->arena, bytes), node->costs, bytes);
}

static struct entry entry_of_node(const struct report *report, const struct node *node,
                                  struct cost *costs)
{
    struct entry entry = entry_of_site(
        report->view, &(struct site){(function_id)node->key.function, .costs = costs});
    entry.depth = node->depth - 1;
    return entry;
}

/* A node's own time stands among its children. Its number says that it is yet to be listed. */
static void add_body(struct report *report, struct section *section, struct node *node)
{
    struct cost *costs = copy_costs(report, node);
    for (size_t i = 0; i < report->view->columns.count; i++)
        costs[i].total = costs[i].self;
    ARRAY_PUSH(section->entries,
               (struct entry){BODY_NAME, ENTRY_BODY | FRAME_UNKNOWN, node->depth, costs});
    node->number = 0;
}

static bool body_precedes(const struct view *view, const struct node *child)
{
    const struct cost *own = child->key.parent->costs;
    int order = COMPARE(cost_share(view, own, BY_SELF), cost_share(view, child->costs, BY_TOTAL));
    order = order ? order : COMPARE(own[0].self, child->costs[0].total);
    return order ? order > 0
                 : strcmp(BODY_NAME, function_name(view, (function_id)child->key.function)) < 0;
}

bool make_tree(struct report *report, struct error *err)
{
    (void)err;
    const struct view *view = report->view;
    double min_percent = percent_or(report->options->min_percent, TREE_MIN_PERCENT);
    struct call_tree *tree = grow(report, min_percent);
    struct section *section =
        report_add_section(report, "children", NULL, SHOWS_SELF | SHOWS_TOTAL | SHOWS_TREE);
    for (struct node *node = node_next(tree->root), *next; node; node = next) {
        if (node->key.parent->number && body_precedes(view, node))
            add_body(report, section, node->key.parent);
        ARRAY_PUSH(section->entries, entry_of_node(report, node, copy_costs(report, node)));
        double own = cost_share(view, node->costs, BY_SELF);
        node->number = node->first_child && !view->query->reverse && own > 0 && own >= min_percent;

        next = node_next(node);
        for (struct node *above = node; above && (!next || above != next->key.parent);
             above = above->key.parent)
            if (above->number)
                add_body(report, section, above);
    }
    call_tree_free(tree);
    return true;
}

/* Among callers, a stack that ends is no time spent there: only a root has any of its own. */
static void set_true_self(struct report *report, struct section *section)
{
    const struct view *view = report->view;
    site_list functions = costs_of_functions(view, BY_SELF, &report->arena);
    const struct cost **of_function = NEW(const struct cost *, view->functions.count);
    for (size_t i = 0; i < functions.count; i++)
        of_function[functions.items[i].function] = functions.items[i].costs;
    for (size_t i = 0; i < section->entries.count; i++) {
        struct entry *entry = &section->entries.items[i];
        for (size_t k = 0; k < view->columns.count; k++)
            ((struct cost *)entry->costs)[k].self =
                entry->depth ? 0 : of_function[entry->function][k].self;
    }
    free((void *)of_function);
    free(functions.items);
}

bool make_hotpath(struct report *report, struct error *err)
{
    (void)err;
    const struct view *view = report->view;
    struct call_tree *tree =
        grow(report, percent_or(report->options->min_percent, HOTPATH_MIN_PERCENT));
    struct section *section =
        report_add_section(report, "children", "function", SHOWS_SELF | SHOWS_TOTAL | SHOWS_TREE);
    frame_id *line_of = view_has_lines(view) ? frames_alike(view, true) : NULL;
    for (const struct node *node = node_next(tree->root); node; node = node_next(node)) {
        struct entry entry = entry_of_node(report, node, copy_costs(report, node));
        entry.flags |= node->key.parent->first_child->next_sibling ? ENTRY_FORK : 0;
        if (line_of) {
            const struct frame *site =
                view_frame(view, call_tree_hottest_frame(tree, node, line_of));
            entry.file = site->file;
            entry.line = site->line;
        }
        ARRAY_PUSH(section->entries, entry);
    }
    if (view->query->reverse)
        set_true_self(report, section);
    free(line_of);
    call_tree_free(tree);
    return true;
}
