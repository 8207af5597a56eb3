/* The perf.data reader on made-up recordings. Mappings have names in brackets, which frames keep.
 */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>
#undef fail /* base/error.h has its own */
#include <sys/mman.h>
#include <zstd.h>

#include "base/memory.h"
#include "forge.h"

#define USER ((uint64_t)PERF_CONTEXT_USER)
#define KERNEL ((uint64_t)PERF_CONTEXT_KERNEL)
#define TEXT 0xffffffff81000000
#define MODULE 0xffffffffc0000000
#define TEST(name) static void name(void **state __attribute__((unused)))

static const char kallsyms[] = "ffffffff81000000 T _text\n"
                               "ffffffff81000100 T first_alias\n"
                               "ffffffff81000100 t last_alias\n"
                               "ffffffff81000200 r ignored\n"
                               "ffffffff81001000 T _etext\n"
                               "ffffffffc0000100 t play\t[snd_pcm]\n"
                               "ffffffffc0001000 t stranger\t[other]\n";

static void assert_says(const char *text, const char *part)
{
    assert_string_equal(strstr(text, part) ? part : text, part);
}

TEST(a_sample_meets_the_mappings_of_its_moment)
{
    struct buffer data = forge_start();
    /* One CPU's buffer has the samples. The other's, a round later, has what came between them. */
    forge_mmap(&data, 10, 1, 0x1000, "[old]");
    forge_sample(&data, 20, 1, 1, WORDS(USER, 0x1010));
    forge_sample(&data, 40, 1, 1, WORDS(USER, 0x1010));
    forge_round(&data);
    forge_mmap(&data, 30, 1, 0x1000, "[new]");
    forge_comm(&data, 31, 1, 1, "renamed", false);
    forge_sample(&data, 25, 1, 1, WORDS(USER, 0x1010, 0x9999));
    forge_round(&data);
    assert_string_equal(forge_read(&data, NULL),
                        ":1;[old] 1\n:1;[unknown];[old] 1\nrenamed;[new] 1\n");
}

TEST(a_long_file_without_rounds_is_put_in_order)
{
    struct buffer data = forge_start();
    static uint64_t chain[8000];
    for (size_t i = 0; i < COUNT_OF(chain); i++)
        chain[i] = USER;
    chain[1] = 0x1010;
    for (uint64_t i = 0; i < 600; i++)
        forge_sample(&data, 100 + 2 * i, 1, 1, (struct span){(char *)chain, sizeof chain});
    forge_mmap(&data, 101, 1, 0x1000, "[late]");
    const char *start = ":1;[unknown] 1\n:1;[late] 1\n";
    assert_memory_equal(forge_read(&data, NULL), start, strlen(start));
}

TEST(forks_inherit_and_reused_pids_do_not)
{
    struct buffer data = forge_start();
    forge_comm(&data, 1, 1, 1, "shell", true);
    forge_mmap(&data, 2, 1, 0x1000, "[shell]");
    forge_fork(&data, 3, 1, 2, 2);
    forge_sample(&data, 4, 2, 2, WORDS(USER, 0x1010));
    forge_comm(&data, 5, 2, 2, "tool", true);
    forge_mmap(&data, 6, 2, 0x5000, "[tool]");
    forge_fork(&data, 7, 2, 2, 3);
    forge_sample(&data, 8, 2, 3, WORDS(USER, 0x5010, 0x1010));
    forge_sample(&data, 9, 1, 1, WORDS(USER, 0x5010, 0x1010));
    forge_fork(&data, 10, 1, 2, 2);
    forge_sample(&data, 11, 2, 2, WORDS(USER, 0x5010, 0x1010));
    assert_string_equal(forge_read(&data, NULL), "shell;[shell] 1\n"
                                                 "tool;[unknown];[tool] 1\n"
                                                 "shell;[shell];[unknown] 1\n"
                                                 "shell;[shell];[unknown] 1\n");
}

