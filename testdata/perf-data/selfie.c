/* Writes a recording of one DWARF sample of itself, for a processor that can only be emulated.
 * It needs no library. README.md has the commands. */
#include <linux/perf_event.h>

#define STACK_BYTES 512
#define REGISTERS 33
#define BASE 0x400000

typedef unsigned long word;

static struct {
    word magic, size;
    struct perf_event_header attr_header;
    struct perf_event_attr attr;
    struct perf_event_header feature_header;
    word feature;
    unsigned name_size;
    char machine[12];
    struct perf_event_header mmap_header;
    word ids, start, length, offset;
    char path[16];
    struct perf_event_header sample_header;
    word sample_ids, abi, registers[REGISTERS], stack_size, stack[STACK_BYTES / 8], stack_used;
} out = {
    0x32454c4946524550,
    16,
    {64, 0, 8 + sizeof out.attr},
    {.type = PERF_TYPE_SOFTWARE,
     .size = sizeof out.attr,
     .sample_period = 1,
     .sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER,
     .sample_regs_user = (1UL << REGISTERS) - 1,
     .sample_stack_user = STACK_BYTES},
    {80, 0, 32},
    6,
    12,
    "aarch64",
    {PERF_RECORD_MMAP, PERF_RECORD_MISC_USER, 56},
    0x100000001,
    BASE,
    0x10000,
    0,
    "/selfie",
    {PERF_RECORD_SAMPLE, PERF_RECORD_MISC_USER, 8 * (5 + REGISTERS) + STACK_BYTES},
    0x100000001,
    PERF_SAMPLE_REGS_ABI_64,
    {0},
    STACK_BYTES,
    {0},
    STACK_BYTES,
};

static inline __attribute__((always_inline)) void snapshot(void)
{
    word *r = out.registers;
    __asm__ volatile("1: adr %0, 1b; mov %1, sp; mov %2, x30; mov %3, x29"
                     : "=&r"(r[32]), "=&r"(r[31]), "=&r"(r[30]), "=&r"(r[29]));
    for (int i = 0; i < STACK_BYTES / 8; i++)
        out.stack[i] = ((volatile word *)r[31])[i];
}

__attribute__((noipa)) static void leaf(void)
{
    snapshot();
}

__attribute__((noipa)) static void sized(int bytes)
{
    char *room = __builtin_alloca(bytes);
    leaf();
    __asm__ volatile("" ::"r"(room) : "memory");
}

__attribute__((noipa)) static void recurse(int depth)
{
    if (depth)
        recurse(depth - 1);
    else
        sized(40);
    __asm__ volatile("" ::: "memory");
}

__attribute__((noipa, used)) static void run(void)
{
    recurse(2);
    __asm__ volatile("mov x1, %0; mov x2, %1; mov x0, 1; mov x8, 64; svc 0;" /* write */
                     "mov x0, 0; mov x8, 93; svc 0"                          /* exit */
                     ::"r"(&out),
                     "r"(sizeof out)
                     : "x0", "x1", "x2", "x8", "memory");
}

/* The zeros that it leaves on the stack keep the environment out of the sample. */
__asm__(".text; .globl _start; .type _start, %function; _start: .cfi_startproc; .cfi_undefined x30;"
        "sub sp, sp, 1024; bl run; .cfi_endproc; .size _start, . - _start");
