/* The `folded` format: each distinct stack and its weight, in bytewise order. */
#include "analyze/distinct_stacks.h"
#include "write/escape.h"
#include "write/export/folded_names.h"
#include "write/writers.h"

#define FLUSH_BYTES ((size_t)128 << 10)

/* Lines sort as their tokens do: token 2f is "name;" and token 2f+1 ends a stack, "name 1". */
static int compare_tokens(const void *left, const void *right, void *context)
{
    const struct folded_names *folded = context;
    uint32_t tokens[] = {*(const uint32_t *)left, *(const uint32_t *)right};
    struct span a = folded->names.items[tokens[0] / 2], b = folded->names.items[tokens[1] / 2];
    size_t shared = MIN(a.size, b.size) - 1;
    int order = memcmp(a.data, b.data, shared);
    for (size_t at = shared; !order && at < shared + 3; at++) {
        int bytes[2];
        for (size_t i = 0; i < 2; i++) {
            struct span name = i ? b : a;
            const char *ending = tokens[i] % 2 ? " 1\0" : ";\0\0";
            bytes[i] =
                (unsigned char)(at + 1 < name.size ? name.data[at] : ending[at + 1 - name.size]);
        }
        order = bytes[0] - bytes[1];
    }
    return order ? order : COMPARE(a.size, b.size);
}

static stack_list sorted_stacks(const struct result *result, struct folded_names *folded)
{
    const struct view *view = result->view;
    uint32_t *tokens = rank_items(2 * folded->names.count, compare_tokens, folded);
    uint32_t *inner = NEW(uint32_t, view->function_of.count),
             *last = NEW(uint32_t, view->function_of.count);
    for (size_t frame = 0; frame < view->function_of.count; frame++) {
        inner[frame] = tokens[2 * (size_t)view->function_of.items[frame]];
        last[frame] = tokens[2 * (size_t)view->function_of.items[frame] + 1];
    }
    stack_list stacks =
        distinct_stacks(view, &(struct stack_ranks){inner, last, NULL, result->options->reverse});
    free(tokens);
    free(inner);
    free(last);
    return stacks;
}

void write_folded(FILE *out, const struct result *result)
{
    /* The format has no unit and is read back as samples, so it holds those where it can. */
    const struct weighing *weighing = &result->view->weighing;
    bool by_period =
        weighing->by_period && (weighing->periods_vary || result->options->weight == WEIGHT_PERIOD);

    struct folded_names folded = {0};
    folded_names_update(&folded, result);
    stack_list stacks = sorted_stacks(result, &folded);
    struct buffer lines = {0};
    for (size_t i = 0; i < stacks.count && !ferror(out); i++) {
        append_folded_stack(&lines, &folded, result, &stacks.items[i]);
        buffer_append(&lines, span_of(" "));
        append_number(&lines, by_period ? stacks.items[i].period : stacks.items[i].samples);
        buffer_append(&lines, span_of("\n"));
        if (lines.size >= FLUSH_BYTES || i + 1 == stacks.count) {
            fwrite(lines.data, 1, lines.size, out);
            lines.size = 0;
        }
    }
    buffer_release(&lines);
    free(stacks.items);
    folded_names_release(&folded);
}
