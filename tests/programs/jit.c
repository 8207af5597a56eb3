/* Runs code in anonymous memory, and names it in /tmp/perf-PID.map as a JIT compiler does.
 * The code keeps a frame pointer and calls its argument. Prints the path of the map. */
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "burn.h"

#ifdef __aarch64__
/* stp x29, x30, [sp, #-16]!; mov x29, sp; blr x0; ldp x29, x30, [sp], #16; ret */
static const uint32_t code[] = {0xa9bf7bfd, 0x910003fd, 0xd63f0000, 0xa8c17bfd, 0xd65f03c0};
#else
/* push %rbp; mov %rsp, %rbp; call *%rdi; pop %rbp; ret */
static const uint8_t code[] = {0x55, 0x48, 0x89, 0xe5, 0xff, 0xd7, 0x5d, 0xc3};
#endif

BURNER(in_runtime)

int main(void)
{
    char *memory = mmap(NULL, sizeof code, PROT_READ | PROT_WRITE | PROT_EXEC,
                        MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    char path[64];
    snprintf(path, sizeof path, "/tmp/perf-%d.map", getpid());
    FILE *map = memory == MAP_FAILED ? NULL : fopen(path, "w");
    if (!map)
        return 1;
    memcpy(memory, code, sizeof code);
    __builtin___clear_cache(memory, memory + sizeof code);
    fprintf(map, "%lx %zx JS:*weave loom.js:3\n", (unsigned long)memory, sizeof code);
    fclose(map);
    puts(path);

    ((void (*)(void (*)(void)))memory)(in_runtime);
    return 0;
}
