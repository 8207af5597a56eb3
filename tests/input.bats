#!/usr/bin/env bats
# The kinds of input, the ways in, and input that is bad.

load helpers

FOLDED=(--by comm --weight samples -f folded)

setup() {
    enter_scratch
    perf_text 'app|inner|main' 'app|inner|main' >good.txt
}

@test "every layout of perf script text gives its stacks" {
    for case in "$TESTDATA"/dialects/*.txt; do
        "$PROGRAM" "${FOLDED[@]}" <"$case" 2>/dev/null | diff - "${case%.txt}.folded"
    done
}

@test "every answer reads back as folded stacks" {
    for case in "$TESTDATA"/dialects/*.folded; do
        grep -q '^;' "$case" || "$PROGRAM" -f folded -i "$case" 2>/dev/null | diff - "$case"
    done
}

@test "gzip, zstd, xz and UTF-16, also joined and through a pipe" {
    for pack in gzip zstd xz; do
        { $pack <good.txt && $pack <good.txt; } >packed
        pcg -i packed -i <(cat packed) -f folded
        expect_output 'main;inner 8'
    done
    pcg -f folded < <(sed 's/$/\r/' good.txt | iconv -t UTF-16)
    expect_output 'main;inner 2'
}

@test "a compressed stream that is cut or damaged is an error" {
    seq -f 'main;f%g 1' 20000 >large.folded
    for pack in gzip zstd xz; do
        $pack <large.folded >packed
        pcg < <(head -c -5 packed)
        expect_refusal "the $pack data ends early"
        printf '\125\252' | dd of=packed bs=1 seek=5000 conv=notrunc status=none
        pcg -i packed
        expect_refusal packed
        pcg < <($pack <good.txt && echo 'and more text')
        expect_refusal "$pack data"
    done
}

@test "inputs add up: files, directories, globs and standard input" {
    mkdir -p runs/below
    cp good.txt runs/a.txt && gzip <good.txt >runs/b && cp good.txt runs/.hidden && cp good.txt runs/below/c
    pcg -i runs -i 'runs/*.txt' -i - -f folded <good.txt
    expect_output 'main;inner 8'
    pcg -i 'runs/*.none' && expect_refusal 'no file matches'
    pcg -i absent && expect_refusal 'absent: No such file'
    pcg -i - -i - && expect_refusal 'only once'
    mkdir empty && pcg -i empty && expect_refusal 'holds no files'
}

@test "standard input may be a file that is partly read" {
    { read -r && pcg -f folded; } < <(echo skipped && cat good.txt)
    expect_output 'main;inner 2'
    { echo skipped && cat good.txt; } >offset.txt
    { read -r && pcg -f folded; } <offset.txt
    expect_output 'main;inner 2'
    expect_silence
}

@test "kinds mix where their units agree" {
    echo 'main;inner 3' >more.folded
    pcg -i good.txt -i more.folded -f folded
    expect_output 'main;inner 5'
    perf_text 'app  4120     1.000000:     250000 cpu-clock:|inner|main' >timed.txt
    pcg -i timed.txt -i more.folded
    expect_refusal 'timed.txt is weighed in nanoseconds, but more.folded in samples' '--weight samples'
    pcg -i timed.txt -i more.folded --weight samples -f folded
    expect_output 'main;inner 4'
}

@test "samples with and without periods in one input are not weighed against each other" {
    perf_text 'app  4120     1.000000:     250000 cpu-clock:|inner|main' >timed.txt
    pcg -f json < <(cat timed.txt good.txt)
    expect_json .weight 750000
    expect_message '2 lines were not understood'
    pcg < <(perf_text 'app  4120     1.000000: cpu-clock:|main' && cat timed.txt)
    expect_refusal 'samples with a period and samples without'
}

@test "an input with other events than the first input's is refused" {
    perf_text 'app  4120     1.000000:        100 cycles:|main' >cycles.txt
    perf_text 'app  4120     1.000000:        100 faults:|main' >faults.txt
    pcg -i cycles.txt -i faults.txt
    expect_refusal 'faults.txt has no samples of the event cycles'
}

@test "folded stacks: as people save them, and a bad line with its number" {
    pcg -f folded < <(printf '\xef\xbb\xbf# a comment\r\nmain;f(int, char)\t2 \r\n\r\nmain 1.0\r\nmain;none 0')
    expect_output 'main 1' 'main;f(int, char) 2'
    expect_message 'its count may be cut short'
    pcg < <(printf 'a;b 1\na;c 2\na;d 1.5x\n')
    expect_refusal 'line 3: a folded stack must end in'
}

@test "folded stacks whose first name is very long" {
    printf '%030000d;b 1\n' 0 >long.folded
    pcg -i long.folded -f folded
    expect_output <long.folded
}

@test "a statprof dump has stacks, lines and seconds" {
    pcg -i "$TESTDATA/statprof/hg-commit.dump.zst" -f folded
    expect_output <"$TESTDATA/statprof/hg-commit.folded"
    printf '0.500000 0.700000\n0\0/a/x.py\0013\001f\0/a/hg\0019\001main\n0\0/a/hg\0018\001main\n' >dump
    pcg -i dump --report lines -f json
    expect_json '[.weight, (.lines[] | select(.line == 3) | .name, .file, .self, .self_seconds)]' '[2,"x.py:f","/a/x.py",1,0.25]'
    pcg < <(cat dump && printf '0\0nonsense\n')
    expect_refusal 'line 4: a frame is not'
}

@test "what is no profile is refused, with the cause" {
    pcg </dev/null && expect_refusal 'there are no samples'
    pcg <<<'These are notes, not a profile.' && expect_refusal 'line 1: this is not the output of'
    pcg < <(printf 'some\0bytes') && expect_refusal 'binary data'
    pcg -i good.txt -i <(echo 'Some notes.') && expect_refusal 'this is not the output of'
}

@test "other files are refused as what they are" {
    tar cf runs.tar good.txt
    pcg -i runs.tar && expect_refusal 'tar archive; unpack'
    pcg < <(gzip <runs.tar) && expect_refusal 'tar archive; unpack'
    pcg < <(printf 'PK\3\4\0\0') && expect_refusal 'zip archive'
    pcg < <(printf 'BZh91AY&SY\0') && expect_refusal 'bzip2 -dc'
    pcg <<<$'{\n  "nodes": []\n}' && expect_refusal JSON
    pcg < <(printf '\0\0\0\0\0\0\0\0\3' && head -c 40 /dev/zero) && expect_refusal gperftools 'pprof -proto'
    pcg <<<'heap profile: 1: 8 [ 1: 8] @ heapprofile' && expect_refusal gperftools
    pcg < <(printf 'SIMPLEPERF\1\0') && expect_refusal report_sample.py
    pcg -i "$PROGRAM" && expect_refusal 'a program' --run
    pcg < <("$PROGRAM" -i good.txt -f svg) && expect_refusal 'a flame graph'
    pcg < <("$PROGRAM" -i good.txt -f html) && expect_refusal 'a web page'
    pcg < <(printf '# Samples: 9\n# Overhead  Command\n    50.00%%  app\n') && expect_refusal 'perf report'
    for start in $' Percent |\tSource code & Disassembly of app for cycles (9 samples)' $'\nSorted summary for file /app' \
        "Samples: 9  of event 'cycles', 4000 Hz, Event count (approx.): 9, [percent: local period]"; do
        pcg <<<"$start"$'\n    0.00 :   1159:   push   %rbp' && expect_refusal 'perf annotate'
    done
    pcg < <(printf '#\n# Baseline  Delta Abs  Symbol\n    73.67%%     +0.79%%  [.] f\n') && expect_refusal 'perf diff'
}

@test "folded stacks: a count with no stack, frames' kinds, and two counts" {
    pcg -f folded < <(printf 'main;price 70\n 10\n') && expect_output '[unknown] 10' 'main;price 70'
    pcg -f folded < <(printf ' 10\nmain (a.py:1) 70\n') && expect_output '[unknown] 10' 'main (a.py:1) 70'
    printf '%s\n' 'run_[0];price_[j] 4' 'run_[1];price_[i] 3' 'run_[j];write;vfs_write_[k] 2' >kinds
    pcg -i kinds -f folded && expect_output 'run;price 7' 'run;write;vfs_write 2'
    pcg -i kinds -f folded --no-kernel --no-inline && expect_output 'run 3' 'run;price 4' 'run;write 2'
    pcg < <(printf 'main;price 1 3\n 4 5\nmain 2 2\n') && expect_refusal 'two counts' --baseline
    pcg -f folded < <(printf 'thread 7 3\nthread 7;f 5\n') && expect_output 'thread 7 3' 'thread 7;f 5'
}

@test "Rust names that an old perf left half demangled" {
    # shellcheck disable=SC2016 # Rust's escapes
    perf_text 'app|_$LT$$RF$$u27$a$u20$T$u20$as$u20$a..B$GT$::f::h0123456789abcdef|a::_$u7b$$u7b$closure$u7d$$u7d$' >in
    pcg -i in -f folded
    expect_output "a::{{closure}};<&'a T as a::B>::f 1"
}

@test "a forgotten -i is told from a symbol" {
    pcg good.txt </dev/null && expect_refusal "'good.txt' is a file" -i
    cp good.txt other.txt
    pcg -i good.txt other.txt && expect_refusal "'other.txt' is a file"
    touch inner
    pcg -i good.txt inner && expect_in_output '100.0% inner'
}

@test "a cut last line drops its sample, with a warning" {
    pcg -f folded < <(cat good.txt && printf 'app \n\t1f inner\n\t2f ma')
    expect_output 'main;inner 2'
    expect_message 'line 11 is cut short'
}

@test "a line, a stack or weights past their limits are refused" {
    pcg < <(cat good.txt && head -c 5000000 /dev/zero | tr '\0' x)
    expect_refusal 'line 9: the line is longer than the limit of 4 MiB'
    deep() {
        echo 'app ' && yes $'\t1f recurse' | head -n "$1"
    }
    pcg --max-depth 1 < <(deep 65536) && expect_output '100.0% recurse'
    pcg < <(cat good.txt && deep 65537) && expect_refusal 'line 9: a stack is deeper than the limit of 65536'
    pcg < <(printf 'a;b 9000000000000000000\na;c 9000000000000000000\n') && expect_refusal 'line 2: the weights add up'
    echo 'a;b 9000000000000000000' >heavy
    pcg -i heavy -i heavy -i heavy && expect_refusal 'the weights add up'
}

@test "the deepest stack goes through every writer" {
    yes f | head -n 65536 | paste -sd';' | sed 's/$/ 1/' >deep.folded
    for format in json csv folded callgrind chrome pprof svg html; do
        "$PROGRAM" -i deep.folded -f $format -o out 2>/dev/null
        [[ -s out ]]
    done
}
