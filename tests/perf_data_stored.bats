# Stored recordings, which need no permission to record.

load helpers
load perf_data

setup() {
    isolate
}

stored() {
    stacks "$@" --symfs "$STORED/root"
}

# Attributes start at the offset in bytes 24 to 31 of a file, and at byte 24 of a pipe.
attr_offset() {
    od -An -tu8 -j24 -N8 "$1" | tr -d ' '
}

ask_for_lbr() {
    overwrite "$1" $(($2 + 25)) '\x09' # sample_type: the period, and branches
    overwrite "$1" $(($2 + 73)) '\x08' # branch_sample_type: the call stack
}

fake_perf() {
    mkdir bin
    printf '#!/bin/sh\n%s\n' "$1" >bin/perf
    chmod +x bin/perf
    PATH=$PWD/bin:$PATH
}

@test "files, compressed records and pipes give the program's stacks" {
    for name in plain zstd pipe dwarf; do
        stored "$STORED/$name.data" --event cpu-clock
        expect_stack '^stacks;.*;main;outer;middle;inner$' ';main;(recurse;){5}at_bottom$'
    done
}

@test "a recording gives the same bytes from a pipe, packed, and on any number of threads" {
    for name in plain pipe dwarf; do
        stored "$STORED/$name.data" --threads 1
        local expected=$output
        gzip <"$STORED/$name.data" >packed.gz
        stored packed.gz --threads 7
        expect_output "$expected"
        stored - < <(cat "$STORED/$name.data")
        expect_output "$expected"
    done
}

@test "the first event that is listed counts, whichever has the first sample" {
    stored "$STORED/pipe.data"
    expect_message 'showing cpu-clock' 'the rest: page-faults/period=20/'
    expect_stack at_bottom
    stored "$STORED/pipe.data" --event page-faults
    expect_no_stack at_bottom
}

@test "an arm64 stack is unwound, with its inlined frame and its lines" {
    stored "$STORED/arm64.data"
    expect_output ':1;_start;run;recurse;recurse;recurse;sized;leaf;snapshot 1'
    stored "$STORED/arm64.data" --granularity line
    expect_stack "sized selfie.c:$(grep -n '^    leaf();' "$STORED/selfie.c" | cut -d: -f1);"
}

@test "a missing binary is named in a warning" {
    stacks "$STORED/plain.data" --symfs "$PWD"
    expect_stack ';\[stacks\];\[stacks\]$'
    expect_message '/tmp/loom/stacks is missing' 'stacks has the most: read the recording where'
    [[ ${stderr-} != *'broken stacks'* && ${stderr-} != *'debug symbols'* ]]
    stacks "$STORED/dwarf.data" --symfs "$PWD"
    expect_message 'they stop most often in libc.so.6: read the recording where that file is'
    [[ ${stderr-} != *frame-pointer* ]]
}

@test "a file cut anywhere is refused with an offset" {
    for name in plain zstd; do
        for ((size = 9; size < $(stat -c%s "$STORED/$name.data"); size += 487)); do
            head -c $size "$STORED/$name.data" >cut.data
            pcg -i cut.data
            expect_refusal 'cut.data: byte ' cut
        done
    done
    head -c -3 "$STORED/pipe.data" >cut.data
    pcg <cut.data
    expect_refusal 'byte ' cut
}

@test "a second recording after the first is refused" {
    for name in plain zstd pipe; do
        pcg --symfs "$STORED/root" < <(cat "$STORED/$name.data" "$STORED/$name.data")
        expect_refusal "byte $(stat -c%s "$STORED/$name.data"): a second recording"
    done
}

@test "simpleperf's recordings are refused as such" {
    cp "$STORED/plain.data" .
    overwrite plain.data 88 '\2' # feature 129
    pcg -i plain.data
    expect_refusal simpleperf report_sample.py
}

@test "a file that perf never finished is refused" {
    cp "$STORED/plain.data" .
    overwrite plain.data 48 '\0\0\0\0'
    pcg -i plain.data
    expect_refusal 'byte 48' killed
}

@test "LBR stacks go through perf script, which may not use debuginfod" {
    cp "$STORED/plain.data" .
    ask_for_lbr plain.data "$(attr_offset plain.data)"
    perf_text 'app 7/7 1.000000: 1 cycles:|inner|outer' >text
    fake_perf 'echo "$*" >asked; printenv DEBUGINFOD_URLS >>asked; cat text'
    DEBUGINFOD_URLS=forbidden pcg -i plain.data --symfs there "${FOLDED[@]}"
    expect_output 'app;outer;inner 1'
    expect_message 'has LBR stacks' 'perf script'
    [[ $(<asked) == 'script '*'--input plain.data --symfs there' ]]
}

@test "perf script gets every byte of a pipe" {
    cp "$STORED/pipe.data" .
    ask_for_lbr pipe.data 24
    perf_text 'app|inner' >text
    fake_perf 'cmp /dev/stdin pipe.data && cat text'
    pcg "${FOLDED[@]}" < <(cat pipe.data)
    expect_output 'app;inner 1'
}

@test "perf itself reads what is left to it" {
    command -v perf >/dev/null || skip "perf is not installed"
    cp "$STORED/plain.data" .
    overwrite plain.data $(($(attr_offset plain.data) + 44)) '\x40' # defer_callchain
    stored "$STORED/plain.data" --no-inline --only at_bottom
    local expected=$output
    pcg --symfs "$STORED/root" --no-inline --only at_bottom "${FOLDED[@]}" < <(cat plain.data)
    expect_output "$expected"
    expect_message 'features of a newer perf'
}

@test "a perf that fails or is missing is an error, whatever it printed" {
    printf '2ELIFREP%0200d' 0 >swapped.data
    pcg_alone -i swapped.data
    expect_refusal 'another byte order' 'cannot run perf'
    perf_text 'app|inner' >text
    fake_perf 'cat text; echo gave up >&2; exit 3'
    pcg -i swapped.data
    expect_refusal 'exited with status 3: gave up'
}
