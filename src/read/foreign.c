#include "read/foreign.h"

#include "read/io/blocks.h"

#define ANYWHERE SIZE_MAX
#define BYTES(literal) literal, sizeof(literal) - 1

#define ARCHIVE(kind) "this is a " kind " archive; unpack it, and give -i the files or their folder"
#define PACKED(tool)                                                                               \
    "this is packed with " tool ", which is not read; pipe it in from `" tool " -dc`"
#define GPERFTOOLS(kind)                                                                           \
    "this is a " kind " profile of gperftools or jemalloc, which holds no names; convert it with " \
    "`pprof -proto PROGRAM FILE`, or `jeprof --collapsed PROGRAM FILE`"
#define RESULT(kind) "this is " kind "; give the profile that it was made from"
#define OTHER_COMMAND(name)                                                                        \
    "this is the output of `perf " name "`; give that of `perf script`, or perf.data itself"

static const struct {
    size_t offset;
    const char *mark;
    size_t size;
    const char *advice;
} kinds[] = {
    {257, BYTES("ustar\0"), ARCHIVE("tar")},
    {257, BYTES("ustar  \0"), ARCHIVE("tar")},
    {0, BYTES("PK\3\4"), ARCHIVE("zip")},
    {0, BYTES("7z\xbc\xaf\x27\x1c"), ARCHIVE("7-Zip")},
    {0, BYTES("Rar!\x1a\x07"), ARCHIVE("RAR")},
    {4, BYTES("1AY&SY"), PACKED("bzip2")},
    {0, BYTES("\x04\x22\x4d\x18"), PACKED("lz4")},
    /* Words of 0, 3 and 0, in 64 or 32 bits. */
    {0, BYTES("\0\0\0\0\0\0\0\0\3\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"), GPERFTOOLS("CPU")},
    {0, BYTES("\0\0\0\0\3\0\0\0\0\0\0\0"), GPERFTOOLS("CPU")},
    {0, BYTES("heap profile: "), GPERFTOOLS("heap")},
    {0, BYTES("heap_v2/"), GPERFTOOLS("heap")},
    {0, BYTES("SIMPLEPERF"),
     "this is a report of Android's simpleperf; pipe in what its report_sample.py prints of the "
     "recording"},
    {0, BYTES("FLR\0"),
     "this is a Java Flight Recorder file; convert it to folded stacks, as async-profiler's "
     "`jfrconv -o collapsed` does"},
    {0, BYTES("DTiJ"), "this is a jitdump, which holds names but no samples; give the perf.data"},
    {0,
     BYTES("\x7f"
           "ELF"),
     "this is a program, not a profile; --run records one"},
    {0, BYTES("\x89PNG"), RESULT("a picture")},
    {0, BYTES("<?xml"), RESULT("XML, such as a flame graph")},
    {0, BYTES("<!DOCTYPE"), RESULT("a web page")},
    {0, BYTES("<!doctype"), RESULT("a web page")},
    {0, BYTES("# callgrind format"), "this is a callgrind file, which holds calls but no stacks"},
    {ANYWHERE, BYTES("\n# Overhead "), OTHER_COMMAND("report")},
    {ANYWHERE, BYTES("\n# Children "), OTHER_COMMAND("report")},
    {ANYWHERE, BYTES("Source code & Disassembly of "), OTHER_COMMAND("annotate")},
    {ANYWHERE, BYTES("\nSorted summary for file "), OTHER_COMMAND("annotate")},
    {ANYWHERE, BYTES(", [percent: "), OTHER_COMMAND("annotate")},
    {ANYWHERE, BYTES("\n# Baseline "), OTHER_COMMAND("diff")},
    {ANYWHERE, BYTES("\n Performance counter stats for "),
     "this is the output of `perf stat`, which has no stacks; record some with `perf record -g`"},
};

/* An object, or a list of objects or of lists. */
static bool is_json(struct span head)
{
    char marks[3] = {0};
    for (size_t i = 0, count = 0; i < head.size && count < 2; i++)
        if (!is_blank(head.data[i]) && head.data[i] != '\n')
            marks[count++] = head.data[i];
    return strcmp(marks, "{\"") == 0 || strcmp(marks, "[{") == 0 || strcmp(marks, "{}") == 0 ||
           strcmp(marks, "[]") == 0 || strcmp(marks, "[\"") == 0;
}

const char *foreign_file_advice(struct span head)
{
    head = without_bom(head);
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        size_t offset = kinds[i].offset, size = kinds[i].size;
        if (offset == ANYWHERE ? span_find(head, kinds[i].mark) != NULL
                               : offset + size <= head.size &&
                                     memcmp(head.data + offset, kinds[i].mark, size) == 0)
            return kinds[i].advice;
    }
    return is_json(head) ? "this is JSON, which is not read; have the profiler that made it write "
                           "folded stacks or pprof. This program saves a profile with -o FILE.pb.gz"
                         : NULL;
}
