#include "analyze/moved_lines.h"

#include <math.h>

#define TRIED_LINES 8 /* the heaviest of each side, which give the distances to try */

struct sided_line {
    struct site site;
    double share;
};

/* One side's lines, by function, file and line. */
struct side_lines {
    size_t column;
    ARRAY(struct sided_line) lines;
};

/* Those of one function in one file. */
struct stretch {
    const struct sided_line *first, *end;
};

static int compare_homes(const struct site *a, const struct site *b)
{
    return a->function != b->function
               ? COMPARE(a->function, b->function)
               : strcmp(span_basename(span_of(a->file)).data, span_basename(span_of(b->file)).data);
}

static int compare_lines(const void *left, const void *right)
{
    const struct site *a = &((const struct sided_line *)left)->site,
                      *b = &((const struct sided_line *)right)->site;
    int order = compare_homes(a, b);
    order = order ? order : COMPARE(a->line, b->line);
    return order ? order : compare_strings(a->file, b->file);
}

static struct side_lines side_lines_of(const struct view *view, const site_list *lines,
                                       const struct column *column)
{
    struct side_lines side = {column_index(view, column)};
    for (const struct site *site = lines->items; site < lines->items + lines->count; site++)
        if (site->file && site->costs[side.column].total)
            ARRAY_PUSH(
                side.lines,
                (struct sided_line){*site, column_percent(column, site->costs[side.column].total)});
    ARRAY_SORT(side.lines, compare_lines);
    return side;
}

static struct stretch stretch_at(const struct sided_line *next, const struct side_lines *side,
                                 const struct site *home)
{
    const struct sided_line *end = side->lines.items + side->lines.count;
    while (next < end && compare_homes(&next->site, home) < 0)
        next++;
    struct stretch stretch = {next, next};
    while (stretch.end < end && compare_homes(&stretch.end->site, home) == 0)
        stretch.end++;
    return stretch;
}

/* Steps *next up to the line, and says whether it is there. */
static bool reaches(const struct sided_line **next, struct stretch after, int64_t line)
{
    while (*next < after.end && (*next)->site.line < line)
        ++*next;
    return *next < after.end && (*next)->site.line == line;
}

/* By roots, so that the pattern of the lines counts for more than the weight of one. */
static double cover(struct stretch before, struct stretch after, int64_t distance)
{
    double covered = 0;
    const struct sided_line *next = after.first;
    for (const struct sided_line *line = before.first; line < before.end; line++)
        if (reaches(&next, after, line->site.line + distance))
            covered += sqrt(fmin(line->share, next->share));
    return covered;
}

static size_t heaviest_lines(struct stretch stretch, const struct sided_line **heaviest)
{
    size_t count = 0;
    for (const struct sided_line *line = stretch.first; line < stretch.end; line++) {
        size_t at = count;
        for (count = MIN(count + 1, TRIED_LINES); at && heaviest[at - 1]->share < line->share; at--)
            if (at < TRIED_LINES)
                heaviest[at] = heaviest[at - 1];
        if (at < TRIED_LINES)
            heaviest[at] = line;
    }
    return count;
}

/* A function is taken to have moved only if that covers half as much again. */
static int64_t distance_moved(struct stretch before, struct stretch after)
{
    const struct sided_line *from[TRIED_LINES], *to[TRIED_LINES];
    size_t from_count = heaviest_lines(before, from), to_count = heaviest_lines(after, to);
    int64_t best = 0;
    double most = 1.5 * cover(before, after, 0);
    for (size_t i = 0; i < from_count * to_count; i++) {
        int64_t distance = (int64_t)to[i % to_count]->site.line - from[i / to_count]->site.line;
        double covered = cover(before, after, distance);
        best = covered > most ? distance : best;
        most = fmax(covered, most);
    }
    return best;
}

static void move_costs(struct stretch before, struct stretch after, const struct view *view,
                       site_list *lines, struct arena *arena)
{
    size_t column = column_index(view, first_column(view)->baseline);
    int64_t distance = distance_moved(before, after);
    const struct sided_line *next = after.first;
    for (const struct sided_line *line = before.first; line < before.end; line++) {
        struct site site = line->site;
        site.line = (uint32_t)MAX(site.line + distance, 1);
        site.file = after.first < after.end ? after.first->site.file : site.file;
        if (reaches(&next, after, site.line)) {
            site = next->site;
        } else {
            site.costs = arena_zeroed(arena, view->columns.count * sizeof *site.costs);
            ARRAY_PUSH(*lines, site);
        }
        site.costs[column].self += line->site.costs[column].self;
        site.costs[column].total += line->site.costs[column].total;
    }
}

void match_moved_lines(const struct view *view, site_list *lines, struct arena *arena)
{
    struct side_lines before = side_lines_of(view, lines, first_column(view)->baseline);
    struct side_lines after = side_lines_of(view, lines, first_column(view));
    size_t kept = 0;
    for (size_t i = 0; i < lines->count; i++)
        if (!lines->items[i].file)
            lines->items[kept++] = lines->items[i];
    lines->count = kept;
    for (struct sided_line *line = after.lines.items; line < after.lines.items + after.lines.count;
         line++) {
        struct cost own = line->site.costs[after.column];
        line->site.costs = arena_zeroed(arena, view->columns.count * sizeof own);
        line->site.costs[after.column] = own;
        ARRAY_PUSH(*lines, line->site);
    }

    struct stretch was = {.end = before.lines.items}, is = {.end = after.lines.items};
    while (was.end < before.lines.items + before.lines.count) {
        was = stretch_at(was.end, &before, &was.end->site);
        is = stretch_at(is.end, &after, &was.first->site);
        move_costs(was, is, view, lines, arena);
    }
    free(before.lines.items);
    free(after.lines.items);
}
