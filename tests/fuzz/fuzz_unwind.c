/* The input is a binary, and also the registers and the stack that are unwound through it. Its
 * symbols, instructions, call-frame information and DWARF are all asked about places in its code.
 * Seeds: testdata/perf-data/root/, and tests/programs/nested.cpp */
#include "harness.h"
#include "symbols/elf/binary.h"
#include "symbols/elf/debug_file.h"
#include "symbols/unwind/code.h"
#include "symbols/unwind/unwind.h"

#include <linux/perf_event.h>

#define PLACES 48 /* in each section of code */
#define REGISTER_BYTES (64 * sizeof(uint64_t))

struct subject {
    struct span bytes;
    const struct architecture *architecture;
    struct rules *rules;
    struct binary *binary;
    struct code *code; /* may be NULL */
    source_places places;
};

/* Every register points into the stack, so that rules get far. */
static void unwind_from(struct subject *subject, uint64_t offset)
{
    uint64_t registers[REGISTER_BYTES / sizeof(uint64_t)];
    for (size_t i = 0; i < COUNT_OF(registers); i++)
        registers[i] = 0x1000 + (i == subject->architecture->perf_numbers[subject->architecture->sp]
                                     ? 0
                                     : 8 * i + offset % 64);
    struct unwinder unwinder;
    if (!unwinder_start(&unwinder, subject->architecture, UINT64_MAX, (const char *)registers,
                        span_after(subject->bytes, offset % subject->bytes.size)))
        abort();
    while (unwinder_step(&unwinder, rules_find(subject->rules, subject->architecture, offset)))
        offset = unwinder_pc(&unwinder) % subject->bytes.size;
}

static void follow_call(struct code *code, uint64_t offset)
{
    code_lacks_frame(code, offset, offset % 2);
    struct destination callee = code_call_before(code, offset);
    code_find_export(code, callee.symbol ? callee.symbol : "call_back", &callee.address);
    code_routine(code, callee.address ? callee.address : offset);
}

static void name(struct subject *subject, uint64_t offset)
{
    bool is_stub;
    binary_find(subject->binary, offset, offset % 2, &subject->places, &is_stub);
    for (size_t i = 0; i < subject->places.count; i++) {
        const struct source_place *place = &subject->places.items[i];
        volatile size_t read =
            strlen(place->function) + span_of(place->file).size + span_of(place->directory).size;
        (void)read;
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const struct provenance provenance = {.symfs = "/nonexistent"};
    static const struct identity identity = {"/binary"};
    struct span bytes = {(const char *)data, size};
    struct elf_file *file = size ? elf_file_from_memory(bytes) : NULL;
    if (!file)
        return 0;
    struct subject subject = {
        bytes,
        architecture_find(span_of(file->machine == EM_AARCH64 ? "aarch64" : "x86_64"),
                          file->machine == EM_386 ? PERF_SAMPLE_REGS_ABI_32
                                                  : PERF_SAMPLE_REGS_ABI_64),
        rules_new(file, &provenance, &identity),
        binary_new(elf_file_from_memory(bytes), &provenance, &identity, DEBUG_SCOPES | DEBUG_LINES),
    };
    subject.code = code_new(subject.rules, subject.architecture);
    static const char *const sections[] = {".text", ".plt"};
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        GElf_Shdr code;
        for (size_t k = 0; k < PLACES && elf_file_section(file, sections[i], &code); k++) {
            uint64_t offset = code.sh_offset + code.sh_size * k / PLACES;
            unwind_from(&subject, offset);
            name(&subject, offset);
            if (subject.code)
                follow_call(subject.code, offset);
        }
    }
    free(subject.places.items);
    binary_free(subject.binary);
    code_free(subject.code);
    rules_free(subject.rules);
    return 0;
}
