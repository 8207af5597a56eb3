/* A mutually recursive parser: makes up arithmetic, builds its syntax tree and evaluates that. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define KEPT __attribute__((noinline))

struct node {
    char *token;
    struct node *left, *right;
};

static const char *input;
static unsigned seed = 1;

static unsigned roll(unsigned sides)
{
    seed = seed * 1103515245 + 12345;
    return (seed >> 16) % sides;
}

// NOLINTBEGIN(misc-no-recursion): recursion is what this program is for.
KEPT static char *make_up(char *out, int depth)
{
    if (depth == 0 || roll(8) == 0)
        return out + sprintf(out, "%u", 1 + roll(999));
    *out++ = '(';
    out = make_up(out, depth - 1);
    *out++ = "+-*"[roll(3)];
    out = make_up(out, depth - 1);
    *out++ = ')';
    return out;
}

KEPT static char *next_token(void)
{
    size_t size = strspn(input, "0123456789");
    size += size == 0;
    char *token = malloc(size + 1);
    memcpy(token, input, size);
    token[size] = '\0';
    input += size;
    return token;
}

KEPT static struct node *new_node(char *token, struct node *left, struct node *right)
{
    struct node *node = malloc(sizeof *node);
    *node = (struct node){token, left, right};
    return node;
}

static struct node *parse_sum(void);

KEPT static struct node *parse_atom(void)
{
    char *token = next_token();
    if (*token != '(')
        return new_node(token, NULL, NULL);
    free(token);
    struct node *inner = parse_sum();
    free(next_token());
    return inner;
}

KEPT static struct node *parse_product(void)
{
    struct node *node = parse_atom();
    while (*input == '*') {
        char *token = next_token();
        node = new_node(token, node, parse_atom());
    }
    return node;
}

KEPT static struct node *parse_sum(void)
{
    struct node *node = parse_product();
    while (*input == '+' || *input == '-') {
        char *token = next_token();
        node = new_node(token, node, parse_product());
    }
    return node;
}

/* Frees the tree too. */
KEPT static unsigned long evaluate(struct node *node)
{
    unsigned long value = strtoul(node->token, NULL, 10);
    if (node->left) {
        unsigned long left = evaluate(node->left), right = evaluate(node->right);
        value = *node->token == '+'   ? left + right
                : *node->token == '-' ? left - right
                                      : left * right;
    }
    free(node->token);
    free(node);
    return value;
}
// NOLINTEND(misc-no-recursion)

int main(int argc, char **argv)
{
    static char text[4096];
    unsigned long sum = 0;
    for (long rounds = argc > 1 ? strtol(argv[1], NULL, 10) : 400000; rounds > 0; rounds--) {
        if (rounds % 16 == 0 || !*text)
            *make_up(text, 5) = '\0';
        input = text;
        sum += evaluate(parse_sum());
    }
    printf("%lu\n", sum);
    return 0;
}
