/* Behaves as a JIT compiler, one step for each argument:
 *   anonymous, memfd  takes that kind of memory for code     map, dump  names the code there
 *   load:SLOT:NAME    puts a function in a slot              move:SLOT  moves the latest one
 *   early:SLOT        calls in_early through a slot          late:SLOT  calls in_late
 *   protect           changes the memory's protection        fork       goes on in a child
 *   cut               ends the dump inside a record          wait       says so, and reads its
 * input The map is /tmp/perf-PID.map, which it prints, and the dump ./jit-PID.dump. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "burn.h"
#include "caller.h"

#define MEMORY_BYTES 4096
#define SLOT_BYTES 64
#define ALL_ACCESS (PROT_READ | PROT_WRITE | PROT_EXEC)

BURNER(in_early)
BURNER(in_late)

static char *memory, *latest;
static FILE *map, *dump;
static uint64_t load_count;

static void log_record(uint32_t type, const uint64_t *words, size_t count, const char *name)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    uint64_t time_ns = (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
    size_t tail = name ? strlen(name) + 1 + sizeof caller_code : 0;
    uint32_t head[] = {type, (uint32_t)(24 + 8 * count + tail)}, ids[] = {getpid(), getpid()};
    fwrite(head, sizeof head, 1, dump);
    fwrite(&time_ns, sizeof time_ns, 1, dump);
    fwrite(ids, sizeof ids, 1, dump);
    fwrite(words, sizeof *words, count, dump);
    if (name) {
        fwrite(name, strlen(name) + 1, 1, dump);
        fwrite(caller_code, sizeof caller_code, 1, dump);
    }
}

static void open_dump(void)
{
    char path[64];
    snprintf(path, sizeof path, "jit-%d.dump", getpid());
    dump = fopen(path, "w+");
    const uint32_t header[10] = {0x4a695444, 1, sizeof header, 0, 0, getpid()};
    if (!dump || !fwrite(header, sizeof header, 1, dump) ||
        mmap(NULL, MEMORY_BYTES, PROT_READ | PROT_EXEC, MAP_PRIVATE, fileno(dump), 0) == MAP_FAILED)
        abort();
}

static void open_map(void)
{
    char path[64];
    snprintf(path, sizeof path, "/tmp/perf-%d.map", getpid());
    map = fopen(path, "w");
    puts(path);
}

static void take_memory(int fd)
{
    if (fd >= 0 && ftruncate(fd, MEMORY_BYTES) != 0)
        abort();
    memory = mmap(NULL, MEMORY_BYTES, ALL_ACCESS, fd < 0 ? MAP_PRIVATE | MAP_ANONYMOUS : MAP_SHARED,
                  fd, 0);
}

/* Without a name, the code is the latest function, moved. */
static void place(char *slot, const char *name)
{
    uint64_t to = (uintptr_t)slot, from = (uintptr_t)latest, size = sizeof caller_code;
    latest = memcpy(slot, caller_code, size);
    __builtin___clear_cache(slot, slot + size);
    if (map && name)
        fprintf(map, "%lx %zx %s\n", (unsigned long)to, sizeof caller_code, name);
    if (dump && name)
        log_record(0, (uint64_t[]){to, to, size, ++load_count}, 4, name);
    else if (dump)
        log_record(1, (uint64_t[]){to, from, to, size, load_count}, 5, NULL);
}

static int is(const char *step, const char *word)
{
    return strncmp(step, word, strlen(word)) == 0;
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++, fflush(NULL)) {
        const char *step = argv[i], *colon = strchr(step, ':');
        char *slot = colon ? memory + SLOT_BYTES * (colon[1] - '0') : NULL;
        if (is(step, "anonymous") || is(step, "memfd")) {
            take_memory(is(step, "memfd") ? memfd_create("code", 0) : -1);
        } else if (is(step, "map")) {
            open_map();
        } else if (is(step, "dump")) {
            open_dump();
        } else if (slot && (is(step, "load") || is(step, "move"))) {
            place(slot, is(step, "load") ? colon + 3 : NULL);
        } else if (slot) {
            ((void (*)(void (*)(void)))slot)(is(step, "early") ? in_early : in_late);
        } else if (is(step, "protect")) {
            mprotect(memory, MEMORY_BYTES, PROT_READ | PROT_EXEC);
            mprotect(memory, MEMORY_BYTES, ALL_ACCESS);
        } else if (is(step, "cut")) {
            fputs("cut", dump);
            dump = NULL;
        } else if (is(step, "wait")) {
            puts("waiting");
            fflush(stdout);
            getchar();
        } else if (is(step, "fork") && fork()) {
            return wait(NULL) < 0;
        }
    }
    return 0;
}