TEST(a_process_keeps_its_mappings_until_its_last_thread_has_exited)
{
    struct buffer data = forge_start();
    for (int pid = 1; pid <= 2; pid++)
        forge_mmap(&data, 1, pid, 0x1000, "[code]");
    forge_fork(&data, 2, 1, 1, 3);
    for (int pid = 1; pid < 1000; pid += pid == 2 ? 2 : 1)
        forge_timed(&data, PERF_RECORD_EXIT, 0, 3, WORDS(PAIR(pid, 0), PAIR(pid, 0), 3), "");
    forge_sample(&data, 4, 1, 3, WORDS(USER, 0x1010));
    forge_sample(&data, 5, 2, 2, WORDS(USER, 0x1010));
    assert_string_equal(forge_read(&data, NULL), ":3;[code] 1\n:2;[unknown] 1\n");
}

TEST(execve_is_called_from_the_old_program)
{
    struct buffer data = forge_start();
    forge_mmap(&data, 0, -1, TEXT, "[kernel.kallsyms]_text");
    forge_mmap(&data, 1, 1, 0x1000, "[shell]");
    forge_comm(&data, 2, 1, 1, "tool", true);
    forge_sample(&data, 3, 1, 1, WORDS(KERNEL, TEXT, USER, 0x1010));
    assert_string_equal(forge_read(&data, kallsyms), "tool;[shell];_text 1\n");
}

TEST(the_kernel_its_modules_and_bpf_programs_have_names)
{
    struct buffer data = forge_start();
    forge_mmap(&data, 0, -1, TEXT, "[kernel.kallsyms]_text");
    forge_mmap(&data, 0, -1, MODULE, "/lib/modules/6.1.0/snd-pcm.ko.xz");
    forge_mmap(&data, 0, -1, MODULE + 0x1000, "[moved]");
    forge_timed(&data, RECORD_KSYMBOL, 0, 1, WORDS(MODULE + 0x8000, PAIR(64, 1)), "bpf_prog_1_f");
    forge_sample(&data, 2, 0, 0,
                 WORDS(KERNEL, MODULE + 0x8001, MODULE + 0x1010, MODULE + 0x110, TEXT + 0x210));
    forge_timed(&data, RECORD_KSYMBOL, 0, 3, WORDS(MODULE + 0x8000, PAIR(64, 0x10001)), "");
    forge_sample(&data, 4, 0, 0, WORDS(KERNEL, MODULE + 0x8001));
    assert_string_equal(forge_read(&data, kallsyms),
                        "swapper;last_alias;play;[moved];bpf_prog_1_f 1\nswapper;[unknown] 1\n");
}

TEST(another_boot_lends_no_names)
{
    struct buffer data = forge_start();
    forge_mmap(&data, 0, -1, TEXT + 0x100, "[kernel.kallsyms]_text");
    forge_sample(&data, 1, 0, 0, WORDS(KERNEL, TEXT + 0x110));
    const char *text = forge_read(&data, kallsyms);
    assert_says(text, "swapper;[kernel.kallsyms] 1\nwarning: ");
    assert_says(text, "another boot");
}

TEST(a_build_id_in_a_mapping_is_checked)
{
    struct buffer data = forge_start();
    forge_timed(&data, PERF_RECORD_MMAP2, PERF_RECORD_MISC_USER | MISC_MMAP_BUILD_ID, 1,
                WORDS(PAIR(1, 1), 0, 1 << 24, 0, PAIR(20, 1), 2, 3, PAIR(PROT_EXEC, 0)),
                "/proc/self/exe");
    forge_sample(&data, 2, 1, 1, WORDS(USER, 0x8000));
    assert_says(forge_read(&data, NULL),
                ":1;[exe] 1\nwarning: /proc/self/exe is not the file that was recorded");
}

