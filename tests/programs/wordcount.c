/* A program with one hot line: its hash is so poor that looking up a word walks a long chain. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BUCKETS 4096

struct entry {
    struct entry *next;
    unsigned long word, count;
};

static struct entry *buckets[BUCKETS];

static inline unsigned long hash(unsigned long word)
{
    return (word & 0xff) % BUCKETS;
}

static inline struct entry *find(unsigned long word)
{
    struct entry *entry = buckets[hash(word)];
    while (entry && entry->word != word)
        entry = entry->next;
    return entry;
}

__attribute__((noinline)) static void count_word(unsigned long word)
{
    struct entry *entry = find(word);
    if (!entry) {
        entry = malloc(sizeof *entry);
        *entry = (struct entry){buckets[hash(word)], word, 0};
        buckets[hash(word)] = entry;
    }
    entry->count++;
}

__attribute__((noinline)) static unsigned long read_word(void)
{
    static unsigned long state = 1;
    unsigned long word = 0;
    for (int letter = 0; letter < 3; letter++) {
        state = state * 6364136223846793005UL + 1442695040888963407UL;
        word = word << 8 | ('a' + (state >> 33) % 12);
    }
    return word;
}

int main(int argc, char **argv)
{
    for (long words = argc > 1 ? strtol(argv[1], NULL, 10) : 5000000; words > 0; words--)
        count_word(read_word());
    printf("%lu\n", buckets['a'] ? buckets['a']->count : 0);
    return 0;
}
