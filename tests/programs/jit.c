/* Runs code in anonymous memory, and names it in /tmp/perf-PID.map as a JIT compiler does.
 * The code keeps a frame pointer and calls its argument. Prints the path of the map. */
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "burn.h"
#include "caller.h"

BURNER(in_runtime)

int main(void)
{
    char *memory = mmap(NULL, sizeof caller_code, PROT_READ | PROT_WRITE | PROT_EXEC,
                        MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    char path[64];
    snprintf(path, sizeof path, "/tmp/perf-%d.map", getpid());
    FILE *map = memory == MAP_FAILED ? NULL : fopen(path, "w");
    if (!map)
        return 1;
    memcpy(memory, caller_code, sizeof caller_code);
    __builtin___clear_cache(memory, memory + sizeof caller_code);
    fprintf(map, "%lx %zx JS:*weave loom.js:3\n", (unsigned long)memory, sizeof caller_code);
    fclose(map);
    puts(path);

    ((void (*)(void (*)(void)))memory)(in_runtime);
    return 0;
}