TEST(every_field_before_the_stack_is_stepped_over)
{
    struct perf_event_attr attr = forge_attr();
    attr.sample_type |= PERF_SAMPLE_IP | PERF_SAMPLE_ADDR | PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID |
                        PERF_SAMPLE_CPU | PERF_SAMPLE_PERIOD | PERF_SAMPLE_RAW |
                        PERF_SAMPLE_BRANCH_STACK | PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER |
                        PERF_SAMPLE_WEIGHT;
    attr.sample_id_all = 0;
    attr.branch_sample_type = 1 << 17 | 1 << 19; /* an index, and counters */
    attr.sample_regs_user = 7 << 6;              /* bp, sp and ip */
    struct buffer data = forge_pipe();
    forge_event(&data, attr, WORDS(0, 0, 0, 0), FORGE_ID);
    forge_record(&data, RECORD_FEATURE, 0, WORDS(6, PAIR(12, 0x5f363878), 0x3436)); /* x86_64 */
    forge_mmap(&data, 0, 1, 0x1000, "[leaf]");
    forge_mmap(&data, 0, 1, 0x2000, "[caller]");
    forge_record(&data, PERF_RECORD_SAMPLE, PERF_RECORD_MISC_USER,
                 WORDS(FORGE_ID, 0x1010, PAIR(1, 1), 5, 0xadd, FORGE_ID, 0x57, 3, 250,
                       /* chain */ 0,
                       /* raw */ PAIR(12, 0), 0, /* branches */ 1, 9, 1, 2, 3, 4,
                       /* registers */ PERF_SAMPLE_REGS_ABI_64, 0x7008, 0x7000, 0x1010,
                       /* stack */ 32, 0, 0, 0x2020, 0, 24, /* weight */ 99));
    assert_string_equal(forge_read(&data, NULL), ":1;[caller];[leaf] 250\n");
}

TEST(a_group_gives_each_event_what_it_has_gained)
{
    struct perf_event_attr attr = forge_attr();
    attr.sample_type |= PERF_SAMPLE_READ;
    attr.read_format = PERF_FORMAT_GROUP | PERF_FORMAT_ID | PERF_FORMAT_TOTAL_TIME_ENABLED;
    struct buffer data = forge_pipe();
    forge_event(&data, attr, span_of(NULL), FORGE_ID);
    attr.config = PERF_COUNT_SW_PAGE_FAULTS;
    forge_event(&data, attr, span_of(NULL), 8);
    const uint64_t totals[] = {100, 100, 130};
    for (uint64_t i = 0; i < COUNT_OF(totals); i++)
        forge_record(&data, PERF_RECORD_SAMPLE, PERF_RECORD_MISC_USER,
                     WORDS(FORGE_ID, PAIR(1, 1), 1 + i, 2, 0, totals[i], FORGE_ID, i, 8, 0));
    assert_string_equal(forge_read(&data, NULL),
                        ":1;[unknown] 100\n:1;[unknown] 1\n:1;[unknown] 30\n:1;[unknown] 1\n");
}

TEST(lost_events_count_once)
{
    struct buffer data = forge_start();
    forge_timed(&data, PERF_RECORD_LOST, 0, 1, WORDS(FORGE_ID, 5), NULL);
    forge_timed(&data, PERF_RECORD_LOST_SAMPLES, 0, 2, WORDS(2), NULL);
    forge_timed(&data, PERF_RECORD_LOST_SAMPLES, 0, 0, WORDS(5), NULL);
    forge_timed(&data, PERF_RECORD_LOST_SAMPLES, MISC_LOST_BY_FILTER, 0, WORDS(1000), NULL);
    assert_string_equal(forge_read(&data, NULL), "lost 7\n");
}

