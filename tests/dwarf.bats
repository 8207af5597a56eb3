# DWARF stacks, inlined frames and lines, on a program whose stacks are known.

load helpers
load perf_data

# build COMPILER FLAG...
build() {
    "$@" -O2 -shared -fPIC "$SOURCES/plugin.c" -o libplugin.so
    "$@" -O2 "$SOURCES/stacks.c" -L. -lplugin -Wl,-rpath,"$PWD" -o stacks
}

record_dwarf() {
    record --mmap-pages 128 --freq 499 --call-graph "dwarf,${1:-8192}" "${2:-./stacks}"
}

setup_file() {
    require_perf
    cd "$BATS_FILE_TMPDIR" || return
    build cc -g -fomit-frame-pointer
    record_dwarf
    export RECORDING=$PWD/perf.data
}

setup() {
    isolate
}

expect_known_stacks() {
    local main='^stacks;_start;.*;main'
    expect_stack "$main;outer;middle;inner$" "$main;(recurse;){5}at_bottom$" \
        "$main;call_back;in_callback$" "$main;interrupted;.*;handler;in_handler$" \
        "$main;aligned_frame;in_aligned_frame$" "$main;ends_in_call;leave;before_exit$" \
        "$main;through_vdso;.*(vdso|__kernel_)"
}

line_of() {
    grep -n "$1's line" "$SOURCES/stacks.c" | cut -d: -f1
}

# Each of these functions spends its time on the line that says so.
expect_lines() {
    local name
    pcg -i "$1" --report lines --format json outer
    for name in "${@:2}"; do
        expect_json "[.lines[] | select(.name == \"$name\")] | max_by(.total) | [.file, .line]" \
            "[\"$SOURCES/stacks.c\",$(line_of "$name")]"
    done
}

@test "stacks pass through inlines, recursion, a library, a signal and the vdso" {
    stacks "$RECORDING"
    expect_known_stacks
    stacks "$RECORDING" --no-kernel --only do_nothing --only through_plt --only main
    expect_stack ';main;through_plt'
    expect_no_stack '^stacks;(through_plt|do_nothing)|main;do_nothing'
}

@test "the same bytes at any number of threads" {
    stacks "$RECORDING" --threads 1 --granularity line
    local expected=$output
    stacks "$RECORDING" --threads 5 --granularity line
    expect_output "$expected"
}

@test "the stacks are those of perf script, where perf can unwind them" {
    c++ -O2 -g "$SOURCES/shapes.cpp" -o shapes || skip "there is no C++ compiler"
    record --call-graph dwarf ./shapes
    expect_as_perf perf.data
    stacks perf.data
    expect_stack ';main;.*weave;.*lambda.*;loom::Shuttle<long>::pass;loom::Shuttle<long>::operator\(\)$'
}

@test "callers have the line of the call" {
    expect_lines "$RECORDING" inner middle outer
    pcg -i "$RECORDING" --report lines --format json --only main
    expect_json "any(.lines[]; .line == $(line_of main))" true
}

@test "--no-inline gives the time to the line of the inlined call" {
    stacks "$RECORDING" --no-inline
    expect_stack ';main;outer$'
    expect_no_stack ';inner'
    pcg -i "$RECORDING" --report lines --format json --no-inline outer
    expect_json '.lines[0] | [.name, .line]' "[\"outer\",$(line_of outer)]"
}

@test "a stack that outruns its saved bytes is counted, and a larger size cures it" {
    stacks "$RECORDING"
    expect_stack '^stacks;\[unknown\];big_frame;under_big_frame$'
    expect_message '--call-graph dwarf,'
    pcg -i "$RECORDING" --report info
    expect_in_output 'more stack than perf saved'

    record_dwarf 49152 "$BATS_FILE_TMPDIR/stacks"
    stacks perf.data
    expect_stack ';main;big_frame;under_big_frame$'
    [[ ${stderr-} != *'--call-graph dwarf,'* ]]
}

@test "no size cures a dump that ends at an untouched page" {
    cat >gap.c <<'END'
__attribute__((noinline)) void leaf(void) { for (volatile int i = 0; i < 99000000; i++); }
int main(void) { char unused[99000]; __asm__("" ::"r"(unused)); leaf(); __asm__(""); }
END
    cc -O2 -fno-stack-clash-protection gap.c -o gap
    record_dwarf 32768 ./gap
    "$PROGRAM" -i perf.data -o saved.pb.gz
    pcg -i saved.pb.gz
    expect_message 'more stack than perf saved; the kernel stops at a page'
}

