/* A threaded workload for measuring the gate: orders CHECKSUM_ROUNDS SORTS
 * More rounds plant a regression in checksum(); fewer sorts make the program merely faster.
 * The workers contend for one lock and for the allocator. */
#include <ctype.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WORKERS = 4, BATCHES = 15000, ORDERS = 300, LINE_BYTES = 64, BUCKETS = 4096, SUMMED = 250 };

struct order {
    char *line;
    long cents;
};

static long rounds, sorts;
static atomic_int next_batch;
static atomic_uint total;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static char *latest[BUCKETS];

static struct order make_order(unsigned *seed)
{
    struct order order = {malloc(LINE_BYTES)};
    if (!order.line)
        abort();
    snprintf(order.line, LINE_BYTES, "user%d@example.org %.2f", rand_r(seed) % 500,
             rand_r(seed) % 9999 / 100.0);
    order.cents = (long)(strtod(strchr(order.line, ' '), NULL) * 100);
    return order;
}

static int compare_orders(const void *left, const void *right)
{
    const struct order *a = left, *b = right;
    return (a->cents > b->cents) - (a->cents < b->cents);
}

static void sort_copy(const struct order *orders)
{
    struct order copy[ORDERS];
    memcpy(copy, orders, sizeof copy);
    qsort(copy, ORDERS, sizeof *copy, compare_orders);
}

static unsigned bucket_of(const char *line)
{
    unsigned hash = 0;
    for (; *line; line++)
        hash = hash * 31 + (unsigned)toupper(*line);
    return hash % BUCKETS;
}

static void publish(char *line)
{
    pthread_mutex_lock(&lock);
    char **slot = &latest[bucket_of(line)];
    free(*slot);
    *slot = line;
    pthread_mutex_unlock(&lock);
}

static unsigned checksum(const struct order *orders)
{
    unsigned sum = 0;
    for (long round = 0; round < rounds; round++)
        for (int i = 0; i < SUMMED; i++)
            sum = (sum ^ (unsigned)orders[i].cents) * 16777619;
    return sum;
}

static void *work(void *unused)
{
    for (unsigned seed; (seed = (unsigned)next_batch++) < BATCHES;) {
        struct order orders[ORDERS];
        for (int i = 0; i < ORDERS; i++)
            orders[i] = make_order(&seed);
        for (long i = 0; i < sorts; i++)
            sort_copy(orders);
        total += checksum(orders);
        for (int i = 0; i < ORDERS; i++)
            publish(orders[i].line);
    }
    return unused;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    rounds = strtol(argv[1], NULL, 10);
    sorts = strtol(argv[2], NULL, 10);
    pthread_t workers[WORKERS];
    for (int i = 0; i < WORKERS; i++)
        pthread_create(&workers[i], NULL, work, NULL);
    for (int i = 0; i < WORKERS; i++)
        pthread_join(workers[i], NULL);
    printf("%u\n", total);
    return 0;
}