/* As newer perf does it: one zstd stream, in padded records that end anywhere. */
static struct buffer compressed(size_t dropped_bytes)
{
    struct buffer plain = {0}, data = forge_start(), body = {0};
    forge_mmap(&plain, 1, 1, 0x1000, "[code]");
    forge_sample(&plain, 2, 1, 1, WORDS(USER, 0x1010));
    forge_sample(&plain, 3, 1, 1, WORDS(USER, 0x1010, 0x1020));
    char packed[512];
    struct span rest = {
        packed, ZSTD_compress(packed, sizeof packed, plain.data, plain.size - dropped_bytes, 1)};
    for (size_t size; (size = MIN(rest.size, 13)); rest = span_after(rest, size)) {
        body.size = 0;
        buffer_append(&body, WORDS(size));
        buffer_append(&body, (struct span){rest.data, size});
        buffer_append(&body, (struct span){"padding", -size % 8});
        forge_record(&data, RECORD_COMPRESSED2, 0, buffer_span(&body));
    }
    buffer_release(&plain);
    buffer_release(&body);
    return data;
}

TEST(padded_compressed_records_are_read)
{
    struct buffer data = compressed(0);
    assert_string_equal(forge_read(&data, NULL), ":1;[code] 1\n:1;[code];[code] 1\n");
    data = compressed(1);
    assert_says(forge_read(&data, NULL), ":1;[code] 1\nwarning: the compressed data");
}

TEST(what_is_too_new_is_left_to_perf)
{
    setenv("PATH", "/nonexistent", 1);
    for (int i = 0; i < 4; i++) {
        struct perf_event_attr attr = forge_attr();
        attr.sample_type |= i == 0 ? (uint64_t)1 << 40 : 0;
        attr.read_format |= i == 1 ? (uint64_t)1 << 9 : 0;
        struct buffer data = forge_pipe();
        forge_event(&data, attr, WORDS(0, 0, 0, 0, i == 2), FORGE_ID);
        if (i == 3) /* defer_callchain is bit 38 of the flags, which start at byte 40 */
            data.data[16 + 8 + 40 + 38 / 8] |= 1 << 38 % 8;
        assert_says(forge_read(&data, NULL), "features of a newer perf");
    }
}

TEST(damage_is_an_error_with_its_offset)
{
    const struct {
        unsigned type;
        struct span body;
        const char *message;
    } cases[] = {
        {PERF_RECORD_SAMPLE, WORDS(FORGE_ID, 1, 1, UINT64_MAX / 8 + 2, 0), "fields need more"},
        {PERF_RECORD_SAMPLE, WORDS(FORGE_ID), "too short"},
        {PERF_RECORD_MMAP2, WORDS(1, 2, 3), "too short"},
        {PERF_RECORD_COMM, WORDS(1, UINT64_MAX, UINT64_MAX), "too short"},
        {RECORD_COMPRESSED, WORDS(1, 2, 3), "damaged compressed data"},
        {RECORD_COMPRESSED2, WORDS(99, 2), "a compressed record is damaged"},
        {RECORD_LAST_OF_PERF + 1, WORDS(0), "unknown type"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct buffer data = forge_start(), place = {0};
        buffer_printf(&place, "byte %zu: ", data.size);
        forge_record(&data, cases[i].type, 0, cases[i].body);
        const char *message = forge_read(&data, NULL);
        assert_says(message, buffer_text(&place));
        assert_says(message, cases[i].message);
        buffer_release(&place);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sample_meets_the_mappings_of_its_moment),
        cmocka_unit_test(a_long_file_without_rounds_is_put_in_order),
        cmocka_unit_test(forks_inherit_and_reused_pids_do_not),
        cmocka_unit_test(a_process_keeps_its_mappings_until_its_last_thread_has_exited),
        cmocka_unit_test(execve_is_called_from_the_old_program),
        cmocka_unit_test(the_kernel_its_modules_and_bpf_programs_have_names),
        cmocka_unit_test(another_boot_lends_no_names),
        cmocka_unit_test(a_build_id_in_a_mapping_is_checked),
        cmocka_unit_test(every_field_before_the_stack_is_stepped_over),
        cmocka_unit_test(a_group_gives_each_event_what_it_has_gained),
        cmocka_unit_test(lost_events_count_once),
        cmocka_unit_test(padded_compressed_records_are_read),
        cmocka_unit_test(what_is_too_new_is_left_to_perf),
        cmocka_unit_test(damage_is_an_error_with_its_offset),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