@test "frame-pointer recordings get inlined frames and lines too" {
    build cc -g -fno-omit-frame-pointer
    record -g ./stacks
    stacks perf.data
    expect_stack ';main;outer;middle;inner$' ';main;ends_in_call;leave;before_exit$'
    expect_lines perf.data inner middle outer
}

@test ".debug_frame, DWARF 4 and compressed sections in a separate file" {
    build cc -gdwarf-4 -fomit-frame-pointer -fno-asynchronous-unwind-tables -fno-unwind-tables
    objcopy --only-keep-debug --compress-debug-sections=zlib stacks stacks.debug
    objcopy --strip-all --add-gnu-debuglink=stacks.debug stacks
    record_dwarf
    stacks perf.data
    expect_known_stacks
    expect_lines perf.data inner middle outer
}

@test "a stack that stops in code with no rules is broken" {
    build cc -fomit-frame-pointer -fno-asynchronous-unwind-tables -fno-unwind-tables
    record_dwarf
    stacks perf.data
    expect_message 'have broken stacks; they stop most often in stacks: ' 'needs unwind tables'
}

@test "clang's DWARF 5, which has no list of ranges" {
    command -v clang >/dev/null || skip "clang is not installed"
    build clang -gdwarf-5 -fomit-frame-pointer
    record_dwarf
    stacks perf.data
    expect_known_stacks
    expect_lines perf.data inner middle outer
}

@test "split DWARF" {
    build gcc -g -gsplit-dwarf
    record_dwarf
    expect_lines perf.data inner middle outer
}

@test "DWARF that dwz has moved to a shared file" {
    command -v dwz >/dev/null || skip "dwz is not installed"
    build gcc -g
    cp stacks twin
    dwz --multifile "$PWD/shared.debug" stacks twin
    record_dwarf
    expect_lines perf.data inner middle outer
    cp twin shared.debug
    stacks perf.data
    expect_stack ';main;outer$'
}

@test "a 32-bit process" {
    cat >tiny.c <<'END'
__attribute__((noinline)) void leaf(void) { for (volatile int i = 0; i < 50000000; i++); }
__attribute__((noinline)) void caller(void) { leaf(); __asm__(""); }
void _start(void) { caller(); __asm__("mov $1, %eax; xor %ebx, %ebx; int $0x80"); }
END
    if ! cc -m32 -O2 -fomit-frame-pointer -nostdlib -static tiny.c -o tiny || ! ./tiny; then
        skip "32-bit x86 programs do not run here"
    fi
    record_dwarf 8192 ./tiny
    stacks perf.data
    expect_stack ';_start;caller;leaf$'
}

@test "JIT code is passed by its frame pointer" {
    cc -O2 -fomit-frame-pointer "$SOURCES/jit.c" -o jit
    record_dwarf 8192 ./jit >map
    stacks perf.data
    rm "$(<map)"
    expect_stack '^jit;_start;.*;main;JS:\*weave loom.js:3;in_runtime$'
}

@test "damaged sections end stacks, and lose no sample" {
    stacks "$RECORDING" --only absent
    local expected=$output section offset size
    mkdir -p "root$BATS_FILE_TMPDIR"
    for section in .eh_frame .eh_frame_hdr .debug_info .debug_abbrev .debug_line .symtab; do
        cp "$BATS_FILE_TMPDIR/stacks" damaged
        read -r offset size < <(objdump -h damaged | awk -v s=$section '$2 == s { print $6, $3 }') ||
            read -r offset size < <(readelf -SW damaged | sed 's/.*\] //' | awk '/^.symtab/ { print $4, $5 }')
        for part in 1 2 3 4 5 6 7; do
            overwrite damaged $((0x$offset + 0x$size * part / 8)) '\xff\x0f\x80\x2f'
        done
        mv damaged "root$BATS_FILE_TMPDIR/stacks"
        stacks "$RECORDING" --only absent --symfs root
        expect_output "$expected"
        pcg -i "$RECORDING" --report functions --symfs root
        expect_status 0
    done
}

@test "short of memory, it gives the whole answer or exit 2" {
    [[ -z ${SANITIZED-} ]] || skip "the sanitizers need more address space"
    local megabytes right
    right=$("$PROGRAM" -j 1 -i "$RECORDING" -f folded --granularity line)
    for megabytes in {24..120..8} 2000; do
        run --separate-stderr prlimit --as=$((megabytes << 20)) "$PROGRAM" -j 1 -i "$RECORDING" -f folded --granularity line
        ((status == 2)) && ((megabytes < 2000)) && expect_refusal memory && continue
        expect_output "$right"
    done
}
